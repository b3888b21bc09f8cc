"""A connection to a store."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

# Later than any event.
FOREVER = 2**40
# Called with how many things are done so far.
OnProgress = Callable[[int], None]


def no_progress(done: int) -> None:
    """For work that nobody watches."""


class Database:
    def __init__(self, connection: sqlite3.Connection, *, is_temporary: bool) -> None:
        self.execute = connection.execute
        self.executemany = connection.executemany
        self.create_function = connection.create_function
        self.is_temporary = is_temporary
        self._connection = connection

    def value(self, query: str, *parameters: object) -> Any:
        row = self.execute(query, parameters).fetchone()
        return row[0] if row else None

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self.execute(query, parameters)]

    def get(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def put(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))

    def shrink_cache(self, megabytes: int = 2) -> None:
        """After filling a store, to make room for what is read from it."""
        self.execute(f"PRAGMA cache_size = {-1000 * megabytes}")  # negative, it counts kilobytes
        self.execute("PRAGMA shrink_memory")

    def run_script(self, script: str) -> None:
        """Unlike `executescript`, this stays inside the open transaction."""
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.execute(statement)
                statement = ""
        self.execute(statement)

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """All or nothing. Inside another transaction, the outer one decides."""
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            if keep:
                self.execute("COMMIT")
        finally:
            if self._connection.in_transaction:
                self.execute("ROLLBACK")


def to_seconds(moment: datetime) -> int:
    return int(moment.timestamp())


def to_time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
