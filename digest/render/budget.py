"""How much a document may show. A mail that is too large is laid out again with less."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")


class SizeBudget(Struct, frozen=True):
    """`entries` of an item's timeline, `characters` per excerpt, `commits` per branch, `rows` per list (None: all)."""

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
        """For an excerpt that should take about one line."""
        return self.characters * 4 // 9
