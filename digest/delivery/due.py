"""Which days a digest covers."""

from datetime import date, datetime, tzinfo
from typing import Literal

from digest.period import DAY, Period, day_of
from digest.store.ledger import Progress

Every = Literal["day", "week"]


def period_around(day: date, every: Every, zone: tzinfo) -> Period:
    if every == "day":
        return Period(day, day, zone)
    monday = day - day.weekday() * DAY
    return Period(monday, monday + 6 * DAY, zone)


def last_complete(now: datetime, every: Every, zone: tzinfo) -> Period:
    current = period_around(day_of(now, zone), every, zone)
    return period_around(day_of(current.start, zone) - DAY, every, zone)


def starting_progress(now: datetime, every: Every, zone: tzinfo) -> Progress:
    """A new digest begins with the last complete period, however much older mail there is."""
    start = last_complete(now, every, zone).start
    return Progress(start, start, 0)


def find_due(progress: Progress, now: datetime, every: Every, zone: tzinfo) -> Period | None:
    """All complete periods that no edition has covered, as one."""
    last = last_complete(now, every, zone)
    return Period(day_of(progress.until, zone), last.last, zone) if last.end > progress.until else None
