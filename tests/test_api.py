import dataclasses
from datetime import UTC

import pytest

import digest
from tests.support import SAMPLES, at, gitbox


def test_parse_gives_typed_frozen_events():
    [event] = digest.parse(gitbox("2 09:00", "ida", "commented on", 7, "Hello", anchor=5))
    assert type(event) is digest.Comment
    assert (event.time, event.time.tzinfo, event.number, event.body) == (at("2 09:00"), UTC, 7, "Hello")
    with pytest.raises(dataclasses.FrozenInstanceError):
        event.body = ""


@pytest.mark.parametrize("raw", [b"", b"\xff\xfe\x00", b"From: ida@example.org\nSubject: Hi\n\nHello\n"])
def test_parse_gives_nothing_for_other_bytes(raw):
    assert digest.parse(raw) == []


def test_read_events_gives_each_happening_once_oldest_first():
    events = list(digest.read_events(SAMPLES, str(SAMPLES / "lantern-dev.mbox")))
    assert len(events) == len({event.id for event in events}) == len(list(digest.read_events(SAMPLES))) > 50
    assert events == sorted(events, key=lambda event: event.time)


def test_read_events_refuses_a_missing_path_at_once(tmp_path):
    with pytest.raises(digest.DigestError, match="does not exist"):
        digest.read_events(tmp_path / "missing")


def test_read_events_warns_of_what_it_cannot_read(tmp_path):
    (tmp_path / "x.mbox").write_bytes(b"%PDF-1.7")
    with pytest.warns(UserWarning, match="PDF"):
        assert list(digest.read_events(tmp_path / "x.mbox")) == []
