"""The page, in headless Chromium."""

import shutil
from dataclasses import replace

import pytest
from made_up import made_up_authors
from playwright.sync_api import sync_playwright

from byline.report import render, summarise

MARKUP = """</script><script>window.ran=1</script><img src=x onerror="window.ran=1"><!--{{7*7}}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a summary offline, and fails the test on any script error or request."""
    context, faults = browser.new_context(offline=True), []

    def opened(summary, width=1100, **options):
        (path := tmp_path / "report.html").write_text(render(summary, **options), "utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert not faults


@pytest.fixture(scope="module")
def summary(small_model):
    return summarise(small_model, made_up_authors(60, seed=9))


def with_evidence(summary, name, text):
    """The summary with one flagged author, who has this name and this post."""
    [(row, evidence), *_] = summary["roster"]["evidence"].items()
    rows = [[name, name, *summary["roster"]["rows"][int(row)][2:]]]
    evidence = evidence | {
        "posts": [[[text, 1.0, text.split()[:1]]], []],
        "votes": [[text, 0.9, "gru", False]],
    }
    return summary | {"roster": summary["roster"] | {"rows": rows, "evidence": {"0": evidence}}}


def names(page):
    return page.locator("#roster tbody td:first-child > :first-child").all_inner_texts()


def test_the_table_sorts_searches_pages_and_opens_evidence(show, summary):
    page = show(summary)
    assert page.locator("#roster .open").count() == len(names(page)) == 25  # the likeliest bots come first
    page.get_by_role("button", name="Author").click()
    assert names(page)[:3] == ["en9-0", "en9-1", "en9-10"]
    page.get_by_role("button", name="Next").click()
    assert page.inner_text("#shown") == "26 to 50 of 60"
    page.fill("#search", "EN9-5")
    assert len(names(page)) == 11
    page.check("#flagged")
    assert names(page) == ["en9-50", "en9-52", "en9-54", "en9-56", "en9-58"]
    page.get_by_role("button", name="en9-52").click()
    assert page.locator("dialog .post").first.inner_text() in made_up_authors(60, seed=9)[52].texts
    assert page.locator("dialog mark").count() > 0
    page.keyboard.press("Escape")
    assert not page.locator("dialog").is_visible()


def test_markup_stays_text(show, summary):
    marked = {"languages": {MARKUP: 1}, "skipped": {MARKUP: {"count": 1, "places": [MARKUP]}}}
    page = show(with_evidence(summary, MARKUP, MARKUP) | marked, title=MARKUP)
    page.click("#roster .open")
    assert page.locator("dialog .post").all_inner_texts() == [MARKUP, MARKUP]
    assert names(page) == [page.title()] == [MARKUP]
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 3]


def test_arabic_reads_right_to_left_and_nothing_overflows_a_phone(show, summary):
    page = show(with_evidence(summary, "n" * 200, "وظيفة مهندس https://example.org/" + "x" * 200), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.click("#roster .open")
    assert page.locator("dialog .post").first.evaluate("post => getComputedStyle(post).direction") == "rtl"
    assert page.locator("dialog").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_hundred_thousand_authors_make_a_small_document(show, summary):
    rows = [[f"author{at}", None, "en", at, None, "bot", 0.99] for at in range(100_000)]
    page = show(summary | {"roster": {"traits": ["type"], "rows": rows, "evidence": {}}})
    page.get_by_role("button", name="Posts").click()
    assert names(page)[0] == "author99999"
    page.fill("#search", "author54321")
    page.click("#roster .open")
    assert "byline explain" in page.inner_text("dialog")
    assert page.locator("*").count() < 2000


def test_labels_add_three_charts_and_a_shareable_page_has_no_script(show, small_model):
    authors = made_up_authors(12, seed=9)
    page = show(summarise(small_model, authors, shareable=True))
    assert page.locator(".confusion").first.locator("td[style]").all_inner_texts() == ["6", "0", "0", "6"]
    assert page.locator(".curve circle").count() and page.locator("#accuracy .bar").count()
    assert page.locator("script").count() == 0
    unlabelled = [replace(author, labels={}) for author in authors]
    assert show(summarise(small_model, unlabelled)).locator("#accuracy").count() == 0
