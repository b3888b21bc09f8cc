"""What someone says in a comment, as opposed to what they quote, paste or show as code."""

import re
from functools import lru_cache

# GitHub's limit for a comment. Rules about wording read no further.
_MOST_CHARS = 65_536
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_CODE = re.compile(r"``[^\n]{0,500}?``|`[^`\n]*+`")
_HIDDEN = re.compile(r"<!--(?:.*?-->|.*)|<(pre|code|blockquote)>(?:.*?</\1>|.*)", re.DOTALL)
# A reply sent by mail may carry the whole earlier mail below this, with no quotation marks.
# Its year or time of day tells it from "On line 5 you wrote:".
_ATTRIBUTION = re.compile(
    r"^On (?=[^\n]{0,60}(?:\b(?:19|20)\d\d\b|\d:\d\d|\d/\d\d?/\d))[^\n]{5,200}(?:\n[^\n]{1,200}){0,2}?\s?wrote: *$"
    r"|^-{3,} ?Original Message ?-{3,}",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTATION = re.compile(r"\s*+>")
# A line break, or the spaces after a full stop. It starts with the space, which lets the search for it skip ahead.
_SENTENCE_END = re.compile(r"\s(?:(?<=[.!?]\s)(?<!e\.g\.\s)(?<!i\.e\.\s)\s*+|(?<=\n))")
_MENTION = re.compile(r"(?<![\w@/`.-])@([A-Za-z0-9][A-Za-z0-9_-]{0,38})(?<!_)(?!_*[A-Za-z0-9/-])")
CODE_MARK = "\N{OBJECT REPLACEMENT CHARACTER}"


@lru_cache(256)  # several rules read each comment in turn
def own_words(body: str | None) -> str:
    """Without quotations, code blocks, tables and template comments. CODE_MARK stands for each piece of inline code."""
    lines = []
    fence = None
    after_blank = True
    for line in drop_earlier_mail((body or "")[:_MOST_CHARS]).split("\n"):
        mark = _FENCE.match(line)
        if fence:
            fence = None if mark and mark[1].startswith(fence) else fence
        elif mark and "`" not in line[mark.end() :]:
            fence = mark[1]
        elif after_blank and line.startswith(("    ", "\t")) and not line.lstrip().startswith(("- ", "* ")):
            continue
        elif not line.lstrip().startswith((">", "|")):
            lines.append(line)
        after_blank = not line.strip()
    return _HIDDEN.sub(" ", _CODE.sub(CODE_MARK, "\n".join(lines))).strip()


def drop_earlier_mail(text: str) -> str:
    """Without "On … wrote:" lines, and without all that follows one unless it is marked as a quotation."""
    if "wrote:" not in (lower := text.lower()) and "original message" not in lower:  # quicker than the pattern
        return text
    kept = []
    start = 0
    for found in _ATTRIBUTION.finditer(text):
        kept.append(text[start : found.start()])
        if not _QUOTATION.match(text, found.end()):
            return "".join(kept)
        start = found.end()
    return "".join(kept) + text[start:]


def split_sentences(words: str) -> list[str]:
    return [sentence for piece in _SENTENCE_END.split(words) if (sentence := piece.strip())]


def find_mentions(body: str | None) -> list[str]:
    return _MENTION.findall(own_words(body)) if body and "@" in body else []
