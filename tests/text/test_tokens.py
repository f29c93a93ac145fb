import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.text.posts import Posts
from byline.text.tokens import Tokeniser, kind_of


def tokens(text, lang="en", **switches):
    return " ".join(Tokeniser(lang, **switches)(Posts([text]).normalised(0)))


@pytest.mark.parametrize(
    ("text", "switches", "expected"),
    [
        ("RT @ana: See https://t.co/x, #URL# @bo!", {}, "<repost> see <url> <url> <user> !"),
        ("Big #NewsDay", {"lower": False}, "Big #NewsDay"),
        ("#1 of 3,000.5 #tags b4 2nd", {"tag_numbers": True}, "# <number> of <number> #tags b4 2nd"),
        ("#one #HASHTAG#", {"tag_hashtags": True}, "<hashtag> <hashtag>"),
        ("ok👍🏽👨‍👩‍👧🇪🇸 ❤️ :-) xD <3", {}, "ok 👍🏽 👨‍👩‍👧 🇪🇸 ❤ :-) xD <3"),
        ("ok👍🏽🇪🇸 yes:) Note:Do", {"tag_emoji": True}, "ok <emoji> <emoji> yes <smiley> note : do"),
        ("Well... (yes), U.S.!", {"drop_punctuation": True}, "well yes u s"),
        ("I’m sure it's Ana's; won't", {"unfold_contractions": True}, "i am sure it is ana's ; will not"),
        ("shouldn't've can't've", {"unfold_contractions": True}, "should not have can not have"),
        ("one two three", {"max_words": 2}, "one two"),
    ],
)
def test_switches(text, switches, expected):
    assert tokens(text, **switches) == expected


@pytest.mark.parametrize(
    ("lang", "tag", "texts"),
    [
        ("en", "<money>", ["$5", "£1,200.50", "20 bucks", "$3.5bn", "10€"]),
        ("en", "<date>", ["2019-03-05", "5/3/19", "March 5th, 2019", "5th of March", "Jan. 2"]),
        ("en", "<time>", ["10:30", "7pm", "10:30:15 PM", "7.30 am"]),
        ("en", "<phone>", ["555-010-0199", "(555) 010-0199", "+44 20 7946 0000", "1-800-555-0199"]),
        ("es", "<money>", ["200 pesos", "15,50 €"]),
        ("es", "<date>", ["5 de marzo de 2019", "12 oct"]),
        ("nl", "<time>", ["21:00"]),
    ],
)
def test_quantities(lang, tag, texts):
    for text in texts:
        assert tokens(f"so {text} ok", lang, tag_quantities=True) == f"so {tag} ok"


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_plain_numbers_are_no_quantities(lang):
    assert tokens("5 marchers won 3-1 in 2019", lang, tag_quantities=True) == "5 marchers won 3 - 1 in 2019"


def test_arabic_letters_are_unified_and_vowelled_words_stay_whole():
    assert tokens("أَحْمَد إلى مسؤول جمـــيل", "ar", unify_letters=True) == "احمد الي مسءول جميل"
    assert tokens("أَحْمَد", "ar") == "أَحْمَد"


def test_kinds():
    kinds = [kind_of(token) for token in ["<url>", "😀", ":)", "#go", "3.5", "año", "<"]]
    assert kinds == ["tag", "emoji", "smiley", "hashtag", "number", "word", "mark"]


@given(st.text() | st.text("an't #1:$.)m’"), st.sampled_from(["en", "es", "ar", "zz"]), st.booleans())
def test_no_token_is_empty_or_holds_a_space(text, lang, on):
    tokeniser = Tokeniser(lang, on, on, on, on, on, on, on, on)
    assert all(token.split() == [token] for token in tokeniser(Posts([text]).normalised(0)))
