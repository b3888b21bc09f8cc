"""A digest as headings and indented lines, which the terminal and Markdown then dress."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from digest.render import phrases
from digest.render.excerpt import Span, excerpt
from digest.render.layout import Room, View, lay_out, lay_out_card
from digest.summary.model import Branch, Digest, Entry, Item, Notice, Person, Subject, Workflow


@dataclass(frozen=True, slots=True)
class Line:
    """A `row` starts something and has its `url`; `detail` and `nested` lines hang under it."""

    role: Literal["title", "text", "heading", "row", "detail", "nested"]
    spans: Sequence[Span]
    badge: str = ""
    url: str | None = None


def _quiet(spans: Sequence[Span]) -> list[Span]:
    return [span._replace(style=span.style or "quiet") for span in spans]


def _row(badge: str, title: str, url: str | None, aside: str = "", *, is_late: bool = False) -> Line:
    aside = " ".join(filter(None, (aside, "(late)" if is_late else "")))
    return Line("row", [Span(title, url, "strong"), *([Span(f" {aside}", style="quiet")] if aside else [])], badge, url)


class Outline:
    def __init__(self, digest: Digest, room: Room, *, show_bots: bool) -> None:
        self._digest = digest
        self._room = room
        self._page = lay_out(digest, show_bots=show_bots)

    def lines(self, by: View) -> Iterator[Line]:
        digest, page = self._digest, self._page
        yield Line("title", [Span(f"{digest.project}: {phrases.period_of(digest)}")])
        yield Line("text", [Span(f"{digest.headline}.")])
        yield from (Line("text", [Span(f"Note: {note}")]) for note in digest.notes)
        if digest.viewer:
            yield from self._needs()
        yield from self._section("Failing", [[*self._workflow(flow)] for flow in page.failing])
        yield from self._by_person() if by == "person" else self._by_item()
        yield from self._section("Other workflow runs", [[*self._workflow(flow)] for flow in page.other_runs])

    def _section(self, heading: str, rows: Sequence[Sequence[Line]], aside: str = "") -> Iterator[Line]:
        if rows:
            yield Line("heading", [Span(heading), Span(f" ({aside or len(rows)})", style="quiet")])
            shown, left_out = self._room.fit(rows)
            yield from (line for row in shown for line in row)
            if left_out:
                yield Line("row", [Span(f"{left_out:,} more left out", style="quiet")])

    def _subject(self, badge: str, subject: Subject, *, is_late: bool = False) -> Line:
        aside = phrases.reference(subject, self._digest)
        return _row(badge, phrases.title_of(subject), subject.url, aside, is_late=is_late)

    def _said(self, lead: Sequence[Span], body: str | None, length: int | None = None) -> list[Line]:
        words = excerpt(body, length or self._room.line_characters) if self._room.entries else ()
        spans = [*lead, *([Span(": ")] if lead and words else []), *words]
        return [Line("detail", spans)] if spans else []

    def _needs(self) -> Iterator[Line]:
        if not self._digest.needs_you:
            yield Line("heading", [Span("Needs you")])
            yield Line("row", [Span(f"Nothing here waits for {self._digest.viewer}.")])
        rows = [
            [self._subject(phrases.need_badge(need), need), *self._said([Span(phrases.need_deed(need))], need.body)]
            for need in self._digest.needs_you
        ]
        yield from self._section("Needs you", rows)

    def _by_item(self) -> Iterator[Line]:
        digest, page = self._digest, self._page
        yield from self._section("Releases", [self._notice("Release", notice) for notice in digest.releases])
        for _, heading, items in page.sections:
            yield from self._section(heading, [[*self._card(item)] for item in items])
        yield from self._section("Comments on commits", [self._notice("Commit", c) for c in digest.commit_comments])
        yield from self._section("Pushes", [[*self._branch(branch, with_pushers=True)] for branch in page.branches])
        if page.bumps or page.bump_branches or page.bot_items:
            yield Line("heading", [Span("Bots")])
        if page.bumps or page.bump_branches:
            yield self._numbers(phrases.bumps_of(page.bumps, page.bump_branches), page.bumps)
        if page.bot_items:
            yield self._numbers(phrases.bots_of(page.bot_items), page.bot_items)
            for item in self._room.fit([item for item in page.bot_items if item.checks])[0]:
                yield Line("detail", [Span(phrases.reference(item, digest), item.url), Span(f" Dr. CI: {item.checks}")])

    def _numbers(self, text: str, items: Sequence[Item]) -> Line:
        shown, left_out = self._room.fit(items)
        links = [span for item in shown for span in (Span(" "), Span(phrases.reference(item, self._digest), item.url))]
        return Line(
            "row", [Span(text + (":" if links else "")), *links, Span(f" and {left_out} more" if left_out else "")]
        )

    def _card(self, item: Item) -> Iterator[Line]:
        card = lay_out_card(item, self._room)
        yield self._subject(phrases.badge_of(item), item, is_late=item.late)
        if facts := phrases.facts_of(item, self._digest):
            yield Line("detail", _quiet(facts))
        if item.checks:
            yield Line("detail", [Span(f"Dr. CI: {item.checks}")])
        for flow in item.workflows[: self._room.rows]:
            name = Span(f"{phrases.run_badge(flow)}: {flow.name or 'workflow'}", flow.url)
            yield Line("detail", [name, Span(f". {flow.explanation}" if flow.explanation else "")])
        length = self._room.characters if card.is_busy else self._room.line_characters
        for thread in card.threads:
            if thread.path:
                yield Line("detail", [Span(phrases.short_path(thread.path), style="code")])
            for entry in thread.entries:
                for line in self._said(self._lead(entry, length), entry.body, length):
                    yield replace(line, role="nested") if thread.path else line
        if card.left_out and self._room.entries:
            yield Line("detail", [Span(f"{card.left_out} more", item.url, "quiet")])

    def _lead(self, entry: Entry, length: int) -> list[Span]:
        if entry.kind == "opened" and entry.new:
            return []
        deed = phrases.deed_of(entry) or ("" if excerpt(entry.body, length) else "commented")
        deed += " (late)" if entry.late else ""
        return [Span(entry.actor or "Someone", entry.url, "strong"), Span(f" {deed.strip()}" if deed else "")]

    def _workflow(self, flow: Workflow) -> Iterator[Line]:
        yield _row(phrases.run_badge(flow), phrases.run_title(flow), flow.url, is_late=flow.late)
        if facts := phrases.run_facts(flow, self._digest):
            yield Line("detail", _quiet(facts))
        if flow.explanation:
            yield Line("detail", [Span(flow.explanation)])

    def _notice(self, badge: str, notice: Notice) -> list[Line]:
        row = _row(
            badge, notice.title or badge, notice.url, phrases.where(notice.repo, self._digest), is_late=notice.late
        )
        return [row, *self._said([Span(notice.actor, style="strong")] if notice.actor else [], notice.body)]

    def _branch(self, branch: Branch, *, with_pushers: bool) -> Iterator[Line]:
        facts = "".join(span.text for span in phrases.branch_facts(branch, self._digest, with_pushers=with_pushers))
        yield _row(phrases.branch_badge(branch), branch.name or "A branch", branch.url, facts, is_late=branch.late)
        if branch.kind == "branch" and self._room.commits:
            if len(branch.commits) > self._room.commits:
                yield Line(
                    "detail", [Span(f"{len(branch.commits) - self._room.commits:,} earlier", branch.url, "quiet")]
                )
            for commit in branch.commits[-self._room.commits :]:
                yield Line("detail", [Span(commit.sha[:7], commit.url, "code"), Span(f" {commit.title or ''}")])

    def _by_person(self) -> Iterator[Line]:
        people, left_out = self._room.fit(self._page.people)
        for person in people:
            name = person.login + (f", also {', '.join(person.aliases)}" if person.aliases else "")
            yield from self._section(name, self._rows_of(person), phrases.tally_of(person))
        if left_out:
            yield Line("heading", [Span(f"{left_out:,} more people left out")])
        rows = [[_row("Bot", bot.login, None, phrases.tally_of(bot))] for bot in self._page.bots]
        yield from self._section("Bots", rows)

    def _rows_of(self, person: Person) -> list[list[Line]]:
        rows = [self._notice("Release", release) for release in person.releases]
        for work in person.work:
            row = self._subject(phrases.badge_of(work), work, is_late=work.late)
            rows.append([row, *self._said([Span(phrases.work_facts(work), style="quiet")], work.body)])
        rows += [self._notice("Commit", comment) for comment in person.commit_comments]
        return rows + [[*self._branch(branch, with_pushers=False)] for branch in person.branches]
