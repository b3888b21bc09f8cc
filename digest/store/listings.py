"""What the site remembers between refreshes, so that it need not read the whole store again."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import orjson

from digest.store.database import Database, to_time

# A branch's pushes and runs go on for years, and a change to one does not reach that far.
_MOST_LATER = 200


class Listings:
    """Named lists with one JSON value a day. Unless `lasting`, they are gone when the store is closed."""

    def __init__(self, database: Database, *, lasting: bool) -> None:
        self._database = database
        self._table = "listings" if lasting else "temp.scratch_listings"
        if not lasting:
            database.run_script(
                "PRAGMA temp.journal_mode = OFF;\n"
                "CREATE TEMP TABLE scratch_listings (list TEXT, day TEXT, json BLOB, PRIMARY KEY (list, day));\n"
                "CREATE INDEX temp.scratch_day ON scratch_listings (day)"
            )

    def put(self, name: str, day: str, value: object) -> None:
        self._database.execute(
            f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?, ?)", (name, day, orjson.dumps(value))
        )

    def get(self, name: str, day: str) -> Any:
        return orjson.loads(
            self._database.value(f"SELECT json FROM {self._table} WHERE list = ? AND day = ?", name, day) or "null"
        )

    def latest(self, name: str, most: int = -1) -> list[tuple[str, Any]]:
        query = f"SELECT day, json FROM {self._table} WHERE list = ? ORDER BY day DESC LIMIT ?"
        return [(day, orjson.loads(text)) for day, text in self._database.execute(query, (name, most))]

    def drop(self, name: str, day: str) -> None:
        self._database.execute(f"DELETE FROM {self._table} WHERE list = ? AND day = ?", (name, day))

    def drop_day(self, day: str) -> list[str]:
        """Returns the lists that had it."""
        names = [name for (name,) in self._database.execute(f"SELECT list FROM {self._table} WHERE day = ?", (day,))]
        self._database.execute(f"DELETE FROM {self._table} WHERE day = ?", (day,))
        return names

    def clear(self) -> None:
        self._database.execute(f"DELETE FROM {self._table}")


def find_changes(database: Database, mark: int) -> Iterator[tuple[int, list[datetime]]]:
    """Each topic touched after row `mark`, with the times at which its pages may now read differently.

    That is from the change on; a deletion reaches back to the topic's start.
    """
    changed = database.execute(
        "SELECT topic, group_concat(time), min(CASE kind WHEN 'comment_deleted' THEN 0 ELSE time END) FROM"
        " (SELECT topic, time, kind FROM reports NOT INDEXED WHERE n > ? UNION ALL SELECT topic, at, '' FROM changes)"
        " GROUP BY topic",
        (mark,),
    ).fetchall()
    for topic, times, start in changed:
        # Two ranges, since "comment != 0" would walk all of a branch's pushes in the index.
        later = database.execute(
            "SELECT at FROM reports WHERE topic = ?1 AND comment > 0 AND +at >= ?2 UNION ALL"
            " SELECT at FROM reports WHERE topic = ?1 AND comment < 0 AND +at >= ?2 UNION ALL SELECT at FROM"
            " (SELECT at FROM reports WHERE topic = ?1 AND comment = 0 AND at >= ?2 ORDER BY at LIMIT ?3)",
            (topic, start, _MOST_LATER),
        )
        yield topic, [to_time(time) for time in {*map(int, times.split(",")), *(at for (at,) in later)}]


def forget_changes(database: Database) -> None:
    database.execute("DELETE FROM changes WHERE 1")
