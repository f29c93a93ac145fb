"""The page, in headless Chromium and Firefox."""

from dataclasses import replace

import pytest
from made_up import made_up_authors
from selenium.webdriver import Keys

from byline.report import summarise
from byline.report.posts import shown

MARKUP = """</script><script>window.ran=1</script><img src=x onerror="window.ran=1"><!--{{7*7}}"""
AUTHORS = made_up_authors(60, seed=9)
IS_OPEN = "document.querySelector('dialog').open"


@pytest.fixture(scope="module")
def summary(small_model):
    return summarise(small_model, AUTHORS)


def with_evidence(summary, name, text):
    """The summary with one flagged author, who has this name and this post."""
    [(row, evidence), *_] = summary["roster"]["evidence"].items()
    rows = [[name, name, "en", 1, None, *summary["roster"]["rows"][int(row)][5:]]]
    evidence = evidence | {
        "reasons": [f"It keeps writing “{name}”."],
        "posts": [[[shown(text), 1.0, text.split()[:1], 3]], []],
        "votes": [[shown(text), 0.9, "gru", False]],
    }
    return summary | {"roster": summary["roster"] | {"rows": rows, "evidence": {"0": evidence}}}


def test_the_table_sorts_searches_pages_and_opens_evidence(show, summary):
    page = show(summary)
    assert len(page.texts("#roster .open")) == len(page.names()) == 25  # the likeliest bots come first
    page.press("Author")
    assert page.names()[:3] == ["en9-0", "en9-1", "en9-10"]
    page.press("Next")
    assert page.texts("#shown") == ["26 to 50 of 60"]
    page.type("#page", "9" + Keys.ENTER)
    assert page.texts("#shown, #pages") == ["51 to 60 of 60", "3"]
    page.type("#search", "EN9-5")
    assert len(page.names()) == 11
    page.find("#flagged").click()
    assert page.names() == ["en9-50", "en9-52", "en9-54", "en9-56", "en9-58"]
    page.press("en9-52")
    assert page.texts("dialog .post")[0] in AUTHORS[52].texts
    assert page.texts("dialog mark")
    page.browser.switch_to.active_element.send_keys(Keys.ESCAPE)
    page.until(f"!{IS_OPEN} && history.state.open === null")
    assert page.run("document.activeElement.innerText") == "en9-52"


def test_the_table_keeps_its_place_through_a_search_a_reload_and_back(show, summary):
    page = show(summary)
    page.press("Author")
    page.press("Next")
    second = page.names()
    page.type("#search", "en9-59")
    page.browser.refresh()
    assert (page.names(), page.find("#search").get_property("value")) == (["en9-59"], "en9-59")
    page.type("#search", Keys.BACKSPACE)
    assert page.names() == second
    page.press("Limits")
    page.browser.refresh()
    assert page.names() == second
    page.browser.get("about:blank")
    page.browser.back()
    assert page.names() == second
    page.press("en9-32")
    page.browser.refresh()
    assert page.texts("dialog h3") == ["en9-32"]
    page.browser.back()
    page.until(f"!{IS_OPEN}")
    assert page.names() == second and "en9" not in page.browser.current_url


def test_a_search_leaves_its_box_where_it_was(show, summary):
    page, top = show(summary), "document.querySelector('#search').getBoundingClientRect().top"
    page.press("Authors")
    before = page.run(top)
    page.type("#search", "nobody")
    assert (page.texts("#shown"), page.run(top)) == (["No author matches."], before)


def test_an_answer_is_searched_as_a_whole_word(show, small_model):
    page = show(summarise(small_model, AUTHORS[:20], gender_per_author=True, evidence=0))
    for search, labels in [("male", ["male"]), ("fem", ["female"]), ("human", ["female", "male"])]:
        page.type("#search", search)
        assert {*page.names()} == {one.id for one in AUTHORS[:20] if one.labels.get("gender") in labels}


def test_the_evidence_leads_with_sentences_and_keeps_its_weights_behind_a_key(show, summary):
    marked = with_evidence(summary, "ana", "Vacancy 7")
    marked["roster"]["rows"][0][6], marked["roster"]["evidence"]["0"]["threshold"] = 1.0, 0.9
    page = show(marked)
    assert page.texts("#roster tbody .number") == ["1", ">0.999"]
    page.press("ana")
    assert page.texts("dialog p, dialog .reasons li")[:2] == [
        "Flagged as bot from 1 post, with a probability of over 0.999. The threshold is 0.900.",
        "It keeps writing “ana”.",
    ]
    [before] = page.texts("dialog")
    assert "Posted 3 times" in before and "log odds" not in before
    page.press("How the score adds up")
    assert "log odds, and add up to the score. Plus points to bot" in page.texts("dialog")[0]


def test_markup_stays_text(show, summary):
    marked = {"languages": {MARKUP: 1}, "skipped": {MARKUP: {"count": 1, "places": [MARKUP]}}}
    page = show(with_evidence(summary, MARKUP, MARKUP) | marked, title=MARKUP)
    page.find("#roster .open").click()
    assert page.texts("dialog .post") == [MARKUP, MARKUP]
    assert page.names() == [page.browser.title] == [MARKUP]
    assert page.run("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 3]


def test_arabic_reads_right_to_left_and_nothing_overflows_a_phone(show, summary):
    page = show(
        with_evidence(summary, "n" * 200, "@ana وظيفة مهندس https://example.org/" + "x" * 200), width=360
    )
    assert page.run("document.documentElement.scrollWidth") <= 360
    page.find("#roster .open").click()
    assert page.run("getComputedStyle(arguments[0]).direction", page.find("dialog .post")) == "rtl"
    assert page.run("arguments[0].scrollWidth <= arguments[0].clientWidth", page.find("dialog"))


def test_a_phone_has_posts_and_no_empty_column(show, small_model):
    page = show(summarise(small_model, AUTHORS[:12:2], gender_per_author=True, evidence=0), width=360)
    assert [name.lower() for name in page.texts("#roster th")] == ["author", "posts", "type", "p(bot)"]
    assert len(page.texts("#roster tbody tr:first-child td")) == 4
    assert page.run("arguments[0].scrollWidth <= arguments[0].clientWidth", page.find("#rows"))


def test_a_hundred_thousand_authors_make_a_small_document(show, summary):
    rows = [[f"author{at}", None, "en", at, None, "bot", 0.99] for at in range(100_000)]
    page = show(summary | {"roster": {"traits": ["type"], "rows": rows, "evidence": {}}})
    page.press("Posts")
    assert page.names()[0] == "author99999"
    page.type("#search", "author54321")
    page.find("#roster .open").click()
    assert "byline explain" in page.texts("dialog")[0]
    assert page.run("document.querySelectorAll('*').length") < 2000


def test_labels_add_three_charts_and_a_shareable_page_has_no_script(show, small_model):
    page = show(summarise(small_model, AUTHORS[:24], shareable=True))
    assert page.texts(".confusion th[scope=col]") == ["bot", "human", "unsure"]
    assert page.texts(".confusion td[style]") == ["12", "0", "0", "0", "12", "0"]
    assert page.texts(".curve circle") and page.texts("#accuracy .share")
    assert page.run("document.scripts.length") == 0
    unlabelled = [replace(author, labels={}) for author in AUTHORS[:12]]
    assert show(summarise(small_model, unlabelled)).texts("#accuracy") == []
