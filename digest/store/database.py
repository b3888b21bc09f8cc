"""Opening a store: creating, checking and migrating it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from digest.errors import DigestError, UsageError, describe_os_error
from digest.store import schema

_BUSY_SECONDS = 60
_CACHE = "PRAGMA cache_size = -40000"  # in kilobytes
# What SQLite says when the disk or the file is at fault, as opposed to our SQL.
_OUTSIDE_FAULTS = ("FULL", "IOERR", "CORRUPT", "NOTADB", "CANTOPEN", "READONLY", "BUSY", "LOCKED", "NOMEM", "PERM")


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

    def get(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def put(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))

    def run_script(self, script: str) -> None:
        """Unlike `executescript`, this stays inside the open transaction."""
        for statement in script.split(";\n"):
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


@contextmanager
def open_temporary() -> Iterator[Database]:
    """SQLite unlinks the file at once, so nothing is left however the process ends."""
    with _connect("", "the temporary store (set TMPDIR to move it)") as connection:
        connection.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;")
        connection.execute(_CACHE)  # after the page size, by which it is counted
        database = Database(connection, is_temporary=True)
        database.run_script(schema.TABLES)
        database.execute("BEGIN")  # and never a commit, which would write the whole cache out
        yield database


def check_store(path: Path, *, create: bool = False) -> None:
    """Refuse a file that is foreign or too new. A new one is empty, and private to its user."""
    try:
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        with path.open("rb") as file:
            header = file.read(100)
    except FileNotFoundError:
        raise UsageError(f"there is no store at {path} yet; `digest run` makes it") from None
    except OSError as error:
        raise DigestError(f"the store {path} cannot be opened: {describe_os_error(error)}") from None
    # Judged from the bytes: merely opening a foreign database may write to it.
    if header and not (header.startswith(b"SQLite format 3\0") and header[68:72] == schema.APPLICATION_ID.to_bytes(4)):
        raise UsageError(f"{path} is not a gitbox-digest store and was left as it is; set `store` to another file")
    _refuse_newer(path, int.from_bytes(header[60:64]))
    if not header and create:
        path.chmod(0o600)


@contextmanager
def open_store(path: Path) -> Iterator[Database]:
    check_store(path)
    with _connect(path, f"the store {path}") as connection:
        connection.execute(_CACHE)
        database = Database(connection, is_temporary=False)
        if database.value("PRAGMA user_version") != len(schema.MIGRATIONS):
            _migrate(database, path)
        yield database


def _refuse_newer(path: Path, version: int) -> None:
    if version > len(schema.MIGRATIONS):
        raise UsageError(f"{path} was written by a newer gitbox-digest (format {version}); upgrade to use it")


def _migrate(database: Database, path: Path) -> None:
    with database.transaction():
        version = database.value("PRAGMA user_version")
        _refuse_newer(path, version)
        for script in schema.MIGRATIONS[version:]:
            database.run_script(script)
        database.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")


@contextmanager
def _connect(path: Path | str, name: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if not code.startswith(_OUTSIDE_FAULTS):
            raise
        is_damaged = code.startswith(("CORRUPT", "NOTADB"))
        advice = "restore it from a backup" if is_damaged else "check free space and permissions, then run again"
        raise DigestError(f"{name} failed: {error}; {advice}") from None
