"""Transfer encodings and `format=flowed`."""

import binascii
import re

_NOT_BASE64 = bytes(set(range(256)) - set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
_PADDED_BREAK = re.compile(rb"= ++\n")
_BASE64_LINES = re.compile(rb"[A-Za-z0-9+/=\s]*+")


def decode_base64(data: bytes) -> bytes:
    """Also where the padding is missing, or stands after every line."""
    pieces = (piece.translate(None, _NOT_BASE64) for piece in data.split(b"="))
    return b"".join(binascii.a2b_base64(p[: len(p) - (len(p) % 4 == 1)] + b"==") for p in pieces if p)


def decode_transfer(data: bytes, encoding: str) -> bytes:
    if encoding == "quoted-printable":
        # A relay may pad lines, also after the mark of a soft break.
        return binascii.a2b_qp(_PADDED_BREAK.sub(b"=\n", data) if b"= \n" in data or b"=  " in data else data)
    if encoding == "base64":
        # A list may append its footer in the clear.
        encoded = _BASE64_LINES.match(data)
        end = encoded.end() if encoded else 0
        if end < len(data):
            end = data.rfind(b"\n", 0, end) + 1
        return decode_base64(data[:end]) + data[end:]
    return data


def clean_line_ends(text: str) -> str:
    if "\r" not in text:
        return text
    # Two CRs: text that had CRLF inside, in a file that was then saved with CRLF.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def unflow(text: str, *, delete_space: bool) -> str:
    """Join the lines that RFC 3676 marks as one."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if open_depth != depth or content == "-- ":
            pieces.append("\n" + ">" * depth + (" " if depth else ""))
        flows = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]
