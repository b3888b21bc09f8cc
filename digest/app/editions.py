"""The editions of a configured digest for one period: one for each group of subscribers with the same interests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from hashlib import blake2b

from digest.app.report import make_report
from digest.config.model import Config, DigestConfig
from digest.delivery.compose import Composed, Stationery, compose, compose_report
from digest.delivery.settings import Interests
from digest.errors import UsageError
from digest.model.events import Event
from digest.model.facts import Facts
from digest.model.figures import Days
from digest.model.period import Period, day_of, format_days
from digest.render.templates import Templates
from digest.store.facts import gather
from digest.store.figures import find_seen
from digest.store.notes import note_pruned, note_unrecognised
from digest.store.reader import Reader
from digest.summary.build import summarise
from digest.summary.model import Digest
from digest.summary.personal import Watching, summarise_mine
from digest.summary.report_model import Report
from digest.wording import count


@dataclass(frozen=True, slots=True)
class Edition:
    mail: Composed
    recipients: list[str]


@dataclass(frozen=True)
class Editor:
    """The same events make the same Message-ID, even from a store that was lost and filled again, unless salted."""

    reader: Reader
    config: Config
    digest: DigestConfig
    period: Period
    events: list[Event]
    late: list[Event]
    notes: Sequence[str]
    now: datetime
    salt: str = ""

    def make_editions(self) -> tuple[list[Edition], list[str]]:
        """And what went wrong. A broken template holds up no mail."""
        if not self.config.smtp or not self.digest.to:
            return [], []
        site_url = self.config.site.url if self.config.site else None
        plain = Stationery(
            config=self.digest.settings(),
            sender=self.config.smtp.sender,
            site_url=site_url,
            templates=Templates(),
            now=self.now,
        )
        write = self._write_report if self.digest.is_report else self._write_digests
        try:
            return list(write(replace(plain, templates=Templates(self.digest.templates)))), []
        except UsageError as error:
            return list(write(plain)), [f"{self.digest.name} was written with the built-in templates: {error}"]

    def summarise_all(self, viewer: str | None, more_notes: Sequence[str] = ()) -> Digest:
        """The whole period, whatever `only_mine` says."""
        notes = [*self._notes, *self._note_late(), *more_notes]
        return summarise(self._facts, self.period, self.config.options(viewer, self.digest.bots), notes)

    @cached_property
    def report(self) -> Report:
        options = self.config.options(bots=self.digest.bots)
        return make_report(self.reader, self.period, options, self.notes, self._find_covered())

    @cached_property
    def _facts(self) -> Facts:
        """Gathered once, for everyone."""
        viewers = {self.digest.viewer, *(interests.viewer for interests in self.digest.audiences)}
        logins = {login for viewer in viewers for login in self.config.options(viewer).viewer_logins}
        return gather(self.reader, self.events, self.period.end, self.late, logins, start=self.period.start)

    @cached_property
    def _notes(self) -> list[str]:
        return [*self.notes, *note_pruned(self.reader, self.period), *note_unrecognised(self.reader, self.period)]

    def _write_digests(self, stationery: Stationery) -> Iterator[Edition]:
        digest = self.digest
        watching = Watching(self._facts, self.config.options(bots=digest.bots))
        for interests, recipients in digest.audiences.items():
            if digest.only_mine:
                options = self.config.options(interests.viewer, digest.bots)
                summary = summarise_mine(self._facts, watching.find(interests.watch), self.period, options, self._notes)
            else:
                summary = self.summarise_all(interests.viewer, watching.note(interests.watch))
            if summary and (summary.events or digest.only_mine):
                yield Edition(compose(summary, stationery, self._make_token(interests)), recipients)

    def _write_report(self, stationery: Stationery) -> Iterator[Edition]:
        yield Edition(compose_report(self.report, stationery, self._make_token(Interests())), self.digest.recipients)

    def _find_covered(self) -> Days | None:
        """If the sources were read after the period without trouble, its last days were quiet, not unseen."""
        seen, last = find_seen(self.reader, Period(zone=self.period.zone)), self.period.last
        if seen and last and not self.notes and self.period.end <= self.now:
            return Days(seen.first, max(seen.last, last))
        return None

    def _note_late(self) -> list[str]:
        late, zone = self.late, self.period.zone
        if not late:
            return []
        days = format_days(day_of(late[0].time, zone), day_of(late[-1].time, zone))
        verb = "is" if len(late) == 1 else "are"
        return [f"{count(len(late), 'event')} from {days} arrived late and {verb} marked so."]

    def _make_token(self, interests: Interests) -> str:
        ids = (event.id for event in (*self.late, *self.events))
        own = () if interests == Interests(self.digest.viewer) else (repr(interests),)
        identity = " ".join((self.salt, self.digest.name, str(self.period.first), str(self.period.last), *ids, *own))
        return blake2b(identity.encode(), digest_size=12).hexdigest()
