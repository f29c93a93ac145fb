"""Out-of-fold answers of the scikit-learn baseline on the fixed folds, kept in `work/`."""

from functools import cache

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.svm import LinearSVC

from benchmarks import baseline, corpora


def kept(name, compute):
    """An array that is computed once and read from disk after that."""
    path = corpora.WORK / "answers" / f"{name}.npy"
    if not path.exists():
        answers = compute()
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, answers)
    return np.load(path)


def labels_of(authors, trait):
    return np.array([author.labels.get(trait, "") for author in authors])


@cache
def _counts(corpus, lang):
    documents = [baseline.document(author.texts) for author in corpora.load(corpus, lang).authors]
    # A word in one document cannot reach min_df in any fold, so dropping it here changes nothing.
    return [
        CountVectorizer(**grams, min_df=2, dtype=np.float32).fit_transform(documents)
        for grams in baseline.GRAMS
    ]


def baseline_answers(corpus, lang, trait, folds=None, name="folds"):
    """An answer for each author, from the folds that it is not in. Authors in fold -1 only ever train."""

    def compute():
        task = corpora.load(corpus, lang)
        fold_of = task.folds if folds is None else folds
        labels = labels_of(task.authors, trait)
        answers = np.zeros_like(labels)
        for fold in set(fold_of) - {-1}:
            # Counting is done once; the vocabulary and its weights come from the training folds alone.
            training, blocks = fold_of != fold, []
            for counts in _counts(corpus.replace("pan18", "pan17"), lang):
                counts = counts[:, counts[training].getnnz(axis=0) >= baseline.WEIGHTING["min_df"]]
                blocks.append(TfidfTransformer(sublinear_tf=True).fit(counts[training]).transform(counts))
            matrix, learning = sparse.hstack(blocks, format="csr"), training & (labels != "")
            answers[~training] = (
                LinearSVC().fit(matrix[learning], labels[learning]).predict(matrix[~training])
            )
        return answers

    return kept(f"baseline-{corpus}-{lang}-{trait}-{name}", compute)
