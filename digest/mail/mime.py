"""A mail's parts, found without decoding any: attachments are never looked into."""

from collections.abc import Mapping
from dataclasses import dataclass

from digest import limits
from digest.errors import UnreadableError
from digest.mail.charsets import decode_text
from digest.mail.headers import Headers, split_head
from digest.mail.transfer import clean_line_ends, decode_transfer, unflow

_TOO_MANY = f"it has more parts than the limit of {limits.MIME_PARTS:,}"


@dataclass(slots=True)
class Part:
    headers: Headers
    body: bytes
    type: str
    parameters: Mapping[str, str]
    depth: int

    @property
    def is_attachment(self) -> bool:
        return self.headers.raw(b"content-disposition").lower().startswith("attachment")

    @property
    def is_mail(self) -> bool:
        if self.type in ("message/rfc822", "message/global"):
            return True
        return self.type == "application/octet-stream" and self.headers.mentions(b".eml")

    def content(self) -> bytes:
        return decode_transfer(self.body, self.headers.raw(b"content-transfer-encoding").lower())

    def text(self) -> str:
        text = decode_text(self.content(), self.parameters.get("charset"))
        text = clean_line_ends(text).removeprefix("\ufeff")
        if self.parameters.get("format", "").lower() == "flowed":
            return unflow(text, delete_space=self.parameters.get("delsp", "").lower() == "yes")
        return text


def find_parts(headers: Headers, body: bytes, depth: int, default: str = "text/plain") -> list[Part]:
    """The leaves, in order. A mail inside the mail is a leaf."""
    if depth > limits.MIME_DEPTH:
        raise UnreadableError(f"its parts are nested deeper than the limit of {limits.MIME_DEPTH}")
    kind, parameters = headers.content_type()
    if "/" not in kind:
        kind = default
    if not kind.startswith("multipart/"):
        return [Part(headers, body, kind, parameters, depth)]
    inner_default = "message/rfc822" if kind == "multipart/digest" else "text/plain"
    parts: list[Part] = []
    for section in _split_multipart(body, parameters.get("boundary", "").encode()):
        parts += find_parts(*split_head(section), depth + 1, inner_default)
        if len(parts) > limits.MIME_PARTS:
            raise UnreadableError(_TOO_MANY)
    return parts or [Part(headers, body, "text/plain", parameters, depth)]


def _split_multipart(body: bytes, boundary: bytes) -> list[bytes]:
    mark = b"\n--" + boundary
    body = b"\n" + body
    sections: list[bytes] = []
    start = None
    position = 0
    while (found := body.find(mark, position)) >= 0:
        position = body.find(b"\n", found + len(mark))
        if position < 0:
            position = len(body)
        rest = body[found + len(mark) : position].rstrip()
        if rest not in (b"", b"--"):
            continue  # a longer boundary that starts like this one
        if start is not None:
            sections.append(body[start:found])
        if len(sections) > limits.MIME_PARTS:
            raise UnreadableError(_TOO_MANY)
        if rest:
            return sections
        start = position + 1
    return sections if start is None else [*sections, body[start:]]
