"""What a card says of the rest of its story: a ticket's pull requests and commits, and a pull request's tickets."""

from msgspec.structs import replace

from digest.model.facts import Story
from digest.model.standing import Standing
from digest.model.tickets import find_named_tickets
from digest.summary.model import Item, Landed, Related
from digest.summary.timeline import link_commit


def add_story(item: Item, story: Story | None) -> Item:
    if story is None:
        return item
    # A commit that landed one of the pull requests is told by that one's "merged".
    told = {commit.sha[:7] for pull in story.items if pull.landing for commit in pull.landing.commits}
    commits: dict[str, Landed] = {}
    for push in story.pushes:
        for commit in push.commits:
            if commit.sha[:7] not in told and item.ref in find_named_tickets(commit.title):
                commits.setdefault(commit.sha[:7], link_commit(commit, push.repo))
    return replace(item, related=tuple(map(relate, story.items)), commits=(*item.commits, *commits.values()))


def relate(standing: Standing) -> Related:
    return Related(
        repo=standing.repo,
        number=standing.ref.number,
        item_type=standing.item_type,
        title=standing.title,
        url=standing.url,
        ref=standing.ref,
        state=standing.state,
        close_reason=standing.ending.reason if standing.ending else None,
    )
