"""Calendar days in a zone, and which events a command is about."""

from calendar import monthrange
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from digest.model.families import ALL, Families, split_scope

DAY = timedelta(days=1)
FIRST_DAY = date(1970, 1, 2)
LAST_DAY = date(9998, 12, 31)


def start_of(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time.min, zone).astimezone(UTC)


def day_of(moment: datetime, zone: tzinfo) -> date:
    return moment.astimezone(zone).date()


@dataclass(frozen=True, slots=True)
class Period:
    """Days from `first` to `last`, both included. None leaves that end open."""

    first: date | None = None
    last: date | None = None
    zone: tzinfo = UTC

    @property
    def start(self) -> datetime:
        return start_of(self.first, self.zone) if self.first else datetime.fromtimestamp(0, UTC)

    @property
    def end(self) -> datetime:
        """The first moment that is outside."""
        return start_of((self.last or LAST_DAY) + DAY, self.zone)

    def days(self) -> list[date]:
        assert self.first and self.last
        return [self.first + n * DAY for n in range((self.last - self.first).days + 1)]

    def before(self) -> "Period":
        """The week, month, quarter or year before, if this is one; else as many days. Both ends must be set."""
        assert self.first and self.last
        eve = max(self.first - DAY, FIRST_DAY)
        unit = next((unit for unit in _UNITS if unit(self.first, self.zone) == self), None)
        days = min(self.last - self.first, eve - FIRST_DAY)
        return unit(eve, self.zone) if unit else Period(eve - days, eve, self.zone)


def week_of(day: date, zone: tzinfo) -> Period:
    monday = day - day.weekday() * DAY
    return Period(monday, monday + 6 * DAY, zone)


def month_of(day: date, zone: tzinfo) -> Period:
    return _months(day.year, day.month, 1, zone)


def quarter_of(day: date, zone: tzinfo) -> Period:
    return _months(day.year, day.month - (day.month - 1) % 3, 3, zone)


def year_of(day: date, zone: tzinfo) -> Period:
    return _months(day.year, 1, 12, zone)


def _months(year: int, first: int, count: int, zone: tzinfo) -> Period:
    last = first + count - 1
    return Period(date(year, first, 1), date(year, last, monthrange(year, last)[1]), zone)


_UNITS: dict[Callable[[date, tzinfo], Period], Callable[[date], str]] = {
    week_of: lambda day: f"Week {day.isocalendar().week} of {day.isocalendar().year}",
    month_of: lambda day: f"{day:%B %Y}",
    quarter_of: lambda day: f"Q{(day.month + 2) // 3} {day.year}",
    year_of: lambda day: str(day.year),
}


def name_period(period: Period) -> str:
    """Like "Q1 2023", or its days if it has no name."""
    first = period.first
    names = (name(first) for unit, name in _UNITS.items() if first and unit(first, period.zone) == period)
    return next(names, None) or format_days(period.first, period.last)


@lru_cache(1024)  # the names of months come slowly, and a page has many dates
def format_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def format_days(first: date | None, last: date | None) -> str:
    if first and last:
        return format_day(first) if first == last else f"{format_day(first)} to {format_day(last)}"
    if first:
        return f"{format_day(first)} and later"
    return f"{format_day(last)} and earlier" if last else "any day"


@dataclass(frozen=True, slots=True)
class Repos:
    """Globs over `owner/name`, whatever the case. One without a slash may also match the name alone.

    `topics` narrows the choice further, to the items that a search has found.
    `counts_rest`: a digest says how much mail `families` leaves out.
    """

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    topics: frozenset[int] | None = None
    families: Families = ALL
    counts_rest: bool = False

    def matcher(self) -> Callable[[str | None], bool]:
        @cache
        def is_selected(scope: str | None) -> bool:
            family, repo = split_scope(scope)
            wanted = not self.include or _matches(repo, self.include)
            return family in self.families and wanted and not _matches(repo, self.exclude)

        return is_selected


def _matches(repo: str | None, globs: tuple[str, ...]) -> bool:
    if repo is None:
        return False
    names = (repo.lower(), repo.lower().partition("/")[2])
    return any(fnmatchcase(name, glob.lower()) for glob in globs for name in names)
