"""`estimate`: from authors to their shares, in one call."""

from collections.abc import Iterable, Sequence, Sized

from byline.analysis.estimation.shares import Unit, checked_unit
from byline.analysis.estimation.survey import Survey, check_question, traits_for
from byline.analysis.estimation.values import columns_for
from byline.io import Corpus, read_labels
from byline.io.intake import Authors, authors_of
from byline.io.labels import LabelSource
from byline.model import Model
from byline.results import Estimate
from byline.runtime import progress
from byline.runtime.parallel import limited_to
from byline.scoring.assessment import Assessment
from byline.traits import deciding_traits, in_asking_order


def estimate(
    model: Model,
    authors: Authors,
    *,
    traits: Sequence[str] | None = None,
    by: str | None = None,
    of: Unit = "authors",
    compare: Sequence[str] | None = None,
    most: int | None = None,
    labels: LabelSource | None = None,
    workers: int | None = None,
) -> Estimate:
    """The share of each class among these authors or their posts, corrected for the model's errors, with a 95% interval.

    Where the data cannot support a share, it is None, and a `reason` says why.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`.
    authors
        What `byline.read` returned, or a path, a data frame or a mapping for it to read.
    traits
        Those to estimate; by default, all that the model has.
    by
        "day", "week", "month", "hashtag", "lang" or a column that the authors were read with, for an estimate of each
        group. A period comes with its change from the one before, and any other group with its difference from all
        outside it. Small groups are pooled.
    of
        "authors", or "posts" to weigh each author by how many they wrote.
    compare
        Two groups or spans of dates, such as `("..2024-03-09", "2024-03-10..")`, for the second's shares less the first's.
    most
        The most groups to give; the others are pooled. By default, every period, or the 200 largest values and the rest.
    labels
        True labels for a random sample of the authors: a file, a data frame or a mapping.
    workers
        Threads; by default, one for each core.

    Examples
    --------
    >>> bots = byline.estimate(byline.load(), "examples/posts.csv")["type"]["bot"]
    >>> bots["share"], bots["authors"], bots["reason"].split(".")[0]
    (None, 5, 'Only 5 authors count, and a share takes 20')
    """
    check_question(compare, most)
    chosen, of = model.traits(traits), checked_unit(of)
    encoding = authors.labels_encoding if isinstance(authors, Corpus) else "utf-8"
    asked = in_asking_order([*deciding_traits(), *chosen])
    sheet = None if labels is None else read_labels(labels, asked, encoding)
    authors = authors_of(authors, columns=columns_for(by))
    assessments = model.assess(authors, traits_for(model, chosen), workers=workers)
    survey = Survey(model, chosen, by=[by] if by else [], dates=bool(compare))
    for one in progress.track(assessments, "Scoring", len(authors) if isinstance(authors, Sized) else None):
        survey.add(one)
    if sheet:
        survey.label(sheet)
    with limited_to(workers):
        return survey.estimate(by=by, of=of, compare=compare, most=most)


def estimate_from(
    model: Model, assessments: Iterable[Assessment], *, traits: Sequence[str] | None = None
) -> Estimate:
    """The shares of all the authors. The assessments are of `traits_for` these traits."""
    survey = Survey(model, traits)
    for one in assessments:
        survey.add(one)
    return survey.estimate()
