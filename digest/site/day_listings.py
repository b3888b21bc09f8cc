"""What a day leaves in the listings: for the index, the feed, its quarter and its people."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from digest.render import paths, phrases, threads
from digest.render.person import ActiveDay, is_review
from digest.render.votes import badge_of, thread_of
from digest.site import listed
from digest.site.listed import DayContents, Deeds, FeedLine, ListedDay
from digest.site.pages import topic_of
from digest.store.listings import Packed
from digest.summary.day_figures import DayFigures
from digest.summary.model import Digest, Item, Thread
from digest.summary.threads import is_news

_FEED_LINES = 40


def list_day(digest: Digest, contents: DayContents, figures: DayFigures) -> Iterator[Packed[Any]]:
    day = figures.day
    yield listed.DAYS.pack(day, ListedDay(day, digest.headline, digest.events))
    yield listed.CONTENTS.pack(day, contents)
    yield listed.FIGURES.pack(day, figures)
    for author in {commit.author for commit in figures.commits if commit.author}:
        yield listed.commit_days_of(author).pack(day, day)
    people_on = defaultdict(list)
    for person in digest.people:
        page = paths.person_page(person.login)
        work = {topic_of(one): one for one in person.work}
        deeds = Deeds(
            [day],
            opened=[topic for topic, one in work.items() if "opened" in one.did],
            reviewed=[topic for topic, one in work.items() if is_review(one)],
            had_merged=[topic for topic, one in work.items() if "had merged" in one.did],
        )
        yield listed.days_of(page).pack(day, ActiveDay(day, person))
        yield listed.items_of(page).pack(day, list(work))
        yield listed.deeds_of(page).pack(day, deeds)
        for topic in work:
            people_on[topic].append(page)
    for topic, people in people_on.items():
        yield listed.people_on(topic).pack(day, people)


def describe_contents(digest: Digest) -> DayContents:
    failing = [flow for flow in digest.workflows if flow.is_red]
    news = [thread for thread in digest.threads if is_news(thread)]
    votes = list(map(thread_of, digest.votes))
    tickets = [ticket.item for ticket in digest.tickets]
    lines = [
        *(FeedLine(badge_of(one), one.title, page=paths.item_page(thread_of(one))) for one in digest.votes),
        *(FeedLine("Failing", phrases.run_title(flow), phrases.where(flow.repo, digest)) for flow in failing),
        *map(_feed_thread, news),
        *(FeedLine("Release", one.title or "", phrases.where(one.repo, digest)) for one in digest.releases),
        *(_feed_item(item, digest) for item in digest.items[:_FEED_LINES]),
        *(_feed_thread(thread) for thread in digest.threads if not is_news(thread)),
        *(_feed_item(item, digest) for item in tickets[:_FEED_LINES]),
    ][:_FEED_LINES]
    others = len(votes) + len(failing) + len(digest.releases)
    return DayContents(
        items=list(dict.fromkeys(map(topic_of, (*digest.items, *digest.list_items, *votes)))),
        people=[paths.person_page(person.login) for person in digest.people],
        failing=failing,
        feed_lines=lines,
        left_out_of_feed=others + len(digest.items) + len(digest.threads) + len(tickets) - len(lines),
    )


def _feed_item(item: Item, digest: Digest) -> FeedLine:
    return FeedLine(
        phrases.badge_of(item), phrases.title_of(item), phrases.reference(item, digest), paths.item_page(item)
    )


def _feed_thread(thread: Thread) -> FeedLine:
    return FeedLine(threads.badge_of(thread), threads.name_thread(thread), page=paths.item_page(thread.card))
