"""An outline as terminal text, plain text or Markdown."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from rich.cells import cell_len, chop_cells

from digest.render.excerpt import Span
from digest.render.outline import Line
from digest.render.safety import printable

_STYLES = {"strong": "1", "quiet": "2", "em": "3", "del": "9", "code": "36"}
_BADGE_STYLES = {
    **dict.fromkeys(("Open", "Fixed", "Passing", "Release"), "32"),
    **dict.fromkeys(("Failing", "Forced", "Deleted", "Changes"), "31"),
    **dict.fromkeys(("Review", "Mention", "Reply", "Tag"), "33"),
    "Merged": "35",
}
_INDENTS = {"title": 0, "text": 0, "heading": 0, "row": 2, "detail": 4, "nested": 6}
_WORDS = re.compile(r"\s+|\S+")
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>&~|$]|(?<![^\W_])_|_(?![^\W_])|(?<=\w):(?=//)")
_URL_SAFE = "/:?#@!$&'*+,;=%~"


def render_text(lines: Iterable[Line], width: int, *, colour: bool) -> str:
    """Without colour there are no hyperlinks, so each row's address is written out."""
    out: list[str] = []
    for line in lines:
        spans = list(line.spans)
        indent = _INDENTS[line.role]
        if line.role in ("title", "heading"):
            spans[0] = spans[0]._replace(style="strong")
        if line.badge:
            spans.insert(0, Span(f"[{line.badge}] ", style=_BADGE_STYLES.get(line.badge, "2")))
        if line.role == "heading" or (line.role == "row" and not colour and out[-1][:1] == " "):
            out.append("")
        rows = list(_wrap(spans, max(width - indent - 2, 10)))
        for index, row in enumerate(rows):
            hang = 2 if index and indent else 0
            out.append(" " * (indent + hang) + "".join(_dress(span) if colour else span.text for span in row).rstrip())
        if line.role in ("title", "heading") and not colour:
            out.append(("=" if line.role == "title" else "-") * min(max(map(cell_len, out[-len(rows) :])), width))
        if line.url and not colour:
            out.append(f"    {quote(line.url, _URL_SAFE)}")
    return "\n".join(out) + "\n"


def _wrap(spans: list[Span], width: int) -> Iterator[list[Span]]:
    row: list[Span] = []
    used = 0
    is_mid_word = False
    for span in spans:
        for word in _WORDS.findall(printable(span.text)):
            if word.isspace():
                pieces, is_mid_word = [" "] if row else [], False
            else:
                pieces = chop_cells(word, width) if cell_len(word) > width else [word]
            for piece in pieces:
                size = cell_len(piece)
                # Punctuation after a link stays with it; the margin has room for that.
                if used + size > width + (2 * (is_mid_word and size == 1 and used <= width) - 1) and row:
                    yield row
                    row, used = [], 0
                    if piece == " ":
                        continue
                if row and row[-1][1:] == span[1:]:
                    row[-1] = span._replace(text=row[-1].text + piece)
                else:
                    row.append(span._replace(text=piece))
                used += size
                is_mid_word = piece != " "
    if row:
        yield row


def _dress(span: Span) -> str:
    text = f"\x1b[{_STYLES.get(span.style, span.style)}m{span.text}\x1b[0m" if span.style else span.text
    return f"\x1b]8;;{quote(span.url, _URL_SAFE)}\x1b\\{text}\x1b]8;;\x1b\\" if span.url else text


def render_markdown_document(lines: Iterable[Line]) -> str:
    marks = {"title": "# ", "text": "\n", "heading": "\n## ", "row": "- ", "detail": "  - ", "nested": "    - "}
    out = []
    for line in lines:
        text = "".join(map(_mark_up, line.spans)).strip()
        text = re.sub(r"^([#+=-])|^(\d+)([.)])", lambda m: f"\\{m[1]}" if m[1] else f"{m[2]}\\{m[3]}", text)
        badge = f"`{line.badge}` " if line.badge else ""
        out.append(marks[line.role] + badge + text + ("\n" if line.role == "heading" else ""))
    return "\n".join(out).rstrip() + "\n"


def _mark_up(span: Span) -> str:
    text = printable(span.text).replace("\n", " ")
    if not text.strip():
        return text
    if span.style == "code":
        fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
        text = f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
    else:
        text = _MARKDOWN_SPECIAL.sub(lambda special: "\\" + special[0], text)
        text = text[:-1] + "\\!" if text.endswith("!") else text  # before a link it would make an image
    if span.url:
        text = f"[{text}]({quote(span.url, _URL_SAFE)})"
    return f"**{text}**" if span.style == "strong" and text == text.strip() else text
