"""A dry run's mails and posts, saved as files."""

from pathlib import Path

from digest.delivery.chat import preview_post
from digest.delivery.compose import address_to
from digest.errors import DigestError, describe_os_error
from digest.render.paths import slug


def save_preview(folder: Path, digest: str, edition: str, recipient: str, message: bytes, *, is_mail: bool) -> None:
    if is_mail:
        name, data = f"{slug(recipient.replace('@', '-at-'))}.eml", address_to(message, recipient)
    else:
        name, data = f"{slug(recipient.replace(' ', '-'))}.md", preview_post(message).encode()
    path = folder / f"{slug(digest)}-{edition}-{name}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise DigestError(f"cannot save {path}: {describe_os_error(error)}") from None
