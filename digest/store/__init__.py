"""SQLite: what each mail reported, the events that this comes to, resume points and what was sent."""
