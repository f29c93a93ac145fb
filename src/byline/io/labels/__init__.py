"""Labels that are apart from the posts: a sheet, PAN's truth, a data frame or a mapping."""

from byline.io.labels.joining import Labels
from byline.io.labels.sheets import LabelSource, read_labels, read_truth

__all__ = ["LabelSource", "Labels", "read_labels", "read_truth"]
