import pytest
from rings import table

import byline


@pytest.fixture(scope="module")
def find(small_model):
    return lambda posts, **options: byline.coordination(small_model, posts, **options)


@pytest.fixture(scope="module")
def pairs(find):
    def pairs(posts, **options):
        found = find(table(posts) if isinstance(posts[0], tuple) else posts, **options)["pairs"]
        return {(*sorted((one["author_a"], one["author_b"])), one["signal"]): one["count"] for one in found}

    return pairs
