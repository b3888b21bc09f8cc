"""What the site remembers between refreshes, so that it need not read the whole store again."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct, json

from digest.store.database import Database

T = TypeVar("T")


class Packed(Struct, Generic[T], frozen=True):
    """A value as it is stored. Workers pack and unpack their own, since bytes travel far quicker than objects."""

    listing: str
    key: str
    data: bytes


class Listing(NamedTuple, Generic[T]):
    """A named list with values of one type, each under a key. Most have days as keys."""

    name: str
    type: type[T]

    def pack(self, key: object, value: T) -> Packed[T]:
        return Packed(self.name, str(key), json.encode(value))

    def unpack(self, packed: Packed[T]) -> T:
        return json.decode(packed.data, type=self.type)


class Listings:
    """Unless `lasting`, they are gone when the store is closed."""

    def __init__(self, database: Database, *, lasting: bool) -> None:
        self._database = database
        self._table = "listings" if lasting else "temp.scratch_listings"
        if not lasting:
            database.run_script(
                "PRAGMA temp.journal_mode = OFF;\n"
                "PRAGMA temp.cache_size = -10000;\n"  # in kilobytes; most are read back, so keep them at hand
                "CREATE TEMP TABLE scratch_listings (list TEXT, day TEXT, json BLOB, PRIMARY KEY (list, day));\n"
                "CREATE INDEX temp.scratch_day ON scratch_listings (day)"
            )

    def put(self, listing: Listing[T], key: object, value: T) -> bool:
        """Returns whether that changed anything."""
        return self.put_packed([listing.pack(key, value)])

    def put_packed(self, values: Iterable[Packed[Any]]) -> bool:
        """Returns whether that changed anything."""
        query = (
            f"INSERT INTO {self._table} VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET json = excluded.json WHERE json != excluded.json"
        )
        return self._database.executemany(query, [(one.listing, one.key, one.data) for one in values]).rowcount > 0

    def get(self, listing: Listing[T], key: object) -> T | None:
        packed = self.get_packed(listing, key)
        return listing.unpack(packed) if packed else None

    def get_packed(self, listing: Listing[T], key: object) -> Packed[T] | None:
        data = self._database.value(
            f"SELECT json FROM {self._table} WHERE list = ? AND day = ?", listing.name, str(key)
        )
        return Packed(listing.name, str(key), data) if data else None

    def latest(self, listing: Listing[T], most: int = -1) -> list[T]:
        """By key, the highest first."""
        return list(map(listing.unpack, self.latest_packed(listing, most)))

    def latest_packed(self, listing: Listing[T], most: int = -1) -> list[Packed[T]]:
        query = f"SELECT list, day, json FROM {self._table} WHERE list = ? ORDER BY day DESC LIMIT ?"
        return [Packed(*row) for row in self._database.execute(query, (listing.name, most))]

    def between(self, listing: Listing[T], first: object, last: object) -> list[T]:
        """By key, the lowest first. Both ends are included."""
        query = f"SELECT json FROM {self._table} WHERE list = ? AND day BETWEEN ? AND ? ORDER BY day"
        texts = self._database.column(query, listing.name, str(first), str(last))
        return [json.decode(text, type=listing.type) for text in texts]

    def drop(self, listing: Listing[T], key: object) -> None:
        self._database.execute(f"DELETE FROM {self._table} WHERE list = ? AND day = ?", (listing.name, str(key)))

    def drop_everywhere(self, key: object) -> None:
        self._database.execute(f"DELETE FROM {self._table} WHERE day = ?", (str(key),))

    def clear(self) -> None:
        self._database.execute(f"DELETE FROM {self._table}")
