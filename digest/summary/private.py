"""Which fields of a summary are promised to users, and which only our own layout reads."""

from functools import cache
from typing import Annotated, TypeVar

from msgspec import Struct
from msgspec.structs import fields

T = TypeVar("T")
_MARK = "private"
Private = Annotated[T, _MARK]


@cache
def name_public_fields(kind: type[Struct]) -> list[str]:
    return [field.name for field in fields(kind) if _MARK not in getattr(field.type, "__metadata__", ())]
