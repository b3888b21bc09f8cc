"""A Digest as HTML, text, Markdown, JSON and Atom."""
