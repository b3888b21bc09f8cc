"""A vote as a digest holds it. As in `model.py`, every name that is not marked `Private` is a promise."""

from datetime import date, datetime

from msgspec import Struct

from digest.model.refs import ItemRef
from digest.model.votes.ballots import Says
from digest.model.votes.polls import VoteState
from digest.model.votes.results import Tally
from digest.summary.private import Private


class Remark(Struct, frozen=True, kw_only=True):
    """One mail in a vote."""

    name: str | None
    message_id: str | None
    url: str | None
    body: Private[str | None]


class Ballot(Remark, frozen=True, kw_only=True):
    """`says` is only what the voter claims. `reason` is their words from a -1 on."""

    vote: int
    says: Says | None
    reason: Private[str | None]


class Count(Struct, frozen=True):
    plus: int
    zero: int
    minus: int


class Vote(Struct, frozen=True, kw_only=True):
    """`message_id`, `caller` and `opened` are None where the input lacks the call.

    `count` is ours, from the ballots. `stated` is the tally in the `result`, the mail that ended the vote.
    """

    subject: str
    message_id: str | None
    url: str | None
    caller: str | None
    state: VoteState
    opened: datetime | None
    ended: datetime | None
    ballots: tuple[Ballot, ...]
    count: Count
    stated: Tally | None
    result: Remark | None
    # The subject without its tags.
    title: Private[str]
    threads: Private[tuple[ItemRef, ...]]
    # How long it has been open, or was.
    hours: Private[int | None]
    last_heard: Private[date]
    successor: Private[str | None]
    # What else was said in the period.
    remarks: Private[tuple[Remark, ...]]
    late: Private[bool]
