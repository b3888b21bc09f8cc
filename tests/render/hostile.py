"""Invented mail that tries to be more than text, in every field that people control."""

from tests.support import gitbox, github, mail, push, run

TRICKS = (
    "<script>window.hacked=1</script> <img src=https://evil.example/a.png onerror='window.hacked=1'>"
    ' <svg/onload=window.hacked=1> "><b onclick=window.hacked=1>x {{ 1234 * 2 }} \x1b[2J\x1b]0;title\x07 \x9b2J'
    " List<String>"
)
BLOCKS = (
    "[a](javascript:window.hacked=1) <a href='JaVaScRiPt:1'>b</a> [c](//evil.example/x) [d](../../secret)\n\n"
    "![beacon](https://evil.example/b.png)\n\n<style>body{display:none}</style>\n\n"
    "<iframe src=https://evil.example></iframe>\n\n<form action=https://evil.example><input name=x></form>\n\n"
    "<meta http-equiv=refresh content='0;url=https://evil.example'>\n\n<details open ontoggle=window.hacked=1>\n\n"
    f"</div></li></ul></main> {'wide' * 200}"
)
CODE_COMMENT = (
    "ida commented on code in PR #1:\nURL: https://github.com/apache/gizmo/pull/1#discussion_r9\n\n"
    f"##########\n{TRICKS}:\n##########\n@@ -1 +1 @@\n+{TRICKS}\n\nReview Comment:\n   {TRICKS}\n"
)
MAILS = [
    gitbox("2 09:00", "ida", "opened a new", 1, TRICKS, title=TRICKS),
    gitbox("2 09:01", "jo", "commented on", 1, f"@me {BLOCKS}", anchor=1, title=TRICKS),
    mail("2 09:02", "GitBox <git@apache.org>", f"Re: [PR] {TRICKS} [gizmo]", CODE_COMMENT),
    push("2 09:03", "ida", TRICKS, branch='"><img/src=x/onerror=window.hacked=1>'),
    run("2 09:04", "failed", 1, workflow=TRICKS, branch="<script>window.hacked=1</script>"),
    github("2 09:05", "../../<b>", "pull/2/c1", TRICKS).replace(b"From: Someone", b'From: "../../<script>x"'),
    gitbox("2 09:06", "eve", "merged", 3).replace(b"https://github.com/", b"https://github.com.evil.example/"),
    gitbox("2 09:07", "eve", "merged", 4).replace(b"https://github.com/", b"javascript:1//github.com/"),
]
