"""Reddit's dumps of comments and submissions."""

from typing import Any

from byline.readers.platforms.found import Finds, Found, string
from byline.readers.skips import DELETED

MARKS = {"subreddit", "subreddit_id", "link_id", "selftext", "created_utc"}
_GONE = ("[deleted]", "[removed]")


def from_record(record: dict[str, Any]) -> Finds | None:
    if "author" not in record or MARKS.isdisjoint(record) or record.keys().isdisjoint(("body", "title")):
        return None
    if "text" in record:  # somebody's own table of Reddit posts
        return None
    if "body" in record:
        kind, text = "t1", record["body"]
    else:
        parts = (string(record.get(key)) for key in ("title", "selftext"))
        kind, text = "t3", "\n\n".join(part for part in parts if part and part not in _GONE)
    if text in _GONE:
        return [DELETED]
    id = record.get("id")  # comments and submissions are numbered apart
    return [Found(record["author"], text, None, id and f"{kind}_{id}", record.get("created_utc"))]
