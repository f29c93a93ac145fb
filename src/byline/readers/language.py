"""The language of an author whose posts carry no tag."""

import re
from collections.abc import Sequence

import py3langid

from byline.readers.cells import as_language


def detect_language(texts: Sequence[str]) -> str | None:
    text = re.sub(r"https?://\S+|[@#]\S+", " ", " ".join(texts[:12]))[:1000]
    return as_language(py3langid.classify(text)[0]) if text.strip() else None
