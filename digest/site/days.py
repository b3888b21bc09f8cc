"""Each day's two pages: by pull request and by person."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from digest.model.facts import Facts
from digest.model.period import DAY, Period, day_of, quarter_of, start_of
from digest.render import paths
from digest.render.sections import DigestLayout, View
from digest.site import listed
from digest.site.day_listings import describe_contents, list_day
from digest.site.listed import DayContents
from digest.site.pages import Page, Pages, SiteSettings
from digest.store.facts import gather
from digest.store.listings import Listings, Packed
from digest.store.notes import note_unrecognised
from digest.store.reader import Reader
from digest.summary.build import summarise
from digest.summary.day_figures import boil_down

_VIEWS: tuple[View, ...] = ("pr", "person")


@dataclass(slots=True)
class Touched:
    """The items that are on the days just written, and the people who are or were, each with those days' quarters."""

    items: dict[int, None] = field(default_factory=dict)
    people: dict[str, set[Period]] = field(default_factory=dict)

    def add_people(self, people: Iterable[str], quarter: Period) -> None:
        for page in people:
            self.people.setdefault(page, set()).add(quarter)


class _DayFacts(NamedTuple):
    day: date
    facts: Facts
    notes: tuple[str, ...]
    earlier: date | None
    later: date | None


class _Rendered(NamedTuple):
    day: date
    pages: list[Page]
    contents: DayContents
    listed: list[Packed[Any]]


class DayPages:
    def __init__(self, pages: Pages, reader: Reader, listings: Listings) -> None:
        self._pages = pages
        self._settings = pages.settings
        self._reader = reader
        self._listings = listings

    def find(self, period: Period) -> Iterator[date]:
        """The days that have events."""
        start = period.start
        while (time := self._reader.first_from(start)) and time < period.end:
            yield (day := day_of(time, period.zone))
            start = max(start_of(day + DAY, period.zone), time + timedelta(seconds=1))

    def with_neighbours(self, days: set[date]) -> set[date]:
        """A day that comes or goes changes its neighbours' links."""
        added_or_gone = [
            day
            for day in days
            if self._reader.has_events(self._period_of(day)) != bool(self._listings.get(listed.DAYS, day))
        ]
        return days | {near for day in added_or_gone for near in self._neighbours(day) if near}

    def write(self, days: Iterable[date]) -> Touched:
        """The pages of a day with no events are removed."""
        touched = Touched()
        facts = (found for day in days if (found := self._start_over(day, touched)))
        for rendered in self._pages.spread(partial(_render, self._settings), facts):
            for page in rendered.pages:
                self._pages.save(page)
            self._listings.put_packed(rendered.listed)
            touched.items |= dict.fromkeys(rendered.contents.items)
            touched.add_people(rendered.contents.people, quarter_of(rendered.day, self._settings.period.zone))
        return touched

    def _period_of(self, day: date) -> Period:
        return Period(day, day, self._settings.period.zone)

    def _neighbours(self, day: date) -> tuple[date | None, date | None]:
        return self._reader.find_days_around(self._period_of(day), self._settings.period)

    def _start_over(self, day: date, touched: Touched) -> _DayFacts | None:
        """Forgets what the day held before. None if it is empty now."""
        if before := self._listings.get(listed.CONTENTS, day):
            touched.add_people(before.people, quarter_of(day, self._settings.period.zone))
            self._listings.drop_everywhere(day)
        period = self._period_of(day)
        events = self._reader.between(period.start, period.end)
        if not events:
            for by in _VIEWS:
                self._pages.remove(paths.day_page(day, by))
            return None
        notes = (*self._settings.notes, *note_unrecognised(self._reader, period))
        earlier, later = self._neighbours(day)
        viewer = self._settings.options.viewer_logins
        facts = gather(self._reader, events, period.end, viewer=viewer, start=period.start, with_background=False)
        return _DayFacts(day, facts, notes, earlier, later)


def _render(settings: SiteSettings, given: _DayFacts) -> _Rendered:
    day, options, render = given.day, settings.options, settings.render
    digest = summarise(settings.complete(given.facts), Period(day, day, settings.period.zone), options, given.notes)
    layout = DigestLayout(digest, show_bots=options.bots == "show")
    render_rows = partial(render, paths.day_page(day), "person-rows.html", digest=digest)
    person_rows = {
        one.login: Markup(render_rows(section=layout.person(one), person=one).text)
        for one in digest.people
        if options.bots == "show" or not one.bot
    }
    pages = [
        render(
            paths.day_page(day, by),
            "day.html",
            digest=digest,
            document=layout.document(by),
            by=by,
            earlier=given.earlier,
            later=given.later,
            person_rows=person_rows,
            aliases={one.login: one.aliases for one in digest.people},
        )
        for by in _VIEWS
    ]
    contents = describe_contents(digest)
    return _Rendered(day, pages, contents, list(list_day(digest, contents, boil_down(day, given.facts, options))))
