"""Reddit: dumps, the API's listings and tables of either. Hacker News quotes in the same way."""

import re
from collections.abc import Sequence

from byline.io.cells import is_removed, is_true
from byline.io.formats.literals import structured
from byline.io.formats.records import Records
from byline.io.platforms.layout import Cells, Layout, Platform, Record, dig, objects_in, where
from byline.io.platforms.pages import Page
from byline.io.skips import DELETED

# A line that opens with `>`, but not a spoiler (`>!`) or a face (`>.<`, `>:(`).
_QUOTATION = re.compile(r"^[ \t]{0,3}(?:>|&gt;)(?![!_:<]|\.(?:<|>|&[lg]t;)|&lt;).*\n*", re.MULTILINE)
_PROFILE = re.compile(r"(?:^|/)u(?:ser)?/([\w-]+)")
_KINDS = re.compile(r"Listing|more|t\d")


def _without_quotations(texts: Sequence[str]) -> Sequence[str]:
    return [_unquoted(text) if ">" in text or "&gt;" in text else text for text in texts]


def _without_quoted_lines(texts: Sequence[str]) -> Sequence[str]:
    """Hacker News parts a reply from its quotation by `<p>`, which many collectors drop. One line is then both."""
    return [
        words if "\n" in text else text for text, words in zip(texts, _without_quotations(texts), strict=True)
    ]


def _unquoted(text: str) -> str:
    words, found = _QUOTATION.subn("", text)
    return words.strip() if found else text


def _listing(thing: Record) -> list[Record] | None:
    """Comments (t1) with their replies, and submissions (t3). Private messages are t4."""
    kind, data = thing.get("kind"), structured(thing.get("data"))
    if not (isinstance(kind, str) and _KINDS.fullmatch(kind) and isinstance(data, dict)):
        return None
    if kind == "Listing":
        return objects_in(dig(data, "children"))
    return [data | {"replies": None}, *objects_in(data.get("replies"))] if kind in ("t1", "t3") else []


def _user_name(cell: str) -> str:
    """Some tools give `u/ana`, or the address of the profile."""
    profile = _PROFILE.search(cell) if "/" in cell else None
    return profile[1] if profile else cell


def _amend(records: Records, cells: Cells) -> None:
    texts, ids = [], []
    for body, title, selftext, id in zip(*map(cells.get, ("text", "title", "selftext", "id")), strict=True):
        parts = (part for part in (title, selftext) if part and not is_removed(part))
        texts.append(body or "\n\n".join(parts) or title or selftext)
        # Comments and submissions are numbered apart.
        ids.append(id if not id or "_" in id else f"t1_{id}" if body else f"t3_{id}")
    cells.update(text=texts, id=ids, author=[*map(_user_name, cells["author"])])
    if records.has("was_comment"):  # an inbox
        cells["private"] = records.fields("dest")
    cells["version"] = [time if is_true(time) else "" for time in cells["version"]]
    cells["skip"] = [DELETED if flag and is_true(flag) else "" for flag in cells["skip"]]


def _references(records: Records) -> Cells:
    """Only a submission has a `domain` or says if it `is_self`. Some tools give a comment its thread's `url`."""
    return {
        "links": where(
            records.fields("domain", "is_self", "url_overridden_by_dest"),
            records.fields("url_overridden_by_dest", "url"),
        )
    }


POSTS = Layout(
    "Reddit",
    "author subreddit|subreddit_id|link_id|selftext|created_utc body|selftext",
    {
        "author": "author.name author",
        "text": "body text",
        "title": "title",
        "selftext": "selftext",
        "id": "id",
        "time": "created_utc unix_timestamp timestamp",
        "version": "edited",
        "skip": "_meta.was_deleted_later",  # Arctic Shift keeps the text
    },
    _amend,
    roots="data",
    by_handle=True,
)
TABLES = [
    POSTS.variant(
        "4CAT", "author subreddit thread_id subject body", text="", title="subject", selftext="body"
    ),
    POSTS.variant(
        "minet",
        "subreddit title author_text points",
        author="author user",
        selftext="author_text",
        time="published_date",
    ),
    POSTS.variant(
        "minet",
        "comment_url points comment|text",
        author="author user",
        text="comment text",
        time="published_date",
    ),
    POSTS.variant("RedditExtractoR", "author golds title text", text="", selftext="text"),
    POSTS.variant(
        "RedditExtractoR",
        "author|comment_author golds comment",
        author="author comment_author",
        text="comment",
        time="timestamp date_utc",
    ),
]

REDDIT = Platform(
    "reddit",
    [*TABLES, POSTS],
    {"data": _listing},
    own_words=_without_quotations,
    hint="subreddit",
    references=_references,
    # `t2_` opens an account's id, which has no page.
    pages=[Page("https://www.reddit.com/user/{name}", handle=r"(?:/?u/|@)?(?!t2_)(?P<name>[\w-]{3,20})")],
)
HACKER_NEWS = Platform(
    "hackernews",
    own_words=_without_quoted_lines,
    pages=[Page("https://news.ycombinator.com/user?id={name}", handle=r"(?P<name>[\w-]{2,15})")],
    aliases=("hn",),
)
