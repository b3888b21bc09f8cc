"""Forgetting old events without ever sending them again."""

from datetime import datetime

from digest.store.database import Database, to_seconds


def prune(database: Database, before: datetime, sent_mark: int) -> None:
    """Rows after `sent_mark` stay, since a digest still waits for them. Mail from before is refused from now on."""
    # Never past the newest event, or one run with a wrong clock would shut out the mail to come.
    after_newest = database.value("SELECT max(at) + 1 FROM reports") or 0
    horizon = max(min(to_seconds(before), after_newest), database.get("pruned_before") or 0)
    database.put("pruned_before", horizon)
    database.execute("CREATE TEMP TABLE doomed (n INTEGER PRIMARY KEY)")
    database.execute(
        "INSERT INTO doomed SELECT n FROM reports WHERE at < ?1 AND time < ?1 AND +coalesce(reissued, n) <= ?2",
        (horizon, sent_mark),
    )
    database.execute(
        "INSERT OR IGNORE INTO doomed SELECT copy.n FROM doomed CROSS JOIN reports ON reports.n = doomed.n"
        " CROSS JOIN reports AS copy ON copy.key = reports.key AND copy.lead = reports.n"
    )
    if database.value("SELECT 1 FROM doomed"):
        database.run_script(
            "INSERT INTO changes SELECT at, topic FROM reports WHERE n IN doomed AND at IS NOT NULL;\n"
            "DELETE FROM texts WHERE n IN (SELECT n FROM doomed UNION ALL SELECT -n FROM doomed);\n"
            "DELETE FROM clues WHERE n IN doomed;\n"
        )
        # A repeat from after the horizon keeps its row in `mails`, or it would pass for new when read again.
        database.execute(
            "DELETE FROM mails WHERE mail IN (SELECT mail FROM reports WHERE n IN doomed) AND time < ?", (horizon,)
        )
        database.execute("DELETE FROM reports WHERE n IN doomed")
    database.execute("DROP TABLE doomed")
    database.execute("DELETE FROM unrecognised WHERE time < ?", (horizon,))
    database.execute("DELETE FROM asked_runs WHERE time < ?", (horizon,))
