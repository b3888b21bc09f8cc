"""The site's folder. Each file of ours ends in a mark, and no file without it is ever changed or removed."""

import os
import stat
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from digest.errors import DigestError, UsageError, describe_os_error

_MARK = b"written by gitbox-digest"
_COMMENTS = {"css": b"/* %b */\n", "js": b"/* %b */\n"}
_BUFFER_BYTES = 8192  # given, so that `open` need not ask whether each file is a terminal
_UNFINISHED = ".gitbox-digest-unfinished"


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        # Paths are plain text where there is one for each page: making a `Path` costs as much as writing the file.
        self._prefix = f"{root}/"
        self._folders: set[str] = set()
        self._in_the_way: list[Path] = []
        # The hashes of the names that were written. For a million mails, a set of the names would take 50 MB.
        self._kept = array("q")

    def claim(self, *names: str) -> None:
        """Refuse before anything is written, if the files that the site cannot do without are someone else's."""
        if self.root.exists() and not self.root.is_dir():
            raise UsageError(f"{self.root} is a file; name a folder for the site")
        with self._reporting():
            for name in names:
                if _read(self.root / name) is None:
                    raise UsageError(f"{self.root / name} was not written by digest; move it, or choose another folder")

    def write(self, name: str, text: str) -> None:
        path = self._prefix + name
        data = text.rstrip().encode() + b"\n" + _COMMENTS.get(name.rpartition(".")[2], b"<!-- %b -->\n") % _MARK
        self._kept.append(hash(name))
        with self._reporting():
            old = _read(path)
            if old is None:
                self._in_the_way.append(Path(path))
            elif old != data:
                self._make_folder(path[: path.rindex("/") + 1])
                self._replace(path, data)

    def _make_folder(self, path: str) -> None:
        if path not in self._folders:
            Path(path).mkdir(parents=True, exist_ok=True)
            self._folders.add(path)

    def _replace(self, path: str, data: bytes) -> None:
        unfinished = self._prefix + _UNFINISHED  # so that no reader, and no later run, finds half a page
        try:
            with open(unfinished, "wb", buffering=_BUFFER_BYTES) as file:  # noqa: PTH123
                file.write(data)
            os.replace(unfinished, path)  # noqa: PTH105
        except BaseException:
            Path(unfinished).unlink(missing_ok=True)
            raise

    def describe_obstacles(self) -> list[str]:
        return [f"{path} was not written by digest and was left as it is; move it" for path in self._in_the_way]

    def remove(self, name: str) -> None:
        with self._reporting():
            if _read(self.root / name):
                (self.root / name).unlink()

    def remove_stale(self, *folders: str) -> None:
        """Our pages that this build did not make: they may hold what has been deleted since."""
        kept = sorted(self._kept)
        for folder in folders:
            for parent, _, files in os.walk(self.root / folder):
                within = Path(parent).relative_to(self.root).as_posix()
                for name in (f"{within}/{file}" for file in files):
                    if name.endswith((".html", ".js")) and not _is_among(hash(name), kept):
                        self.remove(name)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = describe_os_error(error)
            raise DigestError(f"cannot write the site in {self.root}: {reason}; check space and permissions") from None


def _is_among(number: int, in_order: list[int]) -> bool:
    at = bisect_left(in_order, number)
    return in_order[at : at + 1] == [number]


def _read(path: str | Path) -> bytes | None:
    """Empty if there is no such file; None if it is not ours."""
    try:
        if not stat.S_ISREG(os.lstat(path).st_mode):
            return None
        data = Path(path).read_bytes()
    except FileNotFoundError:
        return b""
    return data if _MARK in data[-40:] else None
