import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.text.wording import greetings, wordings_of


@pytest.mark.parametrize(
    "forms",
    [
        ("Die Straße bleibt", "DIE STRASSE BLEIBT"),
        ("Işık için", "IŞIK İÇİN"),
        ("ο δρόμος μας", "Ο ΔΡΌΜΟΣ ΜΑΣ"),
        ("it’s tea &amp; cake", "u/ana It's tea & cake https://t.co/a1"),
    ],
)
def test_forms_of_one_text(forms):
    one, other, third = wordings_of([*forms, f"{forms[0]}?"]).hashes
    assert one == other != third


def test_every_greeting_takes_more_words_than_other_texts():
    short = wordings_of([f"🌞 @ana {phrase}, to all of you, dear" for phrase in greetings()])
    assert [phrase for phrase, passes in zip(greetings(), short.is_distinctive, strict=True) if passes] == []
    texts = [
        "Votes, to all of you, dear",
        "Good morning! The harbour wall will never be built, and the council knows it well",
    ]
    assert wordings_of(texts).is_distinctive.all()


@given(st.lists(st.text("abcé草!", min_size=1), min_size=1, max_size=6), st.sampled_from(["", "  ", "\n"]))
def test_spacing_and_case_change_nothing(words, space):
    one, other = wordings_of([" ".join(words), space.join(words).upper()]).hashes
    assert one == other
