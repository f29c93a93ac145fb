"""Many posts, normalised once and held in flat arrays."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from byline.arrays import Ints, starts_of
from byline.parallel import Memo, ordered_map
from byline.text.characters import REPOST
from byline.text.normaliser import normalise

Result = TypeVar("Result")
_CHUNK = 32_768


class Posts:
    """`texts` as given; `codes[starts[i]:starts[i + 1]]` is post i normalised, with its case kept."""

    def __init__(self, texts: Sequence[str], *, keep_handles: bool = False) -> None:
        self.texts = texts
        chunks = (texts[at : at + _CHUNK] for at in range(0, max(len(texts), 1), _CHUNK))
        parts = list(ordered_map(partial(normalise, keep_handles=keep_handles), chunks))
        self.codes: Ints = np.concatenate([codes for codes, _ in parts]) if parts[1:] else parts[0][0]
        self.sizes: Ints = np.concatenate([np.diff(starts) for _, starts in parts])
        self.starts = starts_of(self.sizes)
        self.reposts = self.sizes > 0
        self.reposts[self.reposts] = self.codes[self.starts[:-1][self.reposts]] == ord(REPOST)
        self._memo = Memo()

    def __len__(self) -> int:
        return len(self.texts)

    def normalised(self, post: int) -> str:
        """One post as text, with the symbols of `characters` in it."""
        codes = self.codes[self.starts[post] : self.starts[post + 1]]
        return codes.tobytes().decode("utf-32-le", "replace")

    def shared(self, measure: Callable[["Posts"], Result]) -> Result:
        """`measure(self)`, computed once for every fold, trait and member that passes an equal `measure`."""
        return self._memo.get(measure, lambda: measure(self))
