import random

import numpy as np

from byline.authors import Author
from byline.training.linking import link_accounts


def feed(rng, *vocabularies, group=None):
    words = [f"{name}x{number}" for name in vocabularies for number in range(60)]
    return Author(
        "a", [" ".join(rng.choices(words, k=3)) + " so very common" for _ in range(40)], group=group
    )


def test_feeds_of_one_account_are_linked_and_no_others():
    rng = random.Random(0)
    accounts = link_accounts([feed(rng, f"own{number // 3}") for number in range(90)])
    assert np.array_equal(accounts, np.arange(90) // 3)


def test_a_chain_of_slight_likenesses_is_not_one_account():
    rng = random.Random(0)
    accounts = link_accounts([feed(rng, f"w{number}", f"w{number + 1}") for number in range(200)])
    assert 1 < np.bincount(accounts).max() < 40


def test_a_group_column_settles_it():
    rng = random.Random(0)
    accounts = link_accounts([feed(rng, "same", group=group) for group in "abab"])
    assert accounts.tolist() == [0, 1, 0, 1]
