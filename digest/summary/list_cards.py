"""What the cards of Jira tickets and list threads share. Their mail names people by name, not by login."""

from collections.abc import Callable, Sequence
from datetime import tzinfo
from typing import NamedTuple

from msgspec.structs import replace

from digest.model.events import Event
from digest.model.facts import Facts
from digest.model.standing import Standing
from digest.summary.cards import make_card
from digest.summary.model import Entry, EntryKind, Item
from digest.summary.names import Names


class Setting(NamedTuple):
    """What all cards of one digest are made in."""

    facts: Facts
    names: Names
    zone: tzinfo


# Takes the item as it stood at the period's end, and its events of the period in their order.
CardMaker = Callable[[Standing, Sequence[Event], Setting], Item]


def make_entry(kind: EntryKind, event: Event, setting: Setting) -> Entry:
    options = setting.names.options
    is_folded = kind == "comment" and options.bots != "show" and options.is_by_bot(event)
    return Entry(
        kind=kind,
        time=event.time,
        actor=event.actor,
        url=event.url,
        body=event.body,
        folded="bot" if is_folded else None,
        late=event.id in setting.facts.late,
        person=setting.names.of_writer(event.actor) if event.actor and not options.is_by_bot(event) else None,
    )


def make_list_card(standing: Standing, timeline: list[Entry], setting: Setting) -> Item:
    card = make_card(
        standing,
        timeline,
        0,
        (),
        has_run=False,
        has_ended=False,
        is_late=any(entry.late for entry in timeline),
        names=setting.names,
        zone=setting.zone,
    )
    return replace(
        card,
        section="threads" if standing.item_type == "thread" else "tickets",
        author=standing.author.actor if standing.author else None,
        closed_by=standing.ending.act.actor if standing.ending else None,
    )
