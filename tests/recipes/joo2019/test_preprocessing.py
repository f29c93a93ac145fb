import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.text.posts import Posts
from byline.text.preprocessing import Terms, TokenSequences, Words
from byline.text.spelling import speller


def words(text, lang):
    return Posts([text]).shared(Words(lang)).texts()[0]


@pytest.mark.parametrize(
    ("lang", "written", "corrected"),
    [
        ("en", "suprised by a beautifull goverment", "surprised by a beautiful government"),
        ("es", "una univercidad maravilosa", "una universidad maravillosa"),
        ("en", "soooooo gooood", "sooo goood"),
        ("en", "#ThrowbackThursday #top10books", "<hashtag> throwback thursday <hashtag> top <number> books"),
        ("es", "#felizañonuevo", "<hashtag> feliz año nuevo"),
    ],
)
def test_slips_are_corrected_and_hashtags_split(lang, written, corrected):
    assert words(written, lang) == corrected


@pytest.mark.parametrize(
    ("lang", "text"),
    [("en", "lol lmao bae wassup lowkey selfie bjorn"), ("es", "jajaja xq tqm boluda cachai chévere niño")],
)
def test_slang_and_real_words_survive(lang, text):
    assert words(text, lang) == text


@pytest.mark.parametrize(
    ("lang", "text", "terms"),
    [
        ("en", "The children weren't running to her @ana for $5!", "child not run her <user> <money> !"),
        ("en", "a man at home and at work", "man home work"),
        ("es", "Ella tuvo las reuniones del 5 de mayo", "ella ten reunion <date>"),
    ],
)
def test_terms_are_stemmed_lemmas_without_stop_words(lang, text, terms):
    assert Posts([text]).shared(Terms(lang)).texts == [terms]


@given(st.text("abcñéz019", max_size=60))
def test_segmentation_loses_no_letter(letters):
    assert "".join(speller("es").segment(f"#{letters}")) == letters


@given(st.lists(st.lists(st.text("ab", min_size=1, max_size=3))))
def test_rewriting_distinct_tokens_equals_rewriting_each(posts):
    def rule(token):
        return token.replace("a", " ").split()

    expected = [" ".join(part for token in post for part in rule(token)) for post in posts]
    assert TokenSequences.of(posts).rewritten(rule).texts() == expected
