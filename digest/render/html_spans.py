"""Spans as HTML, for the templates' filters."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from digest.render.document import Span

_TAGS = {"code": "code", "strong": "b", "em": "i", "del": "del"}
_CLASSES = {
    **{style: style for style in ("title", "who", "deed", "sha", "late")},
    "quiet": "ref",
    "notable": "late",
    "approved": "deed approved",
    "changes_requested": "deed changes_requested",
}
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]")


def spans_to_html(spans: Iterable[Span], root: str | None = None) -> Markup:
    """`root` is the way to the site's root from the page being written; a mail has none."""
    return Markup(_join_isolated(spans, root))


def words_to_html(spans: Sequence[Span], root: str | None = None) -> Markup:
    """What someone said runs in one direction, across its links and code. Our mark after it is no part of it."""
    end = len(spans) - 2 if spans and spans[-1].style == "late" else len(spans)
    words = "".join([_span_to_html(span, root) for span in spans[:end]])
    return Markup(_isolate(words) + _join_isolated(spans[end:], root))


def isolate(text: object) -> Markup:
    return Markup(_isolate(str(escape(text))))


def _join_isolated(spans: Iterable[Span], root: str | None) -> str:
    return "".join([_span_to_isolated(span, root) for span in spans])


@lru_cache(4096)  # an item's title and marks stand on many pages, and most rows have the same few words
def _span_to_isolated(span: Span, root: str | None) -> str:
    return _isolate(_span_to_html(span, root))


def _isolate(html: str) -> str:
    """Right-to-left text gets its direction, and leaves the words around it in their order."""
    return html if html.isascii() or not _RIGHT_TO_LEFT.search(html) else f'<span dir="auto">{html}</span>'


def _escape(text: str) -> str:
    """As MarkupSafe's, which spends most of its time on making a `Markup` of each short text."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&#34;").replace("'", "&#39;")


def _span_to_html(span: Span, root: str | None) -> str:
    html = _escape(span.text)
    if span.style == "outside":
        if root is None or not span.url:
            return ""
        name = _escape(span.hint or span.url)
        return f'<a class="outside" href="{_escape(span.url)}" title="{name}" aria-label="{name}">{html}</a>'
    if tag := _TAGS.get(span.style):
        html = f"<{tag}>{html}</{tag}>"
    url = span.url
    if root is not None and span.page:
        url = span.page if span.page.startswith("#") else root + span.page
    attributes = f' class="{_CLASSES[span.style]}"' if span.style in _CLASSES else ""
    if url:
        attributes += f' href="{_escape(url)}"'
    if root is not None and span.hint:
        attributes += f' title="{_escape(span.hint)}"'
    tag = "a" if url else "span"
    return f"<{tag}{attributes}>{html}</{tag}>" if attributes else html
