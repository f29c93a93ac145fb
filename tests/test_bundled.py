"""The bundled model on made-up accounts of kinds that it promises to handle."""

import math
import random
from dataclasses import replace
from pathlib import Path

import pytest
from made_up import made_up_authors, made_up_times

import byline
from byline import Author
from byline.analysis.evidence import explain_trait

EXAMPLES = {one.id: one for one in byline.read(Path(__file__).parents[1] / "examples" / "posts.csv")}
FORUM = [
    "Mine did the same thing, turned out the drain pump had a hair clip stuck in it. 20 min job once you get the panel off",
    "No idea, I only ever used the 2019 one",
    "> cheaper in the long run\n\nNot if you rent. Landlord isn't going to pay for a heat pump so I can save on gas.",
    "lol yes. my dad still prints out his emails",
    "You want the blue connector, not the grey. Manual is wrong on page 12 (or it was, maybe they fixed it).",
    "Eh, I thought season 2 dragged. Gave up around the boat episode and never went back",
    "Thanks, will try that tomorrow",
    "They closed that branch in March didn't they? Nearest one's out by the retail park now, and the parking is awful.",
    "I'd ask the vet tbh. Ours had something similar and it was just an allergy but it could be anything",
    "Wait, since when?",
]
WEATHER = {
    "nl": "Het weer in Zandvoort: {} °C, wind {} km/u. https://example.org/weer",
    "ko": "오늘의 날씨: 기온 {}도, 풍속 {} km/h https://example.org/w",
    "ar": "حالة الطقس الآن: الحرارة {} والرياح {} كم/س https://example.org/w",
}


@pytest.fixture(scope="module")
def model():
    return byline.load()


def type_of(model, author):
    return model.predict([author])[0]["type"]


def test_it_is_small_and_covers_what_it_says(model):
    assert sum(path.stat().st_size for path in byline.model.BUNDLED.iterdir()) < 25e6
    assert {lang for lang, found in model.validation.items() if "gender" in found} == {"ar", "en", "es"}
    assert all("type" in model.validation[lang] for lang in ("ar", "de", "en", "es", "fr"))


@pytest.mark.parametrize("lang", WEATHER)
def test_a_template_is_a_bot_in_any_language(model, lang):
    rng = random.Random(0)
    texts = [WEATHER[lang].format(rng.randrange(30), rng.randrange(60)) for _ in range(30)]
    assert type_of(model, Author("a", texts, lang)) == "bot"


@pytest.mark.parametrize("texts", [["https://example.org/a"] * 9, ["🙂", "🎉🎉", "😭"]])
def test_an_author_with_no_language_is_scored(model, texts):
    [profile] = model.predict({"a": texts})
    assert (profile["lang"], profile["gender"]) == (None, None)
    assert profile["type"] is not None


def test_a_forum_writer_is_human_with_short_posts_or_long(model):
    assert type_of(model, Author("a", FORUM, "en")) == "human"
    assert type_of(model, Author("a", [" ".join(FORUM[:5]), " ".join(FORUM[5:])], "en")) == "human"
    assert model.predict({"a": [" ".join(FORUM * 9)] * 2}, traits=["type"])[0]["note"] is None


def test_one_shared_headline_is_no_bot(model):
    assert (
        type_of(model, Author("a", ["Council approves new ferry terminal https://example.org/a"], "en"))
        != "bot"
    )
    assert model.head("en", "type").cuts(model.rates).thresholds[0, 0] >= 0.95


def test_mentions_decide_nothing(model):
    replies = [f"@someone {text}" for text in FORUM]
    assert type_of(model, Author("a", replies, "en")) == "human"
    jobs = EXAMPLES["jobs_northfield"]
    assert type_of(model, replace(jobs, texts=[f"@someone {text}" for text in jobs.texts])) == "bot"


def test_a_timer_counts_against_an_account_and_sleep_for_it(model):
    timer, person, neither = (
        model.predict([Author("a", FORUM, "en", times=times)])[0]["type_p_bot"]
        for times in (*(made_up_times(random.Random(0), kind, 10) for kind in ("bot", "human")), ())
    )
    assert timer > neither > person


def test_the_evidence_of_the_experts_adds_up_to_the_probability(model):
    timed = Author("a", FORUM, "en", times=made_up_times(random.Random(0), "bot", 10))
    for author in (*EXAMPLES.values(), timed, *made_up_authors(2, posts=250)):
        found = byline.explain(model, author, traits=["type"])
        explained = found["traits"]["type"]
        stated = found["profile"][f"type_p_{explained['toward']}"]
        assert 1 / (1 + math.exp(-explained["score"])) == pytest.approx(stated, abs=1e-4)


@pytest.mark.parametrize("trait", ["type", "gender"])
def test_an_authors_evidence_is_the_same_in_a_batch_as_alone(model, trait):
    times = made_up_times(random.Random(0), "bot", 10)
    odd = [
        Author("timed", FORUM, "en", times=times),
        Author("times alone", [], "en", other_times=times),
        Author("long post", ["", " ".join(FORUM * 2), *FORUM], "es"),
    ]
    authors = [*odd, *made_up_authors(2, posts=250), *EXAMPLES.values(), *made_up_authors(40, posts=6)]
    scored = [one for one in model.assess(authors) if trait in one.probabilities]
    alone = [next(explain_trait(model, [one], trait, 3, merge_copies=True)) for one in scored]
    assert len(alone) > 32
    assert [*explain_trait(model, scored, trait, 3, merge_copies=True, workers=2)] == alone


def test_gender_is_unsure_of_a_way_of_posting_that_it_has_not_seen(model):
    articles = [" ".join(random.Random(seed).sample(FORUM, 10)) for seed in range(100)]
    [profile] = model.predict({"a": articles}, traits=["gender"])
    assert profile["gender"] == "unsure"
    assert "unlike the training data" in profile["note"]
