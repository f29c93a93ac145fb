"""What the page says, where a figure alone would mislead."""

import re
from dataclasses import replace

import pytest
from lxml import html
from made_up import made_up_authors

from byline import Author
from byline.report import figures, render, summarise
from byline.report.page import templates
from byline.report.posts import shown

AUTHORS = made_up_authors(60, seed=4)


def words(page, path="//body"):
    return " ".join(" ".join(one.text_content() for one in html.fromstring(page).xpath(path)).split())


def said(model, authors, path="//body", **options):
    return words(render(summarise(model, authors, shareable=True, **options)), path)


def macro(call, **values):
    return templates().from_string('{% import "macros.html" as show %}{{ show.' + call + " }}").render(values)


@pytest.mark.parametrize(
    ("share", "authors", "expected"),
    [
        (0.25, 40, "bot 12% to 42% of 40 authors; best estimate 25%"),
        (0.25, 4, "bot too few to say 4 authors"),
        (1.0, 1, "bot too few to say 1 author"),
        (None, 40, "bot cannot say 40 authors"),
    ],
)
def test_a_share_leads_with_its_range_and_count(share, authors, expected):
    found = {"share": share, "low": 0.127, "high": 0.412, "authors": authors}
    assert words(macro("share('bot', found)", found=found), ".") == expected


def test_rounding_never_says_all_or_none():
    assert [*map(figures.percent, (0, 0.0002, 0.5, 0.9996, 1))] == [
        "0%",
        "under 0.1%",
        "50%",
        "over 99.9%",
        "100%",
    ]
    assert figures.span(0.07, 0.08) == "7% to 8%"
    assert figures.span(0.9996, 1) == "99.9% to 100%"


def test_a_handful_of_authors_get_no_percentage(small_model):
    page = said(small_model, AUTHORS[:6], "//*[@id='shares' or @id='accuracy']//article")
    assert "Too few to say" in page and "en 6 of 6 right" in page and "%" not in page


def test_nothing_is_plural_of_one(small_model):
    page = render(summarise(small_model, [replace(AUTHORS[0], texts=AUTHORS[0].texts[:1])]))
    assert "1 author 1 post" in words(page, "//header")
    assert re.findall(r"\b1 (?:\w+ )?(?:authors|posts|languages)\b", page) == []


def test_authors_who_could_not_be_checked_are_not_counted_as_unflagged(small_model):
    quiet, finnish = Author("quiet", [], "en"), replace(AUTHORS[0], lang="fi", labels={})
    page = render(summarise(small_model, [quiet, finnish]))
    assert "Nobody could be checked for bot" in words(page, "//header")
    assert "flagged as" not in words(page, "//header | //main")
    assert "1 flagged as bot, of 2 who could be checked" in said(small_model, [quiet, finnish, *AUTHORS[:2]])
    assert "Nobody was scored for type" in said(small_model, [quiet])
    assert "Nobody could be checked" in said(small_model, AUTHORS, false_flag_rate=1e-6)


def test_labels_say_who_was_flagged_found_and_not_scored(small_model):
    quiet = [Author(f"quiet{at}", [], "en", labels={"type": "human"}) for at in range(11)]
    mislabelled = replace(AUTHORS[0], labels={"type": "human"})
    page = said(small_model, [mislabelled, *AUTHORS[1:], *quiet], "//*[@id='accuracy']")
    assert "29 of 29 authors labelled bot were found" in page
    assert "1 of 31 authors labelled human was flagged as bot" in page
    assert (
        "60 labelled authors were scored. 11 could not be, and no figure here counts them. 11: no posts"
        in page
    )
    assert "0 labelled authors were scored. 11 could not be" in said(small_model, quiet)


def test_a_band_of_one_author_is_not_drawn_and_own_posts_are_named(small_model):
    reposter = replace(AUTHORS[1], texts=[AUTHORS[1].texts[0], *["RT @friend: good morning"] * 19])
    page = said(small_model, [reposter, *AUTHORS[2:]], "//*[@id='accuracy']", traits=["gender"])
    assert "Too few to say: 1 author with 1 post. Only an author's own posts count here, not reposts." in page
    assert "20 posts 88% to 100% of 29" in page


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("@a_long_name @another صباح الخير", "rtl"),
        ("RT @ana: صباح الخير https://example.org/a/long/path", "rtl"),
        ("@ana@social.example.org #USER# #URL# שלום", "rtl"),
        ("iPhone جديد في السوق #new #phone #deals", "rtl"),
        ("@ana #صباح_الخير", "rtl"),
        ("مرحبا is how you say hello", "ltr"),
        ("@أحمد good morning", "ltr"),
        ("🙂 https://example.org/صباح", "ltr"),
    ],
)
def test_a_post_runs_the_way_of_its_own_words(text, direction):
    assert shown(text).direction == direction
    assert html.fromstring(macro("post(text)", text=text)).get("dir") == direction


def test_a_mention_in_arabic_keeps_its_own_order():
    assert shown("RT @ana: شكرا @bo").text == "\u2066RT @ana:\u2069 شكرا \u2066@bo\u2069"


def test_a_post_is_decoded_and_still_only_text():
    found = macro("post(text, 2)", text="fish &amp;amp; chips &lt;b&gt;")
    assert words(found, ".") == "fish & chips <b> Posted 2 times"
