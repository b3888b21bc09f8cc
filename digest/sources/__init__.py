"""Files, folders, IMAP and Pony Mail: each yields raw mail and resume points."""
