"""Events as JSON: the form that `digest events` prints and that the store keeps."""

import json
from dataclasses import fields
from datetime import datetime
from operator import attrgetter
from typing import Any

from digest.events import (
    CiRun,
    Closed,
    Comment,
    Commit,
    Event,
    Job,
    Opened,
    Push,
    Release,
    Request,
    Review,
    ReviewComment,
)

_TYPES: dict[str, type[Event]] = {
    **dict.fromkeys(("opened", "reopened"), Opened),
    **dict.fromkeys(("closed", "merged"), Closed),
    **dict.fromkeys(("comment", "comment_edited", "comment_deleted"), Comment),
    **dict.fromkeys(("review_requested", "assigned"), Request),
    "review_comment": ReviewComment,
    "review": Review,
    "push": Push,
    "ci_run": CiRun,
    "release": Release,
}
_NAMES = {kind: [field.name for field in fields(kind)] for kind in (*_TYPES.values(), Commit, Job)}
_GETTERS = {kind: attrgetter(*names) for kind, names in _NAMES.items()}


def format_time(moment: datetime) -> str:
    return moment.isoformat()[:19] + "Z"


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return format_time(value)
    return dict(zip(_NAMES[type(value)], _GETTERS[type(value)](value), strict=True))


# ASCII only, so that no control character reaches a terminal.
_encode = json.JSONEncoder(default=_plain, check_circular=False).encode


def encode_event(event: Event) -> str:
    return _encode(_plain(event))


def decode_event(text: str) -> Event:
    values = json.loads(text)
    values["time"] = datetime.fromisoformat(values["time"])
    if "commits" in values:
        values["commits"] = tuple(Commit(**commit) for commit in values["commits"])
    elif "jobs" in values:
        values["jobs"] = tuple(Job(**job) for job in values["jobs"])
        values["notes"] = tuple(values["notes"])
    elif "logins" in values:
        values["logins"] = tuple(values["logins"])
    return _TYPES[values["kind"]](**values)
