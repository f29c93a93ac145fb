"""Twitter's API v1.1 and v2 (twarc), and the X archive."""

from typing import Any

from byline.readers.platforms.found import Finds, Found, dig, listed, repost, string
from byline.readers.skips import NOT_A_POST

_NOTICES = {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}
_V2_ONLY = {"__twarc", "edit_history_tweet_ids", "conversation_id", "referenced_tweets", "public_metrics"}
_MEDIA_FOLDERS = ("tweets_media", "tweet_media")


def from_api(record: dict[str, Any]) -> Finds | None:
    user = record.get("user")
    if isinstance(user, dict) and ("id_str" in user or {"id", "screen_name"} <= user.keys()):
        return [_v1(record, user.get("id_str") or user.get("id"), user.get("screen_name"))]
    if len(record) == 1 and not _NOTICES.isdisjoint(record):
        return [NOT_A_POST]
    if {"author_id", "text"} <= record.keys() and not _V2_ONLY.isdisjoint(record):
        return [_v2(record, {})]
    tweets = listed(record.get("data"))
    if "includes" in record or "__twarc" in record or (tweets and dig(tweets[0], "author_id")):
        users = listed(dig(record, "includes", "users"))
        handles = {string(dig(user, "id")): dig(user, "username") for user in users}
        found: Finds = [
            _v2(tweet, handles) if dig(tweet, "text") is not None else NOT_A_POST for tweet in tweets
        ]
        return found or [NOT_A_POST]
    return None


def from_archive(record: Any, account: Any) -> Finds:
    """`account` is the record in account.js."""
    tweet = dig(record, "tweet") or record
    post = _v1(tweet, dig(account, "account", "accountId"), dig(account, "account", "username"))
    if string(post.text).startswith("RT @"):  # its pictures are somebody else's
        return [post]
    media = listed(dig(tweet, "extended_entities", "media") or dig(tweet, "entities", "media"))
    names = [
        string(dig(item, "media_url_https") or dig(item, "media_url")).rpartition("/")[2] for item in media
    ]
    return [
        post._replace(
            images=tuple(f"{folder}/{post.id}-{name}" for name in names for folder in _MEDIA_FOLDERS)
        )
    ]


def _v1(tweet: Any, author: Any, handle: Any) -> Found:
    original = dig(tweet, "retweeted_status")
    text = repost(dig(original, "user", "screen_name"), _whole_text(original)) or _whole_text(tweet)
    id = dig(tweet, "id_str") or dig(tweet, "id")
    return Found(author, text, handle, id, dig(tweet, "created_at"), dig(tweet, "lang"))


def _whole_text(tweet: Any) -> Any:
    return dig(tweet, "extended_tweet", "full_text") or dig(tweet, "full_text") or dig(tweet, "text")


def _v2(tweet: dict[str, Any], handles: dict[str, Any]) -> Found:
    author, text = tweet.get("author_id"), tweet.get("text")
    if not string(text).startswith("RT @"):
        text = dig(tweet, "note_tweet", "text") or text
    handle = dig(tweet, "author", "username") or tweet.get("username") or handles.get(string(author))
    return Found(author, text, handle, tweet.get("id"), tweet.get("created_at"), tweet.get("lang"))
