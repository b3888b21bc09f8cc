"""The store's format. A change to it is a new entry in MIGRATIONS, never an edit of a released one."""

APPLICATION_ID = int.from_bytes(b"GbDg")

# Times are Unix seconds. Integer keys are the hashes of `keys.py`.
TABLES = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Each differing copy of each notification.
CREATE TABLE mails (mail INTEGER, content INTEGER, time INTEGER NOT NULL, PRIMARY KEY (mail, content)) WITHOUT ROWID;

-- What one mail says of one happening. The first row of a happening to arrive stands for its event.
CREATE TABLE reports (
    n INTEGER PRIMARY KEY,      -- in order of arrival, never used again
    mail INTEGER NOT NULL,
    id TEXT NOT NULL,
    key INTEGER NOT NULL,
    part INTEGER NOT NULL,
    stray INTEGER,              -- a part whose push has not been found: its parent mail, or 0
    time INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    comment INTEGER NOT NULL,
    kind TEXT NOT NULL,
    repo TEXT,
    actor TEXT,
    at INTEGER,                 -- the event's time; NULL if another row stands for the event
    shown INTEGER,              -- the event in `texts`: n, or -n if it is merged from several reports
    shown_id TEXT,              -- the event's id, where that is not this row's
    lead INTEGER,               -- the row that stands for the event, where that is another
    reissued INTEGER,           -- its place in the order of arrival, if it came to stand for an event later
    spare INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE texts (n INTEGER PRIMARY KEY, json BLOB NOT NULL);
CREATE TABLE clues (clue INTEGER NOT NULL, time INTEGER NOT NULL, n INTEGER NOT NULL);
CREATE TABLE pairings (pusher TEXT, merger TEXT, PRIMARY KEY (pusher, merger)) WITHOUT ROWID;
CREATE TABLE unrecognised (mail INTEGER PRIMARY KEY, time INTEGER NOT NULL, reason TEXT NOT NULL, data BLOB NOT NULL);
CREATE TABLE asked_runs (run INTEGER, time INTEGER, PRIMARY KEY (run, time)) WITHOUT ROWID;

CREATE TABLE sources (name TEXT PRIMARY KEY, succeeded INTEGER, error TEXT);
CREATE TABLE resume_points (source TEXT, part TEXT, value TEXT NOT NULL, PRIMARY KEY (source, part)) WITHOUT ROWID;

CREATE TABLE digests (name TEXT PRIMARY KEY, began INTEGER NOT NULL, until INTEGER NOT NULL, mark INTEGER NOT NULL);
CREATE TABLE editions (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    until INTEGER NOT NULL,
    message_id TEXT NOT NULL,
    subject TEXT NOT NULL,
    message BLOB                -- NULL once nobody waits for it
);
CREATE TABLE deliveries (
    edition INTEGER, recipient TEXT, state TEXT NOT NULL, time INTEGER, detail TEXT, PRIMARY KEY (edition, recipient)
) WITHOUT ROWID;

-- Events that changed or went since the site was refreshed, and what its lists are made from.
CREATE TABLE changes (at INTEGER NOT NULL, topic INTEGER NOT NULL);
CREATE TABLE listings (list TEXT, day TEXT, json BLOB NOT NULL, PRIMARY KEY (list, day));
"""

# A temporary store builds these after it is filled, which is several times quicker.
INDEXES = """
CREATE INDEX IF NOT EXISTS reports_mail ON reports (mail);
CREATE INDEX IF NOT EXISTS reports_key ON reports (key);
CREATE INDEX IF NOT EXISTS reports_at ON reports (at);
CREATE INDEX IF NOT EXISTS reports_topic ON reports (topic, comment, at);
CREATE INDEX IF NOT EXISTS reports_stray ON reports (time) WHERE stray IS NOT NULL;
CREATE INDEX IF NOT EXISTS reports_moved ON reports (time) WHERE at != time;
CREATE INDEX IF NOT EXISTS reports_reissued ON reports (reissued) WHERE reissued IS NOT NULL;
CREATE INDEX IF NOT EXISTS clues_clue ON clues (clue, time, n);
CREATE INDEX IF NOT EXISTS listings_day ON listings (day);
CREATE INDEX IF NOT EXISTS unrecognised_time ON unrecognised (time);
"""

# Entry N takes a store from format N to N + 1.
MIGRATIONS: list[str] = [TABLES + INDEXES]
