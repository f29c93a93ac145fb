import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.style import Style
from byline.features.word_frequency import WordFrequency

REFERENCE = ["the cat sat on the mat", "a dog lay by the door", "we like the cat"] * 50
STYLE = Style((), prose=True, frequency=WordFrequency.count(REFERENCE))
TEXTS = [
    "The cat cat sat (on Mondays. then left",
    "Wait — really ? extraordinary",
    "ok #MorningCoffee",
    "b4 noon...",
]


def measured(texts):
    return STYLE(Feeds.of([Author("a", list(texts))], fold_text=True))[0]


def sentences(texts):
    return {
        p.sentence.format(p.written(value)) for p, value in zip(STYLE.phrases, measured(texts), strict=True)
    }


def test_measures_match_their_sentences():
    counted = [
        "words doubled",
        "unmatched brackets or quotes",
        "names inside a sentence",
        "long dashes",
        "long words",
    ]
    counted += ["marks with a space before them", "words with a capital inside", "runs of dots"]
    assert {f"25% of posts have {name}" for name in counted} <= sentences([*TEXTS, "RT @a: not — its own"])


def test_misspelled_words_and_unheard_pairs_are_counted():
    assert {"0% of its words are unknown", "100% of its word pairs are known"} <= sentences(REFERENCE[:2])
    assert "25% of its words are unknown" in sentences(["the catt sat on #zzz @ana Zanzibar"])
    assert "0% of its word pairs are known" in sentences(["cat the on sat"])


@given(st.permutations(TEXTS))
def test_order_does_not_matter(texts):
    assert np.array_equal(measured(texts), measured(TEXTS))


@given(
    st.lists(
        st.lists(st.text(min_size=1, max_size=30).map("x{}".format), min_size=1, max_size=4),
        min_size=1,
        max_size=4,
    )
)
def test_any_feed_has_measures_of_its_own_that_a_network_can_take(feeds):
    together = STYLE(Feeds.of([Author("a", texts) for texts in feeds], fold_text=True))
    assert np.array_equal(together, [measured(texts) for texts in feeds])
    assert (together >= 0).all()
