"""Ask GitHub which pull requests are open, and for the reviews of those that have changed.

Each page is stored as it comes, so a run that is cut short loses nothing.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from msgspec import json
from msgspec.structs import replace

from digest.app.enrich.records import read_pull, read_review
from digest.app.enrich.shortfall import Shortfall
from digest.errors import DigestError
from digest.model.answers import Answer, ListedReview, carry_over
from digest.model.links import REPO
from digest.sources.github_api import MISREADINGS, PAGE_SIZE, GitHubApi, NotFoundError
from digest.store.answers import Answers, KeptPage
from digest.store.database import Database
from digest.wording import count

_Record = TypeVar("_Record", Answer, ListedReview)
_MOST_PAGES = 100


def find_due(database: Database, repos: Sequence[str], now: datetime) -> list[str]:
    return Answers(database).find_due([repo for repo in repos if re.fullmatch(REPO, repo)], now)


def ask_about_pulls(database: Database, api: GitHubApi, repos: Sequence[str], now: datetime) -> Iterator[Shortfall]:
    answers = Answers(database)
    due = find_due(database, repos, now)
    for done, repo in enumerate(due):
        try:
            _ask_for_list(api, answers, repo, now)
            _ask_for_reviews(api, answers, repo)
        except NotFoundError:
            answers.note_asked(repo, now, is_hidden=True)
            fault = NotFoundError("it is gone, or needs a token that may read its pull requests")
            yield Shortfall(f"The state of pull requests in {repo}", fault)
        except (DigestError, *MISREADINGS) as error:
            others = len(due) - done - 1
            what = f"The state of some pull requests in {repo}" + (f" and {count(others, 'other')}" if others else "")
            answers.note_asked(repo, now)  # so that it cannot keep the others from their turn
            yield Shortfall(
                what, error if isinstance(error, DigestError) else DigestError("its answer was not understood")
            )
            return
        else:
            answers.note_asked(repo, now)


def _ask_for_list(api: GitHubApi, answers: Answers, repo: str, now: datetime) -> None:
    listed: set[int] = set()
    url = api.first_page(f"/repos/{repo}/pulls", state="open")
    for page in _read_pages(api, answers, url, None, partial(read_pull, repo), list[Answer]):
        answers.keep(carry_over(answers.get(repo, pull.number), pull) for pull in page)
        listed.update(pull.number for pull in page)
    answers.note_unlisted(repo, listed, now)  # only a complete list gets here


def _ask_for_reviews(api: GitHubApi, answers: Answers, repo: str) -> None:
    for answer in answers.lacking_reviews(repo):
        url = api.first_page(f"/repos/{repo}/pulls/{answer.number}/reviews")
        try:
            pages = _read_pages(api, answers, url, answer, read_review, list[ListedReview])
            answer = replace(answer, reviews=tuple(review for page in pages for review in page))
        except NotFoundError:  # deleted since it was listed
            if not api.has_token:  # or only hidden
                continue
        answers.keep([replace(answer, reviews_as_of=answer.updated)])


def _read_pages(
    api: GitHubApi,
    answers: Answers,
    url: str,
    about: Answer | None,
    read: Callable[[Any], _Record | None],
    page_type: type[list[_Record]],
) -> Iterator[list[_Record]]:
    """A page that has not changed comes from the store."""
    for _ in range(_MOST_PAGES):
        page = answers.read_page(url)
        reply = api.request(url, page.etag if page else None)
        if page is None or reply.body is not None:
            records = json.decode(reply.body or b"", type=list[Any])
            # A full last page can gain a successor without changing, so it is always asked for anew.
            etag = reply.etag if reply.following or len(records) < PAGE_SIZE else None
            page = KeptPage(etag, reply.following, json.encode(list(filter(None, map(read, records)))))
            answers.keep_page(url, about, page)
        yield json.decode(page.json, type=page_type)
        if not (following := reply.following or page.following):
            return
        url = following
    raise DigestError(f"its list has more than {_MOST_PAGES} pages")
