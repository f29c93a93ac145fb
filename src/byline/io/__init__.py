"""Whatever users hold, as authors.

`files` finds the bytes, `formats` turns them into records, `posts` finds the posts in those by the
layouts in `platforms`, and `grouping` makes authors of them. A platform's rules therefore hold in every format.
"""

from byline.io.corpus import Corpus
from byline.io.labels import Labels, read_labels
from byline.io.reading import read

__all__ = ["Corpus", "Labels", "read", "read_labels"]
