"""What `digest init` writes."""

STARTER = """\
# gitbox-digest. Relative paths start at this file. Try it with: digest run --dry-run
store = "digest.db"
timezone = "UTC"                      # a day ends at midnight here, like "Europe/Berlin"
# keep_days = 730                     # forget older events

[[source]]                            # as many as you like
location = "mail.mbox"                # or a folder, "commits@maven.apache.org", "imaps://me@host/GitHub"

[smtp]
host = "smtp.example.org"             # or, in place of a server: command = ["/usr/sbin/sendmail", "-oi"]
port = 587
security = "starttls"                 # or "tls"
from = "Digest <digest@example.org>"
user = "digest"
password_env = "DIGEST_SMTP_PASSWORD" # or: password_command = ["pass", "show", "smtp"]

[[digest]]                            # as many as you like
name = "daily"
to = ["you@example.org"]
by = "pr"                             # or "person"
every = "day"                         # or "week"
# repos = ["apache/maven*"]
# for = "your-github-login"           # starts with "Needs you"

# [site]                              # refreshed by each run
# out = "site"
# url = "https://example.org/digests/"
"""
