"""What the store hands to a report, beside each day's figures."""

from datetime import date, datetime
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import Struct

from digest.model.facts import Background
from digest.model.period import DAY
from digest.model.votes.polls import Poll

Step = Literal["day", "week", "month", "quarter", "year"]
# The most days that are shown in steps of each size, so that a chart has some twenty at most.
_STEPS: dict[Step, int] = {"day": 16, "week": 125, "month": 550, "quarter": 1830}


class Days(NamedTuple):
    """From `first` to `last`, both included."""

    first: date
    last: date

    def each(self) -> list[date]:
        return [self.first + offset * DAY for offset in range((self.last - self.first).days + 1)]

    @property
    def step(self) -> Step:
        return next((step for step, most in _STEPS.items() if (self.last - self.first).days < most), "year")

    def split(self) -> list["Days"]:
        """Into the calendar's steps, of which the first and the last may be cut short."""
        step = self.step
        groups = (list(days) for _, days in groupby(self.each(), lambda day: _identify(step, day)))
        return [Days(days[0], days[-1]) for days in groups]


def _identify(step: Step, day: date) -> object:
    """The same for the days of one step, and another for those of the next."""
    return {
        "day": day,
        "week": day.isocalendar().week,
        "month": day.month,
        "quarter": (day.month - 1) // 3,
        "year": day.year,
    }[step]


class ReportFacts(Struct, frozen=True, kw_only=True):
    # The days of the period, and of the one before, that the input reaches. None if it reaches none.
    seen: Days | None
    seen_before: Days | None
    # The first day that there has ever been mail of, pruned or not.
    first_day: date | None
    pruned_before: datetime | None
    # How many pull requests were open at the end of each step of `seen`, and of `seen_before`, by the last day.
    backlog: dict[date, int]
    # When each login, in lower case, first opened a pull request.
    first_openings: dict[str, datetime]
    background: Background
    # The votes that ran in `seen`, and in `seen_before`.
    polls: dict[Days, list[Poll]]
