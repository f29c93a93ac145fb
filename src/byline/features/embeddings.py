"""Word vectors: from a fastText or word2vec file, or learned from which authors use which words."""

import gzip
import struct
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from byline.errors import BylineError, warn
from byline.runtime.arrays import Floats, Ints

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

UNKNOWN = "<unknown>"
_MIN_ACCOUNTS, _MAX_WORDS = 3, 100_000  # a word of fewer accounts would only name them
_FILE_WORDS = 500_000  # these files list the commonest first, and may go on for millions
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_DAMAGE = (AssertionError, EOFError, NotImplementedError, OSError, ValueError, struct.error, zlib.error)
_SPREAD = 0.4  # the root mean square of every vector's values, whatever their source


def shared_words(posts: Sequence[Sequence[str]], accounts: Ints) -> list[str]:
    """`UNKNOWN`, then the words that several accounts use. A word of one account could identify it."""
    uses = {(word, account) for post, account in zip(posts, accounts.tolist(), strict=True) for word in post}
    users = Counter(word for word, _ in uses)
    shared = [word for word, count in users.items() if count >= _MIN_ACCOUNTS]
    return [UNKNOWN, *sorted(shared, key=lambda word: (-users[word], word))[:_MAX_WORDS]]


def learned_vectors(words: Ints, writers: Ints, shape: tuple[int, int], seed: int) -> Floats:
    """Latent semantic analysis of who wrote each word, so that words with the same users lie close."""
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.utils.extmath import randomized_svd

    rows = np.unique(writers, return_inverse=True)[1]
    counts = sparse.csr_array((np.ones(len(words), np.float32), (rows, words)), (rows.max() + 1, shape[0]))
    weights = TfidfTransformer().fit_transform(counts.log1p())
    axes = randomized_svd(weights, min(shape[1], *weights.shape), n_iter=3, random_state=seed)[2].T
    return _standardised(np.pad(axes, ((0, 0), (0, shape[1] - axes.shape[1]))))


def check_file(path: Path) -> None:
    """Stop unless the file's first few vectors can be read. A fastText .bin can be read only whole."""
    if not path.is_file():
        raise BylineError(f"{path}: there is no such file. Give `embeddings=` a fastText or word2vec file.")
    _read(path, glance=True)


def file_vectors(
    path: Path, vocabulary: Sequence[str], tokenise: Callable[[str], list[str]], seed: int
) -> Floats:
    """A vector for each word. `tokenise` matches the file's spellings to ours; words it lacks start at random."""
    from gensim.models.fasttext import FastTextKeyedVectors

    known = _read(path)
    spellings = {  # the commonest wins; gensim leaves None for a word that the file lists twice
        tokens[0]: key
        for key in reversed(known.index_to_key[:_FILE_WORDS])
        if len(tokens := tokenise(key or "")) == 1
    }
    keys = [word if word in known.key_to_index else spellings.get(word) for word in vocabulary]
    listed = sum(key is not None for key in keys)
    if not listed:
        raise BylineError(f"{path} has none of the training posts' words. Give a file for their language.")
    if listed < len(keys) / 2:
        warn(f"{path} has only {listed:,} of the {len(keys):,} training words. Is it for their language?")
    if isinstance(known, FastTextKeyedVectors):  # it can build any word from its pieces
        keys = [key or word for key, word in zip(keys, vocabulary, strict=True)]
    found = np.array([known[key] for key in keys if key])
    if not found.size or not np.isfinite(found).all():
        raise BylineError(f"{path} holds vectors that are not made of numbers. Download or export it again.")
    vectors = _SPREAD * np.random.default_rng(seed).standard_normal((len(keys), found.shape[1]), np.float32)
    vectors[[bool(key) for key in keys]] = _standardised(found)
    return vectors


def _read(path: Path, *, glance: bool = False) -> "KeyedVectors":
    """Never through gensim's own `load`, which would unpickle the file."""
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    name = str(path.absolute())  # gensim would fetch a name that looks like a URL
    binary = name.removesuffix(".gz").endswith(".bin")
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            if file.read(4) == _FASTTEXT_MAGIC:
                return KeyedVectors(0) if glance else load_facebook_vectors(name)
        limit = 10 if glance else _FILE_WORDS
        return KeyedVectors.load_word2vec_format(name, binary=binary, limit=limit, unicode_errors="replace")
    except _DAMAGE as error:
        raise BylineError(
            f"{path} cannot be read as word vectors ({str(error)[:100]}). Give a whole fastText or word2vec "
            "file: .bin, or text whose first line is the number of words and of dimensions."
        ) from error


def _standardised(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    sizes = np.sqrt((centred**2).mean(axis=1, keepdims=True))
    return (_SPREAD * centred / np.maximum(sizes, 1e-9)).astype(np.float32)
