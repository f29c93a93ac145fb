"""Many posts, normalised once and held in flat arrays."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Self, TypeVar

import numpy as np

from byline.runtime.arrays import Ints, starts_of
from byline.runtime.parallel import Memo, ordered_map
from byline.text.characters import REPOST
from byline.text.normaliser import normalise

Result = TypeVar("Result")
_CHUNK = 32_768


class Posts:
    """`texts` as given; `codes[starts[i]:starts[i + 1]]` is post i normalised, with its case kept."""

    def __init__(self, texts: Sequence[str], *, keep_handles: bool = False, fold_text: bool = False) -> None:
        chunks = (texts[at : at + _CHUNK] for at in range(0, max(len(texts), 1), _CHUNK))
        parts = list(ordered_map(partial(normalise, keep_handles=keep_handles, fold_text=fold_text), chunks))
        codes = np.concatenate([codes for codes, _ in parts]) if parts[1:] else parts[0][0]
        self._hold(texts, codes, np.concatenate([np.diff(starts) for _, starts in parts]))

    @classmethod
    def rewritten(cls, texts: Sequence[str], codes: Ints, sizes: Ints) -> Self:
        """Posts that are normalised already. `texts` are what they were made from."""
        posts = cls.__new__(cls)
        posts._hold(texts, codes, sizes)
        return posts

    def _hold(self, texts: Sequence[str], codes: Ints, sizes: Ints) -> None:
        self.texts, self.codes, self.sizes = texts, codes, sizes
        self.starts = starts_of(sizes)
        self.reposts = sizes > 0
        self.reposts[self.reposts] = codes[self.starts[:-1][self.reposts]] == ord(REPOST)
        self._memo = Memo()

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, other: "Posts") -> "Posts":
        codes, sizes = np.append(self.codes, other.codes), np.append(self.sizes, other.sizes)
        return Posts.rewritten([*self.texts, *other.texts], codes, sizes)

    def between(self, first: int, end: int) -> "Posts":
        """A run of these posts, numbered from 0."""
        codes = self.codes[self.starts[first] : self.starts[end]]
        return Posts.rewritten(self.texts[first:end], codes, self.sizes[first:end])

    def clipped(self, characters: int) -> "Posts":
        """The same posts, each cut to this many characters."""
        sizes = np.minimum(self.sizes, characters)
        runs = np.column_stack([sizes, self.sizes - sizes]).ravel()
        kept = np.repeat(np.tile([True, False], len(sizes)), runs)
        return Posts.rewritten(self.texts, self.codes[kept], sizes)

    def normalised(self, post: int) -> str:
        """One post as text, with the symbols of `characters` in it."""
        codes = self.codes[self.starts[post] : self.starts[post + 1]]
        return codes.tobytes().decode("utf-32-le", "replace")

    def shared(self, measure: Callable[["Posts"], Result]) -> Result:
        """`measure(self)`, computed once for every fold, trait and member that passes an equal `measure`."""
        return self._memo.get(measure, lambda: measure(self))
