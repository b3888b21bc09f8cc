"""A period in one sentence. Each item is counted once, under its section; failing CI is said besides."""

from collections import Counter
from collections.abc import Sequence

from digest.summary.cards import is_failing, is_talk
from digest.summary.model import FAILING, Branch, Item, Notice, Workflow
from digest.wording import count


def write_headline(
    items: Sequence[Item],
    workflows: Sequence[Workflow],
    releases: Sequence[Notice],
    branches: Sequence[Branch],
    *,
    has_events: bool,
) -> str:
    sections = Counter(item.section for item in items)
    failing = sum(flow.state in FAILING for flow in workflows)
    failing_items = sum(map(is_failing, items))
    discussions = sum(item.section == "new_issues" and item.item_type == "discussion" for item in items)
    main = [
        (failing, f"{count(failing, 'workflow')} failing"),
        (failing_items, f"{count(failing_items, 'pull request')} failing"),
        (len(releases), count(len(releases), "release")),
        (sections["merged"], f"{sections['merged']} merged"),
        (sections["new"], count(sections["new"], "new pull request")),
        (sections["new_issues"] - discussions, count(sections["new_issues"] - discussions, "new issue")),
        (discussions, count(discussions, "new discussion")),
        (sections["closed"], f"{sections['closed']} closed"),
    ]
    parts = [text for number, text in main if number]
    if discussed := [item for item in items if item.section == "active" and any(map(is_talk, item.timeline))]:
        parts.append(f"{len(discussed)} discussed" if parts else _describe_talk(discussed))
    if len(parts) < 2:
        pushes = sum(branch.pushes for branch in branches)
        fixed = sum(flow.state == "fixed" for flow in workflows)
        minor = [
            (fixed, f"{count(fixed, 'workflow')} fixed"),
            (pushes, count(pushes, "push")),
            (sections["dependencies"], count(sections["dependencies"], "dependency update")),
        ]
        parts += [text for number, text in minor if number]
    if parts or not has_events:
        return ", ".join(parts) or "Nothing happened"
    return "Only bots were active" if items and len(items) == sections["bots"] else "Minor activity"


def _describe_talk(items: Sequence[Item]) -> str:
    kinds = {item.item_type for item in items}
    noun = "pull request" if kinds == {"pr"} else "issue" if kinds == {"issue"} else "thread"
    return f"{count(len(items), noun)} discussed"
