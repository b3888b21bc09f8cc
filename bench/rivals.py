"""What we are timed against: python -m bench.rivals FUNCTION FILE"""

import mailbox
import sys
from email.header import decode_header, make_header


def mailbox_loop(path: str) -> int:
    """Only decodes each mail's main headers and text."""
    done = 0
    for message in mailbox.mbox(path):
        for name in ("From", "Subject", "Date", "Message-ID"):
            str(make_header(decode_header(message.get(name, ""))))
        for part in message.walk():
            if part.get_content_type() == "text/plain":
                part.get_payload(decode=True).decode(part.get_content_charset() or "utf-8", "replace")
        done += 1
    return done


def perceval(path: str) -> int:
    """As its own command reads an mbox, short of printing it."""
    from perceval.backends.core.mbox import MBox

    return sum(1 for _ in MBox("bench", path).fetch())


def perceval_parser(path: str) -> int:
    """Without the checks, dates and ids that `fetch` adds."""
    from perceval.backends.core.mbox import MBox

    return sum(1 for _ in MBox.parse_mbox(path))


if __name__ == "__main__":
    print(globals()[sys.argv[1]](sys.argv[2]))
