"""Today's indexes. They hold nothing of their own, so they stand apart from the migrations.

A lasting store gets them when it is migrated. A temporary one gets them once it is filled, which is quicker,
and only those that its command needs.
"""

FOR_EVENTS = """
CREATE INDEX IF NOT EXISTS reports_mail ON reports (mail);
CREATE INDEX IF NOT EXISTS reports_happening ON reports (happening);
CREATE INDEX IF NOT EXISTS reports_event_time ON reports (event_time);
CREATE INDEX IF NOT EXISTS reports_topic ON reports (topic, event_time);
CREATE INDEX IF NOT EXISTS reports_comment ON reports (comment) WHERE comment != 0;
CREATE INDEX IF NOT EXISTS reports_orphans ON reports (time) WHERE parent_mail IS NOT NULL;
CREATE INDEX IF NOT EXISTS reports_jira_copies ON reports (topic) WHERE id GLOB '*-jira';
CREATE INDEX IF NOT EXISTS posts_id ON posts (id, time, happening, subject_key);
CREATE INDEX IF NOT EXISTS posts_parent ON posts (parent);
CREATE INDEX IF NOT EXISTS posts_root ON posts (root, time, id, happening, subject_key);
CREATE INDEX IF NOT EXISTS posts_subject ON posts (subject_key, time, id, happening);
CREATE INDEX IF NOT EXISTS posts_follows ON posts (follows);
CREATE INDEX IF NOT EXISTS unrecognised_time ON unrecognised (time);
CREATE INDEX IF NOT EXISTS left_out_time ON left_out (time);
"""

FOR_ITEMS = """
CREATE INDEX IF NOT EXISTS reports_moved ON reports (time) WHERE event_time != time;
CREATE INDEX IF NOT EXISTS reports_reissued ON reports (reissued) WHERE reissued IS NOT NULL;
CREATE INDEX IF NOT EXISTS standings_topic ON standings (topic, since);
CREATE INDEX IF NOT EXISTS standings_waiting ON standings (until) WHERE turn_since IS NOT NULL;
CREATE INDEX IF NOT EXISTS standings_alive ON standings (last_heard, since, until, turn_since)
    WHERE last_heard IS NOT NULL;
CREATE INDEX IF NOT EXISTS standings_open ON standings (until, since) WHERE state = 'open';
CREATE INDEX IF NOT EXISTS event_keys_key ON event_keys (link_key, time);
CREATE INDEX IF NOT EXISTS event_keys_n ON event_keys (n);
CREATE INDEX IF NOT EXISTS item_keys_key ON item_keys (link_key, last);
CREATE INDEX IF NOT EXISTS item_keys_topic ON item_keys (topic);
CREATE INDEX IF NOT EXISTS reports_runs ON reports (event_time) WHERE kind = 'ci_run';
CREATE INDEX IF NOT EXISTS namesakes_key ON namesakes (link_key, time);
CREATE INDEX IF NOT EXISTS namesakes_topic ON namesakes (topic);
CREATE INDEX IF NOT EXISTS key_mentions_ticket ON key_mentions (ticket);
CREATE INDEX IF NOT EXISTS key_mentions_topic ON key_mentions (topic);
CREATE INDEX IF NOT EXISTS key_mentions_n ON key_mentions (n);
CREATE INDEX IF NOT EXISTS asks_login ON asks (login, until);
CREATE INDEX IF NOT EXISTS asks_topic ON asks (topic);
CREATE INDEX IF NOT EXISTS answers_time ON answers (time);
CREATE INDEX IF NOT EXISTS answers_lacking ON answers (repo) WHERE lacks_reviews;
CREATE INDEX IF NOT EXISTS api_pages_topic ON api_pages (topic);
CREATE INDEX IF NOT EXISTS ties_topic ON ties (topic);
CREATE INDEX IF NOT EXISTS ties_n ON ties (n);
CREATE INDEX IF NOT EXISTS ties_event ON ties (event_id);
CREATE INDEX IF NOT EXISTS vote_posts_time ON vote_posts (time);
CREATE INDEX IF NOT EXISTS vote_posts_topic ON vote_posts (topic);
CREATE INDEX IF NOT EXISTS listings_day ON listings (day);
"""
