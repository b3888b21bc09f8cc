"""Bytes to text, whatever the label claims."""

import codecs


def _read_as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("digest-western", _read_as_western)

# These hide text in bytes that are valid UTF-8 too, so trying UTF-8 first would garble them.
_TELLTALES = {"iso-2022": b"\x1b", "utf-16": b"\x00", "hz-gb": b"~{"}


def decode_text(data: bytes, label: str | None = None) -> str:
    """UTF-8 if it decodes, else the label as a browser reads it, else Windows-1252 for the stray bytes."""
    label = (label or "").lower()
    if label in ("utf-8", "") or not any(label.startswith(k) and mark in data for k, mark in _TELLTALES.items()):
        try:
            return data.decode()
        except UnicodeDecodeError:
            pass
    codec = _find_codec(label)
    if codec is None or codec.name == "utf-8":
        return data.decode("utf-8", "digest-western")
    return codec.decode(data, "replace")[0]


def _find_codec(label: str) -> codecs.CodecInfo | None:
    import webencodings

    if label.startswith("utf-16"):
        return codecs.lookup(label if label in ("utf-16le", "utf-16be") else "utf-16")
    # Python's codecs of the browser's names are narrower than the browser's own.
    wider = {"gbk": "gb18030", "euc-kr": "cp949", "shift_jis": "cp932", "big5": "big5hkscs"}
    wider |= {"cp932": "cp932", "cp936": "gb18030", "cp949": "cp949", "hz-gb-2312": "hz", "iso-2022-kr": "iso2022_kr"}
    encoding = webencodings.lookup(label)
    if name := wider.get(label) or (encoding and wider.get(encoding.name)):
        return codecs.lookup(name)
    if encoding is None or encoding.name == "replacement":
        return None
    codec: codecs.CodecInfo = encoding.codec_info
    return codec
