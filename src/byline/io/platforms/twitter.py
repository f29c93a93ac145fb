"""Twitter and X: the APIs, the web client's responses, and the tools that collect them."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from byline.io.cells import as_text
from byline.io.formats.literals import structured
from byline.io.formats.records import Records
from byline.io.platforms.layout import Cells, Layout, Platform, Record, objects_in
from byline.io.platforms.pages import Page
from byline.io.platforms.twitter_files import X_ARCHIVE, companion, with_includes
from byline.io.times import as_time

_QUOTE_OPENING, _QUOTE_CLOSING = re.compile(r" ?« @?\w{1,30}: "), re.compile(r" — https?://\S+ »")


def _page(page: Record) -> list[Record] | None:
    """A page of API v2. Its `includes` are other people's tweets, which only complete retweets."""
    tweets = objects_in(page.get("data"))
    if not (
        "includes" in page or "__twarc" in page or (tweets and {"author_id", "text"} <= tweets[0].keys())
    ):
        return None
    if "text" in page:  # a flattened tweet
        return None
    flattened = {key: page.get(f"includes.{key}", page.get(f"includes_{key}")) for key in ("users", "tweets")}
    complete = with_includes(structured(page.get("includes")) or flattened)
    return [complete(tweet) for tweet in tweets if "text" in tweet]


def _amend_edits(records: Records, cells: Cells) -> None:
    """Each edit of a tweet has an id of its own, and lists those before it."""
    ids, versions = [*cells["id"]], [""] * len(records)
    for row, edits in enumerate(cells["edits"]):
        if "," in edits and ids[row] in (chain := [*map(as_text, structured(edits) or ())]):
            ids[row], versions[row] = chain[0], ids[row]
    cells.update(id=ids, version=versions)


def _amend_v2(records: Records, cells: Cells) -> None:
    originals, handles = [*cells["original"]], [*cells["original_handle"]]
    referenced = records.items("referenced_tweets")
    found = (
        referenced.fields("type"),
        referenced.fields("note_tweet.text", "text"),
        referenced.fields("author.username", "author_user.username"),
    )
    for row, kind, text, handle in zip(referenced.lines, *found, strict=True):
        if kind == "retweeted" and text:
            originals[row], handles[row] = text, handle
    # A retweet's `note_tweet` is the original's.
    texts = zip(cells["text"], records.fields("text"), strict=True)
    for row, (whole, shown) in enumerate(texts):
        if shown.startswith("RT @") and whole != shown:
            originals[row], handles[row] = whole, handles[row] or shown[4:].partition(":")[0]
    cells.update(original=originals, original_handle=handles)
    if records.objects is None and records.has("__twarc.url"):
        _unescape(cells)
    _amend_edits(records, cells)


def _amend_twarc_csv(records: Records, cells: Cells) -> None:
    _unescape(cells)
    _amend_edits(records, cells)


def _unescape(cells: Cells) -> None:
    """twarc-csv writes a line break as `\\n`, or on request every cell as JSON."""
    if any(author.startswith('"') for author in cells["author"]):
        cells.update({role: [*map(_from_json, column)] for role, column in cells.items()})
        return
    for role in ("text", "original"):
        cells[role] = [text.replace("\\n", "\n") for text in cells[role]]


def _from_json(cell: str) -> str:
    if cell.startswith('"'):
        with suppress(ValueError):
            return as_text(json.loads(cell))
    return cell


def _amend_json2csv(records: Records, cells: Cells) -> None:
    cells["reposted"] = [kind if kind == "retweet" else "" for kind in cells["reposted"]]


def _amend_tidy(records: Records, cells: Cells) -> None:
    sources = zip(records.fields("sourcetweet_type"), records.fields("sourcetweet_text"), strict=True)
    cells["original"] = [text if kind == "retweeted" else "" for kind, text in sources]


def _amend_minet(records: Records, cells: Cells) -> None:
    cells["text"] = [_without_quote(text) if " »" in text else text for text in cells["text"]]


def _without_quote(text: str) -> str:
    """minet pastes a quoted tweet in as `« handle: words — link »`, and that may hold another."""
    opening = _QUOTE_OPENING.search(text)
    closings = [*_QUOTE_CLOSING.finditer(text, opening.end())] if opening else []
    return (text[: opening.start()] + text[closings[-1].end() :]).strip() if opening and closings else text


def _amend_rtweet(records: Records, cells: Cells) -> None:
    """rtweet puts an x before each id, to keep spreadsheets from rounding it."""
    for role in ("author", "id"):
        cells[role] = [id.removeprefix("x") for id in cells[role]]


def _amend_twint(records: Records, cells: Cells) -> None:
    """Before 2020, `user_rt` held a handle. `created_at` ends in the name of a zone, which may be unclear."""
    cells["original"] = [
        whole if text.startswith("RT @") else ""
        for text, whole in zip(cells["text"], cells["original"], strict=True)
    ]
    parts: Sequence[Sequence[str]] = [records.fields(name) for name in ("date", "time", "timezone")]
    local = (" ".join(time).strip() for time in zip(*parts, strict=True))
    cells["time"] = [as_time(time) or other for time, other in zip(cells["time"], local, strict=True)]


def _v1_text(tweet: str = "") -> str:
    return f"{tweet}extended_tweet.full_text {tweet}full_text {tweet}text"


def _web(tweet: str, *paths: str) -> str:
    return " ".join(f"{tweet}{wrapper}{path}" for path in paths for wrapper in ("", "tweet."))


_WEB_TEXT = ("note_tweet.note_tweet_results.result.text", "legacy.full_text")
_WEB_HANDLE = ("core.user_results.result.core.screen_name", "core.user_results.result.legacy.screen_name")
_WEB_RETWEET = "legacy.retweeted_status_result.result."

V1 = Layout(
    "Twitter API v1.1",
    "user.id_str|user.screen_name user.id_str|user.id text|full_text",
    {
        "author": "user.id_str user.id",
        "handle": "user.screen_name",
        "text": f"original_text {_v1_text()}",
        "id": "id_str id",
        "time": "created_at",
        "lang": "lang",
        "edits": "edit_history.edit_tweet_ids",
        "original": _v1_text("retweeted_status."),
        "original_handle": "retweeted_status.user.screen_name",
    },
    _amend_edits,
)
ARCHIVE = V1.variant(
    "X archive",
    "archived_media user.id_str",
    edits="edit_info.initial.editTweetIds edit_info.edit.editControlInitial.editTweetIds",
    image="archived_media",
)
JSON2CSV = V1.variant(
    "twarc json2csv",
    "user_id text tweet_type retweet_or_quote_screen_name",
    _amend_json2csv,
    reposted="tweet_type",
    original_handle="retweet_or_quote_screen_name",
)
DELETION = Layout(
    "Twitter API v1.1",
    "delete.status.id_str|delete.status.id",
    {"author": "user_id_str user_id", "id": "id_str id", "gone": "id_str id"},
    roots="delete.status",
)
V2 = Layout(
    "Twitter API v2",
    "author_id text conversation_id|referenced_tweets|edit_history_tweet_ids|public_metrics.like_count|__twarc",
    {
        "author": "author_id",
        "handle": "author.username author_user.username username",
        "text": "note_tweet.text text",
        "id": "id",
        "time": "created_at",
        "lang": "lang",
        "edits": "edit_history_tweet_ids",
        "original": "",
        "original_handle": "retweeted_username",
    },
    _amend_v2,
    roots="data",
)
TWARC_CSV = V2.variant(
    "twarc-csv",
    "author_id text referenced_tweets.retweeted.id|retweeted_user_id",
    _amend_twarc_csv,
    reposted="referenced_tweets.retweeted.id retweeted_user_id",
)
TIDY = V2.variant(
    "academictwitteR", "author_id text sourcetweet_type", _amend_tidy, handle="user_username", id="tweet_id"
)
WEB = Layout(
    "X web client",
    "legacy.full_text",
    {
        "author": "legacy.user_id_str core.user_results.result.rest_id",
        "handle": " ".join(_WEB_HANDLE),
        "text": " ".join(_WEB_TEXT),
        "id": "rest_id legacy.id_str",
        "time": "legacy.created_at",
        "lang": "legacy.lang",
        "edits": "edit_control.edit_tweet_ids edit_control.edit_control_initial.edit_tweet_ids",
        "original": _web(_WEB_RETWEET, *_WEB_TEXT),
        "original_handle": _web(_WEB_RETWEET, *_WEB_HANDLE),
        "private": "trusted_friends_info_result.__typename",  # for a Twitter circle
    },
    _amend_edits,
    roots="data.tweet data tweet",
)
SNSCRAPE = Layout(
    "snscrape or twscrape",
    "user.id user.username rawContent|content date",
    {
        "author": "user.id_str user.id",
        "handle": "user.username",
        "text": "rawContent content",
        "id": "id_str id",
        "time": "date",
        "edits": "editState.editTweetIds editControl.edit_tweet_ids",
        "original": "retweetedTweet.rawContent retweetedTweet.content",
        "original_handle": "retweetedTweet.user.username",
    },
    _amend_edits,
)
MINET = Layout(
    "minet",
    "user_id user_screen_name timestamp_utc text",
    {
        "author": "user_id",
        "handle": "user_screen_name",
        "text": "text",
        "time": "timestamp_utc",
        "image": "media_files",
    },
    _amend_minet,
)
RTWEET = Layout(
    "rtweet",
    "user_id status_id text is_retweet",
    {
        "author": "user_id",
        "handle": "screen_name",
        "text": "text",
        "id": "status_id",
        "reposted": "is_retweet",
        "original": "retweet_text",
        "original_handle": "retweet_screen_name",
    },
    _amend_rtweet,
)
TWINT = Layout(
    "twint",
    "conversation_id user_id username tweet",
    {"author": "user_id", "handle": "username", "text": "tweet", "time": "created_at", "original": "user_rt"},
    _amend_twint,
)
TCAT = Layout(
    "DMI-TCAT",
    "from_user_id from_user_name text",
    {"author": "from_user_id", "handle": "from_user_name", "text": "text"},
)
TWIBOT = Layout(
    "TwiBot-20",
    "profile.screen_name tweet author_id",
    {"author": "author_id", "handle": "profile.screen_name", "text": "tweet"},
)

TWITTER = Platform(
    "twitter",
    [MINET, TWINT, RTWEET, TIDY, TWARC_CSV, JSON2CSV, ARCHIVE, WEB, SNSCRAPE, V1, V2, DELETION, TCAT, TWIBOT],
    {"data": _page},
    companion=companion,
    archive=X_ARCHIVE,
    pages=[
        # By id first, since handles change hands. Ids have these lengths, and a shorter one may be a row number.
        Page("https://x.com/i/user/{id}", id=r"(?P<id>[1-9](?:\d{6,9}|\d{17,18}))"),
        Page("https://x.com/{name}", handle=r"@?(?P<name>\w{1,15})"),
    ],
    aliases=("x", "twitterx", "xtwitter"),
    links="note_tweet.entities.urls extended_tweet.entities.urls entities.urls legacy.entities.urls outlinks "
    "urls_expanded_url",
)
