import pytest

from byline import BylineError
from byline.features.phrases import Phrase, columns_known_at


def test_a_saved_model_passes_over_measures_that_were_added_later():
    phrases = [Phrase("a"), Phrase("newest", edition=3), Phrase("new", edition=2), Phrase("b")]
    assert [columns_known_at(phrases, count).tolist() for count in (2, 3, 4)] == [
        [0, 3],
        [0, 2, 3],
        [0, 1, 2, 3],
    ]
    with pytest.raises(BylineError, match="newer byline"):
        columns_known_at(phrases, 5)
