"""The files in a zip or tar archive."""

import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import IO, cast

from digest.sources.streams import BLOCK, Blocks, Budget, blocks_of

Member = tuple[str, datetime | None, Iterator[bytes]]

_ZIP_MAGIC = b"PK\x03\x04"
# Flags, method, packed size, and the lengths of the name and of what follows it.
_ZIP_HEADER = struct.Struct("<6xHH8xI4xHH")
_ENCRYPTED, _SIZE_FOLLOWS = 1, 8
_LONGEST_TRAILER = 24


def zip_members(blocks: Iterator[bytes], budget: Budget) -> Iterator[Member]:
    def content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
        with archive.open(member) as file:
            yield from blocks_of(file)

    with tempfile.TemporaryFile() as copy:  # a zip's table of contents is at its end
        copy.writelines(blocks)
        if not zipfile.is_zipfile(copy):
            yield from _salvage_zip(copy, budget)
            raise EOFError
        with zipfile.ZipFile(copy) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if not member.filename.endswith("/"):
                    yield member.filename, _zip_time(member), content(archive, member)


def _zip_time(member: zipfile.ZipInfo) -> datetime | None:
    try:
        return datetime(*member.date_time, tzinfo=UTC)
    except ValueError:  # month 0, from writers that keep no times
        return None


def _salvage_zip(file: IO[bytes], budget: Budget) -> Iterator[Member]:
    """A download that was cut short has no table of contents, but each file still has its own header."""
    file.seek(0)
    while len(header := file.read(_ZIP_HEADER.size)) == _ZIP_HEADER.size and header.startswith(_ZIP_MAGIC):
        flags, method, size, name_length, extra_length = _ZIP_HEADER.unpack(header)
        name = file.read(name_length + extra_length)[:name_length].decode(errors="replace")
        is_stored = method == zipfile.ZIP_STORED and not flags & _SIZE_FOLLOWS
        if flags & _ENCRYPTED or not (is_stored or method == zipfile.ZIP_DEFLATED):
            return
        content = _copy(file, size) if is_stored else _inflate(file)
        yield name, None, content
        for _ in budget.spending(content):  # whatever its reader left
            pass
        if flags & _SIZE_FOLLOWS:
            file.seek(file.tell() + max(file.read(_LONGEST_TRAILER + len(_ZIP_MAGIC)).find(_ZIP_MAGIC), 0))


def _copy(file: IO[bytes], size: int) -> Iterator[bytes]:
    while size:
        if not (block := file.read(min(size, BLOCK))):
            raise EOFError
        size -= len(block)
        yield block


def _inflate(file: IO[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof:
        packed = inflater.unconsumed_tail or file.read(BLOCK)
        if block := inflater.decompress(packed, BLOCK):
            yield block
        elif not packed:
            raise EOFError
    file.seek(file.tell() - len(inflater.unused_data))


def tar_members(blocks: Iterator[bytes]) -> Iterator[Member]:
    faults = []

    def until_fault() -> Iterator[bytes]:
        """Raised inside tarfile, a fault would take the bytes before it along."""
        try:
            yield from blocks
        except EOFError as fault:
            faults.append(fault)

    with tarfile.open(fileobj=cast(IO[bytes], Blocks(until_fault())), mode="r|") as archive:
        for member in archive:
            if member.isfile():
                modified = datetime.fromtimestamp(member.mtime, UTC) if 0 < member.mtime < 2**33 else None
                yield member.name, modified, _copy(cast(IO[bytes], archive.fileobj), member.size)
    if faults:
        raise faults[0]
