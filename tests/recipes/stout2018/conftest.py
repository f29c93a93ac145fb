from dataclasses import replace

import numpy as np
import pytest
from made_up import made_up_authors

from byline.features.feeds import Feeds
from byline.members.protocol import Examples
from byline.recipes.stout2018 import Stout2018


@pytest.fixture(scope="session")
def labelled():
    """Bots, women and men as three classes, each author an account. `extra` gives some of them one more post."""

    def make(count, posts=12, seed=0, extra=()):
        authors = made_up_authors(count, posts, seed=seed)
        for author, text in zip(authors, extra, strict=False):
            author.texts.append(text)
        classes, labels = np.unique([a.labels.get("gender", "bot") for a in authors], return_inverse=True)
        return Examples(Feeds.of(authors), labels, np.arange(count), labels >= 0, (*classes.tolist(),), "en")

    return make


@pytest.fixture(scope="session")
def small_gru():
    """The recipe's GRU, narrowed so that it fits in a second."""

    def make(**options):
        gru = Stout2018(use=["gru"], **options).members("en", "gender")["gru"]
        gru.layout = replace(gru.layout, dimensions=16, units=12, blocks=(24, 16))
        gru.schedule = replace(gru.schedule, rate=0.01)
        return gru

    return make
