"""Tweets that need the files beside them: the X archive's, and academictwitteR's."""

import html
import re
from collections.abc import Callable
from typing import Any

from byline.errors import BylineError
from byline.io.cells import as_text
from byline.io.files.trees import File
from byline.io.formats.json_values import objects_beside
from byline.io.platforms.layout import Archive, Record, Unwrap, dig, objects_in
from byline.io.skips import NoPosts
from byline.io.times import as_time

_TWEETS = r"(tweets?|community-tweet)(-part\d+)?\.js"
X_ARCHIVE = Archive(
    "account.js", _TWEETS, r".*\.js|[^/]*_media[^/]*/.*|README\.txt|\.\./(assets/.*|Your archive\.html)"
)

_NOT_PUBLIC = re.compile(r"window\.YTD\.(deleted_|twitter_circle|direct_message)")
_INCLUDES = {"users", "tweets", "places", "media", "polls"}


def companion(file: File) -> Unwrap | None:
    if file.suffix == ".js" and (file.name.startswith("deleted-") or _NOT_PUBLIC.match(file.opening)):
        raise NoPosts(
            f"{file.label} holds deleted or private posts, and byline reads none. Give the archive."
        )
    if file.opening.startswith("window.YTD"):
        return _archived(file)
    if re.fullmatch(r"users_\d*\.json", file.name):
        return lambda record: [] if record.keys() <= _INCLUDES else None
    if re.fullmatch(r"data_\d*\.json", file.name):
        parts = objects_beside(file, file.name.replace("data", "users"))
        if includes := {key: items for part in parts for key, items in part.items() if key in _INCLUDES}:
            complete = with_includes(includes)
            return lambda tweet: [complete(tweet)]
    return None


def with_includes(includes: Any) -> Callable[[Record], Record]:
    """Gives a tweet of API v2 its author and the tweets that it refers to, as twarc's `flatten` does."""
    users, tweets = (
        {as_text(item.get("id")): item for item in objects_in(dig(includes, key))}
        for key in ("users", "tweets")
    )

    def signed(tweet: Record) -> Record:
        return {"author": users.get(as_text(tweet.get("author_id")))} | tweet

    def complete(tweet: Record) -> Record:
        references = objects_in(tweet.get("referenced_tweets"))
        whole = [signed(tweets.get(as_text(other.get("id")), {})) | other for other in references]
        return signed(tweet) | {"referenced_tweets": whole}

    return complete


def _archived(file: File) -> Unwrap:
    """An archive's tweet has no author, and a long post's whole text is in another file, under another id."""
    account = dig(next(objects_beside(file, "account.js"), None), "account")
    user = {"id_str": dig(account, "accountId"), "screen_name": dig(account, "username")}
    notes: dict[str | None, list[str]] = {}
    for note in objects_beside(file, "note-tweet.js"):
        time = as_time(as_text(dig(note, "noteTweet", "createdAt")))
        notes.setdefault(time and time[:10], []).append(as_text(dig(note, "noteTweet", "core", "text")))

    def tweets(record: Record) -> list[Record]:
        tweet = record.get("tweet", record)
        if not isinstance(text := dig(tweet, "full_text"), str) or "deleted_at" in tweet:
            return []
        if not user["id_str"]:
            raise BylineError(
                f"{file.label} does not say whose posts these are. Give the whole X archive, with account.js."
            )
        if "…" in text and (time := as_time(as_text(tweet.get("created_at")))):
            text = _whole(text, notes.get(time[:10], []))
        return [tweet | {"user": user, "full_text": text, "archived_media": _media(tweet)}]

    return tweets


def _whole(cut: str, notes: list[str]) -> str:
    """A reply's mentions are in the tweet alone."""
    mentions = re.split(r"(?<!\S)(?=[^@\s])", cut, maxsplit=1)[0]
    start = html.unescape(cut[len(mentions) :]).rpartition("…")[0].partition("https://")[0].rstrip()
    for note in notes:
        if start and (note.startswith(start) or note.startswith(mentions + start)):
            return note if note.startswith(mentions) else mentions + note
    return cut


def _media(tweet: Record) -> str:
    if tweet["full_text"].startswith("RT @"):  # its pictures are somebody else's
        return ""
    items = objects_in(dig(tweet, "extended_entities", "media") or dig(tweet, "entities", "media"))
    names = [
        as_text(item.get("media_url_https") or item.get("media_url")).rpartition("/")[2] for item in items
    ]
    id = tweet.get("id_str") or tweet.get("id")
    return "\n".join(
        f"{folder}_media/{id}-{name}" for name in names for folder in ("tweets", "tweet", "community_tweet")
    )
