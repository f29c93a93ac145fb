"""Whatever users hold, as authors. One file a format, each yielding posts; `grouping` makes them authors."""

from byline.readers.columns import Columns, choose_columns
from byline.readers.corpus import Corpus
from byline.readers.inputs import read
from byline.readers.labels import Labels, read_labels

__all__ = ["Columns", "Corpus", "Labels", "choose_columns", "read", "read_labels"]
