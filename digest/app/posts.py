"""A configured digest's edition for chat."""

from digest.app.editions import Editor
from digest.config.model import Config, DigestConfig
from digest.delivery.chat import ChatChannel, pack_post
from digest.delivery.compose import Composed
from digest.errors import DigestError
from digest.render import paths
from digest.render.chat import lay_out_news, make_post
from digest.render.document import Document
from digest.render.report import lay_out_report


def find_chats(digest: DigestConfig) -> dict[str, ChatChannel]:
    return {name: ChatChannel(chat.read_url) for name, chat in digest.chats.items()}


def compose_post(editor: Editor) -> Composed | None:
    """None if the period holds nothing that the digest shows."""
    if editor.digest.is_report:
        return _compose(lay_out_report(editor.report), editor.config, "index.html")
    summary = editor.summarise_all(editor.digest.viewer)
    day = summary.first_day if summary.first_day == summary.last_day else None
    page = paths.day_page(day, "pr") if day else "index.html"
    return _compose(lay_out_news(summary), editor.config, page) if summary.events else None


def _compose(document: Document, config: Config, page: str) -> Composed:
    """A post has no Message-ID; its subject is for the ledger and `--dry-run`."""
    url = f"{config.site.url.rstrip('/')}/{page}" if config.site and config.site.url else None
    subject = f"{document.project}, {document.title}: {document.headline.removesuffix('.')}"
    return Composed("", subject, pack_post(make_post(document, url)))


def send_post(digest: DigestConfig, post: Composed) -> tuple[list[str], list[str]]:
    """At once, outside the record. What was sent, and what went wrong."""
    sent, troubles = [], []
    for name, channel in find_chats(digest).items():
        try:
            channel.send(name, post.message)
            sent.append(f"Sent to {name}: {post.subject}")
        except DigestError as error:
            troubles.append(f"{digest.name} to {name} was not sent: {error}")
    return sent, troubles
