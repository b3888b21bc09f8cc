"""The pages in a real Chromium, from file://."""

import shutil
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest

from tests.render.hostile import MAILS
from tests.support import SAMPLES, mbox, need

QUIET = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
BROKEN_ANCHORS = (
    "[...document.querySelectorAll('a[href^=\"#\"]')].filter(a => !document.getElementById(a.hash.slice(1)))"
)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "install Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_page(browser):
    pages = []

    def open_it(path, **settings):
        pages.append(browser.new_page(**settings))
        pages[-1].goto(path.as_uri())
        return pages[-1]

    yield open_it
    for page in pages:
        page.close()


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "digest", "build", SAMPLES, "--out", out, "--for", "mirabel"], check=True)
    return out


def crawl(page, folder):
    """Follow every link within the site, and check each page on the way."""
    faults = []
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("pageerror", faults.append)
    waiting, seen = [page.url], {page.url}
    while waiting:
        page.goto(waiting.pop())
        state = page.evaluate(f"[{OVERFLOW}, {BROKEN_ANCHORS}.length, window.hacked]")
        assert state == [0, 0, None], page.url
        links = {link.partition("#")[0] for link in page.evaluate("[...document.links].map(a => a.href)")}
        new = {link for link in links - seen if link.startswith("file:") and not link.endswith("feed.xml")}
        waiting += new
        seen |= new
    assert faults == []
    assert {unquote(urlsplit(url).path) for url in seen} == {str(path) for path in folder.rglob("*.html")}


PHONE = {"viewport": {"width": 375, "height": 700}}


def test_every_sample_page_is_reached_and_fits_a_phone(open_page, site):
    crawl(open_page(site / "index.html", **PHONE), site)


@pytest.mark.parametrize(
    "arguments",
    [["mxnet-2020-01-23.mbox"], ["hadoop-2022-2026.mbox", "--since", "2023-02-14", "--until", "2023-03-08"]],
)
def test_real_mail_too(open_page, cli, corpus, tmp_path, arguments):
    cli("build", corpus / "asf" / arguments[0], *arguments[1:], "--out", "site")
    crawl(open_page(tmp_path / "site" / "index.html", **PHONE), tmp_path / "site")
    cli("read", corpus / "asf" / arguments[0], *arguments[1:], "--format", "html", "--out", "mail.html")
    assert open_page(tmp_path / "mail.html", **PHONE).evaluate(OVERFLOW) == 0


def test_hostile_mail_runs_nothing_and_loads_nothing(open_page, cli, tmp_path):
    (tmp_path / "in.mbox").write_bytes(mbox(*MAILS))
    cli("build", "in.mbox", "--out", "site", "--for", "me")
    # Without the page's own policy, which would hide a fault of the cleaning.
    crawl(open_page(tmp_path / "site" / "index.html", bypass_csp=True, **PHONE), tmp_path / "site")


def test_clicking_through_with_scripts_off(open_page, site):
    page = open_page(site / "index.html", java_script_enabled=False)
    assert not page.locator("#filter").is_visible()
    page.locator(".month a", has_text="15").click()
    page.locator("a[rel=next]").click()
    assert page.locator("h1").inner_text() == "Wednesday, 16 December 2026"
    page.get_by_role("link", name="By person").click()
    page.locator("h2 a", has_text="tvesely").click()
    page.get_by_role("link", name="#1471").first.click()
    assert page.locator("h1").inner_text() == "Memory-map segment files by default"
    assert "input.unmap();" in page.locator(".diff").first.inner_text()


def test_skip_link_and_filter_by_keyboard(open_page, site):
    page = open_page(site / "days" / "2026-12-16.html")
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "Skip to content"
    assert page.locator(":focus").bounding_box()["y"] >= 0
    page.keyboard.type("/finnish")
    assert page.locator(".row:visible .title").all_inner_texts() == ["Add a Finnish compound-word token filter"]
    page.keyboard.type(" zebra")
    assert page.locator("#no-match").is_visible()


CONTRASTS = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const luminance = (layers) => {
    for (const colour of layers) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(v => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  return [...document.querySelectorAll("main *")]
    .filter(e => [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim()))
    .map(e => {
      const below = [];
      for (let p = e; p; p = p.parentElement) below.unshift(getComputedStyle(p).backgroundColor);
      const [paper, ink] = [luminance(below), luminance([...below, getComputedStyle(e).color])];
      return [Math.max(paper / ink, ink / paper), paper > ink, e.outerHTML.slice(0, 80)];
    });
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", ["index.html", "days/2026-12-16.html", "items/apache/lantern/1471.html"])
def test_all_text_is_readable_in_both_schemes(open_page, site, name, scheme):
    texts = open_page(site / name, color_scheme=scheme).evaluate(CONTRASTS)
    assert texts[0][1] == (scheme == "light")
    assert [text for text in texts if text[0] < 4.5] == []
