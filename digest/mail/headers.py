"""A header block, searched on demand: most of a mail's headers are transport and never needed."""

import binascii
import re
from collections.abc import Iterator
from itertools import groupby

from digest.mail.charsets import decode_text
from digest.mail.transfer import decode_base64

_VALUE = re.compile(rb"[^\n]*+(?:\n[ \t][^\n]*+)*+")
_ENCODED_WORD = re.compile(r"=\?([\w.:-]{1,40})(?:\*[\w-]{1,20})?\?([bqBQ])\?([^?]*+)\?=")
_PARAMETER = re.compile(r';\s*+([\w-]++)\s*+=\s*+(?:"([^"]*+)"|([^;\s]*+))')
_LONGEST_VALUE = 32_768


class Headers:
    __slots__ = ("_block", "lowered")

    def __init__(self, block: bytes) -> None:
        self._block = b"\n" + block
        self.lowered = self._block.lower()

    def raw(self, name: bytes) -> str:
        """The first value of a header, unfolded but not decoded; "" if there is none. `name` is lower case."""
        start = self.lowered.find(b"\n%b:" % name)
        return "" if start < 0 else self._value_at(start + len(name) + 2)

    def text(self, name: bytes) -> str:
        """The first value as people read it, on one line."""
        value = self.raw(name)
        return " ".join(decode_words(value).split()) if "=?" in value else value

    def every(self, name: bytes) -> Iterator[str]:
        """All values of a header, from the last to the first."""
        end = len(self.lowered)
        while (end := self.lowered.rfind(b"\n%b:" % name, 0, end)) >= 0:
            yield self._value_at(end + len(name) + 2)

    def content_type(self) -> tuple[str, dict[str, str]]:
        value = self.raw(b"content-type")
        parameters = {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(value)}
        return value.partition(";")[0].partition(" ")[0].lower(), parameters

    def _value_at(self, start: int) -> str:
        found = _VALUE.match(self._block, start, start + _LONGEST_VALUE)
        value = b" ".join(found[0].split()) if found else b""
        if value.isascii():
            return value.decode()
        charset = re.search(rb'charset="?([\w-]+)', self.lowered)
        return decode_text(value, charset[1].decode() if charset else None)


def decode_words(value: str) -> str:
    """RFC 2047. Neighbouring words are joined as bytes, since senders split inside a character."""
    pieces: list[tuple[str | None, bytes]] = []
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        between = value[position : word.start()]
        if between.strip():
            pieces.append((None, between.encode()))
        data = word[3].encode()
        pieces.append((word[1].lower(), decode_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, True)))
        position = word.end()
    pieces.append((None, value[position:].encode()))
    runs = groupby(pieces, key=lambda piece: piece[0])
    return "".join(decode_text(b"".join(data for _, data in run), charset) for charset, run in runs)


def split_head(data: bytes) -> tuple[Headers, bytes]:
    """Headers end at the first empty line, so junk among them is passed over."""
    if data.startswith(b"\n"):
        return Headers(b""), data[1:]
    head, _, body = data.partition(b"\n\n")
    return Headers(head), body
