"""People's GitHub Markdown as safe HTML."""

import re
from html import unescape

import comrak
import nh3
from markupsafe import Markup, escape

from digest import limits
from digest.render.safety import printable

_KEPT = {
    *("a", "b", "br", "code", "del", "em", "i", "ins", "kbd", "s", "strong", "sub", "sup", "tt"),
    *("blockquote", "dd", "details", "dl", "dt", "hr", "li", "ol", "p", "pre", "summary", "ul"),
    *("table", "tbody", "td", "th", "thead", "tr", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_UNWRAPPED = {"div", "span", "picture", "source", "center", "font", "u", "small"}
# Any other "<" is text, as in List<String>. People write tags in lower case and types in upper.
_NOT_A_TAG = re.compile(rf"<(?!/?(?:{'|'.join(_KEPT | _UNWRAPPED)})[\s/>])")
_IMAGE = re.compile(r"<img\s[^<>]*+>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r'\b(src|alt)="([^"]*)"')
_CHECKBOX = re.compile(r'<input type="checkbox"([^<>]{0,40})>')
_NESTING = re.compile(r"(?m)^(?:[ \t]*+(?:>|[-*+] |\d+\. )){40}")
_OMITTED = "<!-- raw HTML omitted -->"
_OTHER_LINK = re.compile(r'<a href="(?!(?i:https?://|mailto:))[^"]*+"')
_LANGUAGE = re.compile(r'<code class="[^"]*+">')
_REL = "nofollow noreferrer"
_MOST_TAGS = 20_000
_CLEANER = nh3.Cleaner(
    tags=_KEPT,
    clean_content_tags=set(),
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel=_REL,
    attribute_filter=lambda _, name, value: (
        value if name != "href" or value.lower().startswith(("http://", "https://", "mailto:")) else None
    ),
)
# Not cmarkgfm, which gives the same HTML but frees neither its tree nor its result: some 35 KB a mail.
_EXTENSIONS = comrak.ExtensionOptions()
_EXTENSIONS.table = _EXTENSIONS.autolink = _EXTENSIONS.strikethrough = True
_EXTENSIONS.tasklist = _EXTENSIONS.shortcodes = True
UNCHECKED, CHECKED = "☐", "☑"


def render_markdown(body: str, *, keep_images: bool = True) -> Markup:
    """An image becomes a link to it, or nothing: no page loads anything."""
    text = printable(body[: limits.MARKDOWN_CHARS])
    cut = Markup("<p><em>The rest is on GitHub.</em></p>") if len(body) > limits.MARKDOWN_CHARS else Markup()
    if _NESTING.search(text) or text.count("<") > _MOST_TAGS:  # deep nesting takes the cleaner quadratic time
        return Markup("<pre>{}</pre>").format(text) + cut
    html = _convert(text, with_html=False)
    # Markdown alone gives only harmless tags, and the cleaner takes far longer than the conversion.
    has_own_html = _OMITTED in html
    if has_own_html:
        html = _drop_comments(_convert(text, with_html=True))
    html = _IMAGE.sub(_link_image if keep_images else "", html) if "<img" in html or has_own_html else html
    html = _CHECKBOX.sub(lambda box: CHECKED if "checked" in box[1] else UNCHECKED, html)
    html = html.replace('<pre><code class="language-suggestion">', "<p><em>Suggested change:</em></p><pre><code>")
    if has_own_html:
        html = _CLEANER.clean(_NOT_A_TAG.sub("&lt;", html))
    else:
        html = _OTHER_LINK.sub("<a", _LANGUAGE.sub("<code>", html)).replace("<a href=", f'<a rel="{_REL}" href=')
    return Markup(printable(html)) + cut  # again, for what was written as &#27;


def _convert(text: str, *, with_html: bool) -> str:
    options = comrak.RenderOptions()
    options.hardbreaks, options.unsafe_ = True, with_html
    return str(comrak.render_markdown(text, extension_options=_EXTENSIONS, render_options=options))


def _drop_comments(html: str) -> str:
    first, *others = html.split("<!--")
    return first + "".join(piece.partition("-->")[2] for piece in others)


def _link_image(image: re.Match[str]) -> str:
    attributes = dict(_ATTRIBUTE.findall(image[0]))
    label = unescape(attributes.get("alt", ""))[:80]
    label = f"image: {label}" if label and label.lower() != "image" else "image"
    return f'<a href="{attributes.get("src", "")}">[{escape(label)}]</a>'
