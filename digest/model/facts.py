"""What the store hands to a summary."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from msgspec import Struct, field

from digest.model.events import CiRun, Event, Push
from digest.model.refs import ItemRef
from digest.model.standing import Standing
from digest.model.votes.polls import Poll

# A failing workflow is reported on later days too, until nothing has been heard of it for this long.
LONGEST_SILENCE = timedelta(days=14)


class Pairing(NamedTuple):
    """In lower case. A `pusher` is an Apache id that pushed a pull request's commit just as the login merged it.

    An `author` is the name on the commits that landed the login's pull request.
    """

    kind: Literal["pusher", "author"]
    name: str
    login: str


class Waiting(NamedTuple):
    """A pull request that has not ended. `is_first`: the input has no earlier one by its author."""

    standing: Standing
    is_first: bool


class Story(NamedTuple):
    """A pull request's tickets; or a ticket's pull requests, and the pushes with commits that name it."""

    items: list[Standing]
    pushes: list[Push]


class QueueFacts(Struct, kw_only=True):
    """`first_event` is how far back the input can see."""

    waiting: list[Waiting]
    first_event: datetime | None
    end: datetime
    repos: list[str]
    is_complete: bool = False


class Background(Struct, frozen=True, kw_only=True, eq=False):
    """What holds for the whole input, whatever the period. It grows with the input, so a site reads it only once.

    Compared by identity, which makes it a cheap key for what is worked out from it.
    """

    pairings: tuple[Pairing, ...] = ()
    # All that the input has of the chosen repositories.
    repos: tuple[str, ...] = ()
    # Likewise the projects of lists with other mail than GitHub's.
    list_projects: tuple[str, ...] = ()
    first_event: datetime | None = None


class Facts(Struct, kw_only=True):
    """A period's events, with what it takes to understand them."""

    events: list[Event]
    end: datetime
    # The ids of the events that arrived too late for their own period.
    late: frozenset[str] = frozenset()
    # Of each item that the events are about or that waits for the viewer, as of `end`.
    standings: dict[ItemRef, Standing] = field(default_factory=dict)
    # Of the same workflows and of those still failing, back to their last success.
    earlier_runs: list[CiRun] = field(default_factory=list)
    # The pull request that a run belongs to, by the run's id.
    owners: dict[str, ItemRef] = field(default_factory=dict)
    # By a failed run's id, when Apache last mailed that its workflow works again, on whatever branch.
    recoveries: dict[str, datetime] = field(default_factory=dict)
    # Edits and deletions of the events' comments, from any time.
    versions: list[Event] = field(default_factory=list)
    stories: dict[ItemRef, Story] = field(default_factory=dict)
    # The tickets that the period's commits name.
    pushed_tickets: list[Standing] = field(default_factory=list)
    background: Background = field(default_factory=Background)
    # The words of each request that waits for the viewer, by the id of its event.
    requests: dict[str, str | None] = field(default_factory=dict)
    # The mail that started each thread, where that was before the period.
    first_posts: dict[ItemRef, Event] = field(default_factory=dict)
    # The few open pull requests that have waited longest.
    waiting: list[Waiting] = field(default_factory=list)
    # The votes that ran at some time in the period.
    polls: list[Poll] = field(default_factory=list)
    # How many of the period's mails are in no event here, by their sender.
    left_out: dict[str, int] = field(default_factory=dict)
