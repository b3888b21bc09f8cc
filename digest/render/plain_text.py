"""What people write in a mail. It is not Markdown: `*`, `#` and `<` mean themselves, and only links are found."""

import re
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup, escape

from digest import limits
from digest.model.remarks import Weight, is_objection
from digest.render.cutting import LINE_END, PARAGRAPH_END, cut, limit_markup
from digest.render.document import Span
from digest.render.excerpt import shorten
from digest.render.safety import one_line, printable

_URL = re.compile(r"https?://[A-Za-z0-9][!#-;=?-\[\]_a-z~]*+")
_LONGEST_URL = 2000
_BRACKETS = {")": "(", "]": "["}
# What mail programs make of a mention and of bold type.
_MAIL_MARKS = re.compile(r" ?<[\w.+-]{1,64}+@…>|(?<![\w*/])\*(?P<bold>\w[^*\n]{0,100}+)(?<! )\*(?![\w*])")
# They write a link as its words, and then its address in angle brackets.
_BRACKETED = re.compile(r"(?<=\S) ?<(https?://[!#-;=?-~]{1,2000}+)>")
_BLANK_LINES = re.compile(r"\n{3,}")


@lru_cache(1024)
def excerpt_plain(gist: str | None, length: int) -> tuple[Span, ...]:
    """From its start, where a mail makes its point, unless it objects further down."""
    if not gist:
        return ()
    spans: list[Span] = []
    plain = _MAIL_MARKS.sub(r"\g<bold>", gist) if "*" in gist or "@" in gist else gist  # few have any
    for paragraph in plain.split("\n"):
        if spans:
            would_run_on = spans[-1].text[-1].isalnum() and not paragraph.startswith("•")
            spans.append(Span(PARAGRAPH_END if would_run_on else LINE_END))
        spans += _shorten_links(one_line(paragraph))
    weight = Weight.OBJECTION if is_objection(gist) else None
    return limit_markup(cut(spans, length, weight), length)


def _shorten_links(text: str) -> Iterator[Span]:
    for index, piece in enumerate(_BRACKETED.split(text) if "<" in text else [text]):
        if index % 2:
            yield from (Span(" "), Span("(link)", piece))
        else:
            yield from (Span(shorten(span.text, span.url, ""), span.url) for span in _find_links(piece))


def plain_to_html(body: str) -> Markup:
    """The style sheet keeps its lines and indentation."""
    text = _BLANK_LINES.sub("\n\n", printable(body[: limits.MARKDOWN_CHARS]))
    link = Markup('<a href="{0}" rel="nofollow noreferrer">{0}</a>')
    html = Markup().join(link.format(span.url) if span.url else escape(span.text) for span in _find_links(text))
    return html + Markup("\n\n<em>The rest is in the archive.</em>") * (len(body) > limits.MARKDOWN_CHARS)


def _find_links(text: str) -> Iterator[Span]:
    at = 0
    for found in _URL.finditer(text):
        if len(found[0]) <= _LONGEST_URL:
            url = _trim(found[0])
            yield from [Span(text[at : found.start()])] if found.start() > at else []
            yield Span(url, url)
            at = found.start() + len(url)
    yield from [Span(text[at:])] if text[at:] else []


def _trim(url: str) -> str:
    """Without the sentence's own punctuation."""
    url = url.rstrip(".,;:!?'*")
    opener = _BRACKETS.get(url[-1])
    return url[:-1].rstrip(".,;:!?'*") if opener and url.count(opener) < url.count(url[-1]) else url
