import html
import random
from dataclasses import replace

import pytest
from made_up import made_up_authors

import byline
from byline import Author, BylineError

BOT, WOMAN = made_up_authors(2, seed=1)


def test_a_profile_is_one_flat_record(small_model):
    bot, woman = small_model.predict([BOT, replace(WOMAN, handle="ana")])
    assert list(bot) == [column.name for column in small_model.columns()]
    assert list(woman)[:4] == ["author", "handle", "lang", "posts"]
    assert (bot["type"], bot["gender"], bot["gender_p_male"]) == ("bot", None, None)
    assert (woman["type"], woman["gender"], woman["note"]) == ("human", "female", None)
    assert woman["type_p_bot"] + woman["type_p_human"] == pytest.approx(1)


def test_gender_alone_is_asked_of_everyone(small_model):
    [profile] = small_model.predict([BOT], traits=["gender"])
    assert "type" not in profile
    assert profile["gender"] is not None


def test_a_result_depends_on_neither_batch_nor_workers_nor_order(small_model):
    authors = made_up_authors(900, posts=30, seed=2)
    together = small_model.predict(authors, workers=3)
    assert together == small_model.predict(authors, workers=1)
    shuffled = replace(authors[5], texts=random.Random(0).sample(authors[5].texts, 30))
    assert small_model.predict([shuffled]) == [together[5]]


def test_collection_habits_change_nothing(small_model):
    masked = [
        html.escape(text.replace("@friend", "#USER#").replace(" ", "  ")) + "\t" for text in WOMAN.texts
    ]
    assert small_model.predict([replace(WOMAN, texts=masked)]) == small_model.predict([WOMAN])


def test_reposts_do_not_move_gender(small_model):
    reposts = [f"RT @other: {text}" for text in made_up_authors(4)[3].texts]
    alone, padded = small_model.predict(
        [WOMAN, replace(WOMAN, texts=WOMAN.texts + reposts)], traits=["gender"]
    )
    assert padded["gender_p_female"] == alone["gender_p_female"]


@pytest.mark.parametrize(
    ("author", "note"),
    [
        (Author("a", [], "en"), "no posts"),
        (Author("a", ["", " "], "en"), "no text"),
        (Author("a", [], "en", problem="malformed XML"), "malformed XML"),
    ],
)
def test_what_cannot_be_asked_is_null_with_a_note(small_model, author, note):
    [profile] = small_model.predict([author], always_answer=True)
    assert (profile["type"], profile["type_p_bot"], profile["gender"]) == (None, None, None)
    assert note in profile["note"]


def test_one_who_only_reposts_has_no_gender(small_model):
    [profile] = small_model.predict([Author("a", ["RT @b: so good"] * 5, "en")], traits=["gender"])
    assert profile["gender"] is None
    assert "only reposts" in profile["note"]


@pytest.mark.parametrize(
    ("texts", "note"),
    [
        ([" ".join(BOT.texts * 5)] * 9, "far longer"),
        (["Вакансия инженер https://example.org/1"] * 9, "another script"),
        (BOT.texts + [""] * 50, "empty"),
    ],
)
def test_unfamiliar_input_is_unsure(small_model, texts, note):
    [profile] = small_model.predict([Author("a", texts, "en")])
    assert profile["type"] == "unsure"
    assert note in profile["note"]
    assert small_model.predict([Author("a", texts, "en")], always_answer=True)[0]["type"] != "unsure"


def test_empty_posts_that_the_reader_skips_still_count_as_unfamiliar(small_model, tmp_path):
    texts = BOT.texts + [""] * 50
    (tmp_path / "posts.csv").write_text("author,text\n" + "".join(f"a,{text}\n" for text in texts))
    for given in ({"a": texts}, tmp_path / "posts.csv"):
        with pytest.warns(byline.BylineWarning, match="no text"):
            [profile] = small_model.predict(byline.read(given, lang="en"))
        assert (profile["type"], profile["posts"]) == ("unsure", 20)


def test_authors_come_as_mappings_posts_or_without_a_language(small_model):
    [expected] = small_model.predict([WOMAN])
    posts = [byline.Post(text, id=str(number)) for number, text in enumerate(WOMAN.texts)]
    for given in ({WOMAN.id: WOMAN.texts}, {WOMAN.id: posts + posts[:3]}, [replace(WOMAN, lang=None)]):
        assert small_model.predict(given) == [expected]


def test_a_feed_of_thousands_is_sampled_and_says_so(small_model):
    [profile] = small_model.predict(made_up_authors(2, posts=3000, seed=3)[1:])
    assert (profile["posts"], profile["type"], profile["gender"]) == (3000, "human", "female")
    assert "sample" in profile["note"]


def test_a_rate_that_the_data_cannot_support_flags_nobody(small_model):
    assert small_model.predict([BOT], false_flag_rate=0.0001)[0]["type"] == "unsure"


@pytest.mark.parametrize("options", [{"traits": ["age"]}, {"false_flag_rate": 5}, {"workers": 0}])
def test_wrong_options_are_refused(small_model, options):
    with pytest.raises(BylineError):
        small_model.predict([BOT], **options)


def test_a_language_that_a_model_has_not_learned_is_scored_and_unsure(small_model):
    [profile] = small_model.predict([replace(WOMAN, lang="fr")])
    assert (profile["type"], profile["gender"]) == ("unsure", None)
    assert profile["type_p_human"] > 0.9
    assert "language is new" in profile["note"]
    assert "does not cover gender in fr" in profile["note"]


def test_curly_and_straight_quotes_give_the_same_answer(small_model):
    """At any length: a long feed's windows and sample must not hang on them either."""
    for posts in (20, 150, 1200):
        texts = [f'"{text}" it\'s' for text in made_up_authors(2, posts=posts)[1].texts]
        curly = ["“" + text[1:].replace('"', "”").replace("'", "’") for text in texts]
        assert small_model.predict({"a": curly}) == small_model.predict({"a": texts})
