"""Who a mail is from. The formats go by the body; this keeps people's look-alikes and private mail out."""

import re

from digest.parsers.notice import Notice
from digest.parsers.outcomes import Outcome, Skipped

OWN_ID_PREFIX = "<gitbox-digest."
_GITBOX = re.compile(r"\bgit(?:@| at )(?:git\.)?apache\.org|\bGitBox\b|\(via GitHub\)")
_GIT_HOSTS = re.compile(r"@git[\w.-]{0,100}\.apache\.org>")
_APACHE = re.compile(r"(?:@| at )[\w.-]{0,40}apache\.org| via ")
_REPLY = re.compile(r"(?:\[[^\]]{1,40}\] ?){0,2}(?:re|aw|fwd?|wg|sv) ?:", re.IGNORECASE)
_GITHUB_THREAD = re.compile(r"<[^/@]+/[^/@]+/.*@github\.com>")
_GITHUB_PRIVATE = re.compile(
    r"<[^/@]+/[^/@]+/(?:security|advisor|repository-advisor|dependabot|alert|vulnerab|secret|code-scanning)|GHSA-",
    re.IGNORECASE,
)
_PERSON = Skipped(Outcome.OTHER, "not a notification")


def is_gitbox(notice: Notice) -> bool:
    return bool("@gitbox.apache.org" in notice.message_id or _GITBOX.search(notice.sender))


def is_git_hook(notice: Notice) -> bool:
    """Push mail comes from the pusher's own address, as their replies to it do."""
    return bool(_GIT_HOSTS.search(notice.message_id) or notice.mail.headers.raw(b"x-git-repo"))


def may_be_push(notice: Notice) -> bool:
    return is_git_hook(notice) or bool(_APACHE.search(notice.sender) and not _REPLY.match(notice.subject))


def find_reason_to_pass_over(notice: Notice) -> Skipped | None:
    """Decided from the headers, so that nothing of such a mail is decoded."""
    if notice.is_from_github:
        headers = notice.mail.headers
        is_alert = headers.raw(b"x-github-severity") or headers.raw(b"x-github-reason").startswith("security")
        if is_alert or _GITHUB_PRIVATE.match(notice.message_id) or not _GITHUB_THREAD.fullmatch(notice.message_id):
            return Skipped(Outcome.OTHER, "GitHub account or security mail", is_private=True)
        return None
    if notice.message_id.startswith(OWN_ID_PREFIX) or notice.mail.headers.raw(b"x-gitbox-digest"):
        return Skipped(Outcome.OTHER, "one of our own digests")
    if is_gitbox(notice):
        return None
    if "jira@" in notice.sender.lower() or "(jira)" in notice.sender.lower():
        return Skipped(Outcome.OTHER, "Jira mail")
    return None if may_be_push(notice) else _PERSON


def explain_no_format(notice: Notice) -> Skipped:
    if notice.is_from_github or is_gitbox(notice) or is_git_hook(notice):
        return Skipped(Outcome.UNRECOGNISED, "it comes from a notification service, in no known format")
    return Skipped(Outcome.OTHER, "Subversion mail") if notice.subject.startswith("svn commit") else _PERSON
