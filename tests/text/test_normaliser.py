import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.text.characters import HASHTAG, LINK, MENTION, REPOST
from byline.text.posts import Posts

WORDS = st.lists(st.sampled_from(["hola", "R&D", "a<b", "كَتَبَ", "🙂", "Why?", "#tag", "12:30"]), min_size=1)


def normalised(text):
    return Posts([text]).normalised(0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://example.org/a?b=1 now", f"see {LINK} now"),
        ("HTTP://EXAMPLE.ORG www.example.org #URL# <url>", " ".join([LINK] * 4)),
        ("awww. cute", "awww. cute"),
        ("@ana, @username #USER# @a@b.example @a.b.example.", f"{MENTION}, {' '.join([MENTION] * 4)}."),
        ("meet @ noon, @ana.Yes", f"meet @ noon, {MENTION}.Yes"),
        ("#HASHTAG# #real", f"{HASHTAG} #real"),
        ("  a\r\n\tb\u00a0c  ", "a b c"),
        ("x &amp;amp; y &lt;3", "x & y <3"),
        ("cafe\u0301", "café"),
        ("RT @ana: words", f"{REPOST} words"),
        ('"@ana: words"', f'{REPOST} words"'),
        ("RT if you agree", "RT if you agree"),
        ("", ""),
    ],
)
def test_known_texts(text, expected):
    assert normalised(text) == expected


@given(
    st.lists(st.text(st.one_of(st.characters(), st.sampled_from("@#&;htps:/w. RT")), max_size=40), max_size=6)
)
def test_a_post_does_not_depend_on_its_neighbours(texts):
    posts = Posts(texts)
    assert [posts.normalised(at) for at in range(len(texts))] == [normalised(text) for text in texts]


@given(WORDS)
def test_collection_habits_leave_no_trace(words):
    plain = f"@ana {' '.join(words)} https://example.org/x"
    collected = f" #USER#  {html.escape('  '.join(words))} http://short.example/1\t\t"
    assert normalised(collected) == normalised(plain)


@given(WORDS, st.integers(1, 15))
def test_a_cut_off_retweet_equals_the_whole_one(words, handle):
    whole = f"RT @{'a' * handle}: " + " https://t.example/12345 ".join(words * 12)
    assert normalised(whole[:139] + "…") == normalised(whole)


def folded(text):
    return Posts([text], fold_text=True).normalised(0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“it’s” «so» „fine‘", '"it\'s" "so" "fine\''),
        ("read my-site.example.org/x?y=1 now", f"read {LINK} now"),
        ("see exa.mp/a1b... now", f"see {LINK} now"),
        ("and/or 1/2 he/she wait...no/yes 3.5/5", "and/or 1/2 he/she wait...no/yes 3.5/5"),
        ("see [the docs](https://example.org/a) now", f"see the docs {LINK} now"),
        ("u/ana-b, /u/bo and you/me", f"{MENTION}, {MENTION} and you/me"),
    ],
)
def test_folded_texts(text, expected):
    assert folded(text) == expected


PIECES = st.sampled_from([*"au/.[]( “’@", "](", "http://", "a.org"])


@given(st.lists(st.lists(PIECES, max_size=20).map("".join), max_size=5))
def test_a_folded_post_does_not_depend_on_its_neighbours(texts):
    posts = Posts(texts, fold_text=True)
    assert [posts.normalised(at) for at in range(len(texts))] == [*map(folded, texts)]
