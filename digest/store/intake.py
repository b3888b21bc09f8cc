"""Putting mail into the store, and counting what became of each."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from digest.parsers.outcomes import Outcome
from digest.store.database import Database, to_seconds
from digest.store.rows import Label, Notification, Passed
from digest.store.settle import settle

_SAME_ID = "a mail with this Message-ID was read before"
_SAME_HAPPENING = "another mail reports the same happening"
# Temporary, so that nothing of other people's mail stays in a store.
_SCRATCH = """
CREATE TEMP TABLE IF NOT EXISTS passed (mail INTEGER PRIMARY KEY);
CREATE TEMP TABLE IF NOT EXISTS copied (mail INTEGER PRIMARY KEY);
CREATE TEMP TABLE IF NOT EXISTS labels (mail INTEGER, outcome TEXT, reason TEXT, label TEXT);
"""


class Intake:
    """Call `add` any number of times and then `finish`, all in one transaction."""

    def __init__(self, database: Database, now: datetime, *, keep_labels: bool = False) -> None:
        self.tally: Counter[Outcome] = Counter()
        self.keep_labels = keep_labels
        self._database = database
        self._now = to_seconds(now)
        self._horizon = database.get("pruned_before") or 0
        self._mark = self._last = database.get("last_row") or 0
        database.run_script(_SCRATCH)

    def add(self, mails: Sequence[Notification | Passed]) -> None:
        database = self._database
        ids = json.dumps([mail.mail for mail in mails if isinstance(mail, Notification)])
        copies = set(database.execute("SELECT mail, content FROM json_each(?) JOIN mails ON mail = value", (ids,)))
        known = {mail for mail, _ in copies}
        fresh = []
        for mail in mails:
            if isinstance(mail, Passed):
                self._count(mail, *self._pass(mail))
            elif mail.time < self._horizon:
                self._count(mail, Outcome.OTHER, "older than keep_days")
            elif mail.mail not in known:
                self._count(mail, Outcome.NOTIFICATION, "")
                known.add(mail.mail)
                copies.add((mail.mail, mail.content))
                fresh.append(mail)
            else:
                self._count(mail, Outcome.DUPLICATE, _SAME_ID)
                if (mail.mail, mail.content) not in copies:  # it may be the better copy
                    database.execute("INSERT OR IGNORE INTO copied VALUES (?)", (mail.mail,))
                    copies.add((mail.mail, mail.content))
                    fresh.append(mail)
        self._insert(fresh)

    def _pass(self, mail: Passed) -> tuple[Outcome, str]:
        execute = self._database.execute
        if mail.mail is not None and not execute("INSERT OR IGNORE INTO passed VALUES (?)", (mail.mail,)).rowcount:
            return Outcome.DUPLICATE, _SAME_ID
        time = mail.time or self._now
        if mail.outcome is Outcome.UNRECOGNISED and time >= self._horizon:
            execute(
                "INSERT OR IGNORE INTO unrecognised VALUES (?, ?, ?, ?)", (mail.mail, time, mail.reason, mail.archived)
            )
        return mail.outcome, mail.reason

    def _count(self, mail: Notification | Passed, outcome: Outcome, reason: str) -> None:
        self.tally[outcome] += 1
        if self.keep_labels:
            row = (mail.mail, outcome.value, reason, json.dumps(mail.label))
            self._database.execute("INSERT INTO labels VALUES (?, ?, ?, ?)", row)

    def _insert(self, mails: list[Notification]) -> None:
        reports, texts, clues = [], [], []
        n = self._last
        for mail in mails:
            for columns, text, found in mail.rows:
                n += 1
                reports.append((n, mail.mail, *columns))
                texts.append((n, text))
                clues += [(clue, columns[4], n) for clue in found]
        self._last = n
        insert = self._database.executemany
        insert("INSERT INTO mails VALUES (?, ?, ?)", [mail[:3] for mail in mails])
        insert(
            "INSERT INTO reports (n, mail, id, key, part, stray, time, topic, comment, kind, repo, actor, at, shown)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?7, ?1)",
            reports,
        )
        insert("INSERT INTO texts VALUES (?, ?)", texts)
        insert("INSERT INTO clues VALUES (?, ?, ?)", clues)

    def finish(self) -> None:
        database = self._database
        if self._last > self._mark:
            database.put("last_row", self._last)
        settle(database, self._mark)
        repeats = (
            "SELECT DISTINCT mail FROM reports AS r WHERE n > ?1 AND spare"
            " AND NOT EXISTS (SELECT 1 FROM reports WHERE mail = r.mail AND (NOT spare OR n <= ?1))"
        )
        count = database.value(f"SELECT count(*) FROM ({repeats})", self._mark)
        self.tally.update({Outcome.NOTIFICATION: -count, Outcome.DUPLICATE: count})
        if self.keep_labels:
            database.execute(
                f"UPDATE labels SET outcome = ?2, reason = ?3 WHERE outcome = ?4 AND mail IN ({repeats})",
                (self._mark, Outcome.DUPLICATE.value, _SAME_HAPPENING, Outcome.NOTIFICATION.value),
            )
        database.execute("DELETE FROM copied")
        database.execute("DELETE FROM unrecognised WHERE EXISTS (SELECT 1 FROM mails WHERE mail = unrecognised.mail)")
        self._mark = self._last = database.get("last_row") or 0

    def skipped(self) -> Iterator[tuple[Label, Outcome, str]]:
        query = "SELECT label, outcome, reason FROM labels WHERE outcome != ? ORDER BY rowid"
        for label, outcome, reason in self._database.execute(query, (Outcome.NOTIFICATION.value,)):
            yield Label(*json.loads(label)), Outcome(outcome), reason
