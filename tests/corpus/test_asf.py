"""Real Apache mail gives the answers that were counted for it independently."""

from collections import Counter

import pytest

from tests.support import json_lines

MAVEN = [f"maven-dev-2017-11.{ending}" for ending in ("mbox", "second-archiver.mbox.gz", "third-archiver.mbox.gz")]


@pytest.fixture
def events(cli, corpus):
    def read(*names):
        done = cli("events", *(corpus / "asf" / name for name in names))
        assert "0 unrecognised, 0 unreadable" in done.stderr
        return json_lines(done.stdout)

    return read


def kinds(events):
    return Counter(event["kind"] for event in events)


def items(events):
    return {(event["repo"], event["number"]) for event in events if event["number"]}


def test_maven(events, cli, corpus):
    found = events(MAVEN[0])
    assert kinds(found) == {"opened": 33, "closed": 12, "comment": 52, "review_comment": 24}
    assert len(items(found)) == 40
    assert cli("events", corpus / "asf" / MAVEN[0]).stderr.startswith("320 mails: 121 notifications, 3 duplicates")


@pytest.mark.parametrize("names", [MAVEN[1:2], MAVEN[2:], MAVEN, MAVEN[::-1]])
def test_archivers_give_the_same_ids_alone_or_together(events, names):
    assert sorted(e["id"] for e in events(*names)) == sorted(e["id"] for e in events(MAVEN[0]))


def test_ant(events):
    expected = {"opened": 2, "merged": 3, "closed": 1, "comment": 4, "review_comment": 5}
    assert kinds(events("ant-dev-2021-03.mbox")) == expected


def test_git_wip_pushes(events):
    found = events("ponymail-commits-2016-06.mbox")
    assert kinds(found) == {"push": 53}
    assert sum(len(push["commits"]) for push in found) == 78


def test_hadoop(events):
    found = events("hadoop-2022-2026.mbox")
    assert kinds(found) == {"opened": 47, "merged": 22, "closed": 52, "comment": 515, "review_comment": 359}
    assert len(items(found)) == 81
    assert [event["bot"] for event in found if event["actor"] == "hadoop-yetus"] == [True] * 316


def test_mxnet(events):
    found = events("mxnet-2020-01-23.mbox")
    counts = kinds(found)
    assert [counts[k] for k in ("merged", "closed", "comment", "comment_deleted", "push")] == [8, 4, 36, 1, 10]
    assert Counter(e["item_type"] for e in found if e["kind"] == "opened") == {"pr": 3, "issue": 9}
    assert len(items(found)) == 42


def test_pushes_agree_with_git_field_by_field(events, corpus):
    expected = json_lines((corpus / "asf" / "datasketches-pushes.expected.jsonl").read_text())
    found = events("datasketches-pushes.mbox")
    assert len(found) == len(expected) == 120

    def agrees(ours, gits):
        """Mail gives some commits only by their first seven digits."""
        return ours == gits or bool(ours and gits and len(ours) >= 7 and gits.startswith(ours))

    for push, truth in zip(found, expected, strict=True):
        assert [push[name] for name in ("actor", "ref", "change", "before")] == [
            truth[name] for name in ("actor", "ref", "change", "before")
        ]
        assert agrees(push["after"], truth["after"])
        assert len(push["commits"]) == len(truth["commits"])
        assert all(map(agrees, (commit["sha"] for commit in push["commits"]), truth["commits"]))
    # One mail holds both a commit and its merge, and has the new tip in short form only.
    assert sum(push["after"] != truth["after"] for push, truth in zip(found, expected, strict=True)) == 1
