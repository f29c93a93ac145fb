"""Any field of an export may be missing or of another type. That is never a crash."""

import contextlib
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from look_alikes import ODD_VALUES, RECORDS, TOOLS

from byline import BylineError, read


def mistyped(value, random):
    if random.random() < 0.08:
        return random.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: mistyped(inner, random) for key, inner in value.items() if random.random() > 0.03}
    return [mistyped(inner, random) for inner in value] if isinstance(value, list) else value


@settings(max_examples=300)
@given(st.sampled_from([*RECORDS.values(), *TOOLS]), st.integers(0, 10**6).map(Random))
def test_a_mistyped_record_gives_posts_or_a_message(record, random):
    records = [found for _ in range(3) if isinstance(found := mistyped(record, random), dict)]
    with contextlib.suppress(BylineError):
        assert all(
            isinstance(text, str) and text for author in read(records, lang="en") for text in author.texts
        )
