"""The share of each class among some authors or their posts, over time or by group, with intervals."""

from byline.analysis.estimation.asking import estimate, estimate_from
from byline.analysis.estimation.sample import sample_authors
from byline.analysis.estimation.survey import Survey, traits_for

__all__ = ["Survey", "estimate", "estimate_from", "sample_authors", "traits_for"]
