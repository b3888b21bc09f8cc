"""What goes where, and how much of it: the same for every format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from digest.render.excerpt import excerpt
from digest.summary.cards import is_failing, is_talk
from digest.summary.model import FAILING, Branch, Digest, Entry, Item, Person, Section, Workflow

T = TypeVar("T")
View = Literal["pr", "person"]

_HUNK_LINES = 8
_HEADINGS: dict[Section, str] = {
    "merged": "Merged",
    "new": "New pull requests",
    "active": "Under discussion",
    "new_issues": "New issues",
    "closed": "Closed",
}


@dataclass(frozen=True, slots=True)
class Room:
    """`entries` per card, `characters` per excerpt, `commits` per branch, `rows` per list (None for all)."""

    entries: int = 5
    characters: int = 240
    commits: int = 6
    rows: int | None = None

    def fit(self, things: Sequence[T]) -> tuple[Sequence[T], int]:
        """What is shown, and how many are left out."""
        shown = things[: self.rows]
        return shown, len(things) - len(shown)

    @property
    def line_characters(self) -> int:
        return self.characters * 4 // 9


@dataclass(frozen=True, slots=True)
class Thread:
    """Code comments on one file, or, with no path, a single other entry."""

    path: str | None
    entries: list[Entry]


@dataclass(frozen=True, slots=True)
class Card:
    item: Item
    threads: list[Thread]
    left_out: int
    is_busy: bool


def lay_out_card(item: Item, room: Room) -> Card:
    """The description and the latest entries. Closing and bare approvals are in the line of facts."""
    entries = [
        entry
        for entry in item.timeline
        if not entry.folded
        and entry.kind not in ("closed", "merged")
        and not (entry.kind == "opened" and entry.new and not excerpt(entry.body, room.characters))
        and not (entry.verdict == "approved" and not entry.body)
    ]
    shown = entries
    if len(entries) > room.entries:
        # Verdicts and the description first, then what people said, and the latest of each.
        ranked = sorted(range(len(entries)), key=lambda i: (_weigh(entries[i]), i), reverse=True)
        shown = [entries[i] for i in sorted(ranked[: room.entries])]
    return Card(item, group_by_file(shown), len(entries) - len(shown), len(entries) > 1)


def _weigh(entry: Entry) -> int:
    return 2 if entry.verdict or entry.kind == "opened" else int(is_talk(entry) and entry.new)


def group_by_file(entries: Sequence[Entry], *, by_hunk: bool = False) -> list[Thread]:
    threads: dict[object, Thread] = {}
    for index, entry in enumerate(entries):
        key = (entry.path, entry.diff if by_hunk else None) if entry.path else index
        threads.setdefault(key, Thread(entry.path, [])).entries.append(entry)
    return list(threads.values())


def split_hunk(diff: str) -> tuple[str, str]:
    """A comment is about its hunk's last lines; a new file's hunk is the whole file above them."""
    lines = diff.rsplit("\n", _HUNK_LINES)
    return (lines[0], "\n".join(lines[1:])) if diff.count("\n") > _HUNK_LINES + 3 else ("", diff)


@dataclass(frozen=True, slots=True)
class Page:
    """A digest's parts in the order of importance."""

    failing: list[Workflow]
    other_runs: list[Workflow]
    failing_items: list[Item]
    busiest: list[Item]
    remarks: int
    sections: list[tuple[Section, str, list[Item]]]
    branches: list[Branch]
    bumps: list[Item]
    bump_branches: list[Branch]
    bot_items: list[Item]
    people: list[Person]
    bots: list[Person]

    def items_in(self, *names: Section) -> list[Item]:
        return [item for name, _, items in self.sections if name in names for item in items]


def _head(section: Section, items: Sequence[Item]) -> str:
    kinds = {item.item_type for item in items}
    if section == "new_issues" and "discussion" in kinds:
        return "New issues and discussions" if len(kinds) > 1 else "New discussions"
    if section == "active" and not any(is_talk(entry) for item in items for entry in item.timeline):
        return "Updated"
    return _HEADINGS[section]


def lay_out(digest: Digest, *, show_bots: bool) -> Page:
    def within(section: Section) -> list[Item]:
        return [item for item in digest.items if item.section == section]

    talk = [(sum(map(is_talk, item.timeline)), item) for item in digest.items]
    return Page(
        failing=[flow for flow in digest.workflows if flow.state in FAILING],
        other_runs=[flow for flow in digest.workflows if flow.state not in FAILING],
        failing_items=list(filter(is_failing, digest.items)),
        busiest=[item for amount, item in sorted(talk, key=lambda pair: -pair[0]) if amount],
        remarks=sum(amount for amount, _ in talk),
        sections=[(name, _head(name, items), items) for name in _HEADINGS if (items := within(name))],
        branches=[branch for branch in digest.branches if branch.kind != "dependencies"],
        bumps=within("dependencies"),
        bump_branches=[branch for branch in digest.branches if branch.kind == "dependencies"],
        bot_items=within("bots"),
        people=[person for person in digest.people if show_bots or not person.bot],
        bots=[person for person in digest.people if person.bot and not show_bots],
    )
