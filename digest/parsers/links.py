"""Links are rebuilt from checked parts, so that they lead to GitHub whatever a mail says."""

import re
from typing import TypedDict
from urllib.parse import quote

from digest.events import ItemType
from digest.parsers.outcomes import UnrecognisedError

FORGE = "https://github.com"
NAME = r"(?!\.\.?(?:\.git)?(?![A-Za-z0-9_.-]))[A-Za-z0-9_.-]{1,100}"
REPO = rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,59}}/{NAME}"
LOGIN = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,59}(?:\[bot\])?"
NUMBER = r"[0-9]{1,15}"

_PATHS: dict[ItemType, str] = {"pr": "pull", "issue": "issues", "discussion": "discussions"}
_TYPES = {path: item_type for item_type, path in _PATHS.items()}
_ITEM = re.compile(
    rf"https://github\.com/({REPO})/(pull|issues|discussions)/({NUMBER})(?:/[\w/.]*)?(?:\?[^#\s]*)?(?:#([\w-]+))?",
    re.ASCII,
)


class Place(TypedDict):
    repo: str
    item_type: ItemType | None
    number: int | None
    url: str


def item_url(repo: str, item_type: ItemType | None, number: int, anchor: str | None = None) -> str:
    return f"{FORGE}/{repo}/{_PATHS[item_type or 'issue']}/{number}" + (f"#{anchor}" if anchor else "")


def item_place(repo: str, item_type: ItemType, number: int, anchor: str | None = None) -> Place:
    return {"repo": repo, "item_type": item_type, "number": number, "url": item_url(repo, item_type, number, anchor)}


def parse_item_url(url: str) -> Place:
    found = _ITEM.match(url)
    if not found:
        raise UnrecognisedError("its link is not to a pull request, issue or discussion on github.com")
    repo, path, number, anchor = found.groups()
    if anchor and anchor[0] == "r" and anchor[1:].isdecimal():
        anchor = f"discussion_{anchor}"  # the same comment, as the Files tab names it
    return item_place(repo, _TYPES[path], int(number), anchor)


def commit_url(repo: str, sha: str) -> str:
    return f"{FORGE}/{repo}/commit/{sha}"


def run_url(repo: str, run_id: int) -> str:
    return f"{FORGE}/{repo}/actions/runs/{run_id}"


def named_url(repo: str, section: str, name: str) -> str:
    """A branch's or tag's page. Git forbids `..` in a name; here it would lead out of the repository."""
    return f"{FORGE}/{repo}" + ("" if ".." in name else f"/{section}/{quote(name)}")


def short_ref(ref: str) -> str:
    return ref.removeprefix("refs/heads/").removeprefix("refs/tags/")


def push_url(repo: str, ref: str | None, before: str | None, after: str | None) -> str:
    if before and after:
        return f"{FORGE}/{repo}/compare/{before[:12]}...{after[:12]}"
    if after and ref and ref.startswith("refs/tags/"):
        return named_url(repo, "tree", short_ref(ref))
    return commit_url(repo, after) if after else f"{FORGE}/{repo}"
