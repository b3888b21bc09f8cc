"""A digest as one document: HTML fit for mail clients, or JSON."""

import json
import re
from dataclasses import fields
from datetime import date, datetime
from typing import Any

from digest.render.layout import Room, View, lay_out
from digest.render.templates import Templates
from digest.store.codec import format_time
from digest.summary.model import Digest


def render_json(digest: Digest) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, date):
            return format_time(value) if isinstance(value, datetime) else value.isoformat()
        return {field.name: getattr(value, field.name) for field in fields(value)}

    return json.dumps(digest, default=plain, indent=2) + "\n"


def render_html(
    digest: Digest,
    by: View,
    templates: Templates,
    room: Room,
    *,
    show_bots: bool,
    site_url: str | None = None,
    unsubscribe: str | None = None,
) -> str:
    import css_inline

    page = lay_out(digest, show_bots=show_bots)
    html = templates.render(
        "mail.html", digest=digest, page=page, by=by, room=room, site=None, site_url=site_url, unsubscribe=unsubscribe
    )
    html = css_inline.inline(html, keep_at_rules=True, load_remote_stylesheets=False)
    # Each byte counts against a mail client's limit. Only tags are touched: in text, "<" is escaped.
    return re.sub(r"<[a-z][^<>]*>", _shrink_tag, html) + "\n"


def _shrink_tag(tag: re.Match[str]) -> str:
    return re.sub(r' style="([^"]*?);?"', lambda style: f' style="{style[1].replace(": ", ":")}"', tag[0])
