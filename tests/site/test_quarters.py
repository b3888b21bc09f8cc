"""Quarter pages, as the cron job keeps them."""

import json

from tests.support import gitbox, push


def test_refreshed_quarters_equal_new_ones_whatever_arrives_late(cron):
    def pages(name):
        return {path.name: path.read_text() for path in (cron.folder / name / "quarters").iterdir()}

    cron.configure(more="[site]\nout = 'site'")
    arrivals = [
        [push("2025-09-03T09:00", "jo", "Tidy up"), gitbox("2025-12-30T09:00", "kim", "opened a new", 2)],
        [gitbox("2 09:00", "ida", "opened a new", 3)],
        # The commit's author turns out to be ida.
        [gitbox("3 09:00", "jo", "merged", 3), push("3 09:00", "jo", "Change 3 (#3)")],
        # So ida was not new, and the backlog was larger all along.
        [gitbox("2025-05-01T09:00", "ida", "opened a new", 1)],
    ]
    for day, mails in enumerate(arrivals, 10):
        cron.receive(*mails)
        cron.run(f"{day} 07:00")
        cron.cli("build", "in.mbox", "--out", "fresh")
        assert pages("site") == pages("fresh")
    assert sorted(pages("site")) == ["2025-Q2.html", "2025-Q3.html", "2025-Q4.html", "2026-Q1.html"]
    assert "Ida Example" not in pages("site")["2025-Q3.html"]


def test_a_pruned_period_says_so_and_regulars_do_not_become_new(cron):
    cron.configure(top="keep_days = 30")
    cron.receive(gitbox("2025-09-03T09:00", "ida", "opened a new", 1), gitbox("9 09:00", "ida", "opened a new", 2))
    cron.run("10 07:00")
    cron.run("11 07:00")
    report = json.loads(cron.cli("report", "--config", "digest.toml", "--period", "2026-Q1", "--format", "json").stdout)
    assert "no longer kept" in report["notes"][0]
    assert (report["previous"], report["new_contributors"], report["open_at_end"]) == (None, [], 2)


def test_the_page_follows_keep_days_when_no_event_goes(cron):
    cron.configure(top="keep_days = 20", more="[site]\nout = 'site'")
    cron.receive(gitbox("20 09:00", "jo", "merged", 1))
    for now, day in (("25 07:00", 5), ("26 07:00", 6)):
        cron.run(now)
        assert f"Events before {day} Mar 2026" in (cron.folder / "site/quarters/2026-Q1.html").read_text("utf-8")
