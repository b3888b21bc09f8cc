"""Calendar days in a zone, and which events a command is about."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from digest.errors import UsageError

DAY = timedelta(days=1)
FIRST_DAY = date(1970, 1, 2)
LAST_DAY = date(9998, 12, 31)


def parse_zone(name: str) -> tzinfo:
    if name.upper() == "UTC":
        return UTC
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):  # OSError: a folder's name, like "Europe"
        zones = {zone.lower(): zone for zone in sorted(available_timezones())}
        zones |= {zone.rpartition("/")[2]: spelled for zone, spelled in zones.items()}
        near = get_close_matches(name.lower(), zones, 1, 0.75)
        advice = f"did you mean {zones[near[0]]}?" if near else "use a name like Europe/Berlin or UTC"
        raise UsageError(f"unknown time zone {name!r}; {advice}") from None


def parse_day(text: str, today: date, flag: str) -> date:
    try:
        if text.lower() in ("today", "yesterday"):
            return today if text.lower() == "today" else today - DAY
        if flag == "--since" and (span := re.fullmatch(r"([1-9]\d{0,4})d", text)):
            return max(today - (int(span[1]) - 1) * DAY, FIRST_DAY)
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return min(max(date.fromisoformat(text), FIRST_DAY), LAST_DAY)
    except ValueError:  # 2026-02-30
        pass
    raise UsageError(f"{flag}: {text!r} is not a date; write YYYY-MM-DD, today or yesterday, or --since 7d for a week")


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
    """Globs over `owner/name`, whatever the case. One without a slash may also match the name alone."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def matcher(self) -> Callable[[str | None], bool]:
        @cache
        def is_selected(repo: str | None) -> bool:
            wanted = not self.include or _matches(repo, self.include)
            return wanted and not _matches(repo, self.exclude)

        return is_selected


def _matches(repo: str | None, globs: tuple[str, ...]) -> bool:
    if repo is None:
        return False
    names = (repo.lower(), repo.lower().partition("/")[2])
    return any(fnmatchcase(name, glob.lower()) for glob in globs for name in names)
