"""Rules that hold for posts in any layout: which are left out, and which words are the author's."""

import re
from collections.abc import Sequence

from byline.io.batches import PostBatch
from byline.io.cells import is_removed, is_true
from byline.io.formats.records import Records, plain
from byline.io.markup import without_markup
from byline.io.platforms import PLATFORMS
from byline.io.platforms.layout import Cells
from byline.io.skips import (
    ANONYMISED,
    DELETED,
    NO_AUTHOR,
    NO_TEXT,
    NOT_A_POST,
    PRIVATE,
    TOO_LONG,
    Skips,
    faults,
)

# Mastodon's words and its relatives'. Somebody's own `visibility` column may mean anything else.
_NOT_PUBLIC = frozenset(("private", "direct", "limited", "followers", "specified"))
_NOBODY = {
    "": NO_AUTHOR,
    "[deleted]": DELETED,
    "[removed]": DELETED,
    "REDACTED": ANONYMISED,
    "[REDACTED]": ANONYMISED,
}
_OWN_WORDS = {platform.name: platform.own_words for platform in PLATFORMS if platform.own_words}


def screened(batch: PostBatch, records: Records, cells: Cells, skips: Skips) -> PostBatch:
    """A post with no words stays, empty: its author and its time still count."""
    left_out = _left_out(batch, records, cells)
    texts = batch.cells["text"]
    if faulty := faults(texts):
        texts = ["" if row in faulty else text for row, text in enumerate(texts)]
    words = _own_words(without_markup(texts), batch, records)
    if words is not texts and (emptied := faults(words)):
        words = ["" if row in emptied else text for row, text in enumerate(words)]
        faulty = emptied | faulty
    if gone := batch.cells.get("gone"):  # news of a deletion has no text
        faulty = {row: reason for row, reason in faulty.items() if not gone[row]}
    batch.cells["text"] = words
    for row, reason in sorted((faulty | left_out).items()):
        is_fault = reason in (NO_AUTHOR, TOO_LONG) or (
            reason == NO_TEXT and not (batch.exported or row in batch.images or texts[row].strip())
        )
        (skips.bad if is_fault else skips.expected)(reason, batch.origin.at(batch.lines[row]))
    if not left_out:
        return batch
    kept = batch.take([row for row in range(len(texts)) if row not in left_out])
    if originals := batch.cells.get("original_id"):
        rows = [row for row, reason in sorted(left_out.items()) if reason == NOT_A_POST and originals[row]]
        kept.bare_reposts = batch.take(rows) if rows else None
    return kept


def _left_out(batch: PostBatch, records: Records, cells: Cells) -> dict[int, str]:
    """Reasons by row. A later one overrules."""
    reasons: dict[int, str] = {}
    authors, texts = batch.cells["author"], batch.cells["text"]
    if not _NOBODY.keys().isdisjoint(map(str.strip, {*authors})):
        reasons |= {row: _NOBODY[name] for row, name in enumerate(map(str.strip, authors)) if name in _NOBODY}
    bracketed = [text for text in texts if text and text[0] == "["]
    if removed := {*filter(is_removed, bracketed)}:
        reasons |= {row: DELETED for row, text in enumerate(texts) if text in removed}
    for path in filter(records.has, ("deleted_at", "tweet.deleted_at")):
        reasons |= {row: DELETED for row, time in enumerate(records.fields(path)) if is_true(time)}
    beside_text = re.sub(r"[^._]*$", "visibility", batch.origin.columns.get("text", ""), count=1)
    for path in filter(records.has, {"visibility", "reblog.visibility", beside_text}):
        reasons |= {
            row: PRIVATE
            for row, cell in enumerate(records.fields(path))
            if cell.strip().lower() in _NOT_PUBLIC
        }
    reasons |= {row: PRIVATE for row, flag in enumerate(cells.get("private", ())) if flag and is_true(flag)}
    return reasons | {row: reason for row, reason in enumerate(cells.get("skip", ())) if reason}


def _own_words(texts: Sequence[str], batch: PostBatch, records: Records) -> Sequence[str]:
    """By the habits of each post's platform, which a table may give in a column."""
    if "platform" in batch.cells:
        names = [plain(name) or batch.platform for name in batch.cells["platform"]]
        for name in _OWN_WORDS.keys() & names:
            texts = [
                new if name == own else old
                for own, old, new in zip(names, texts, _OWN_WORDS[name](texts), strict=True)
            ]
        return texts
    hinted = (platform.name for platform in PLATFORMS if platform.hint and records.has(platform.hint))
    own_words = _OWN_WORDS.get(batch.platform or next(hinted, ""))
    return own_words(texts) if own_words else texts
