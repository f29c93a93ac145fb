"""One made-up post, as each platform would export it."""

TEXT = "Tea & toast https://example.org/a/long/path"
ESCAPED = TEXT.replace("&", "&amp;")
HTML = (
    '<p>Tea &amp; toast <a href="https://example.org/a/long/path"><span class="invisible">https://</span>'
    '<span class="ellipsis">example.org/a/lo</span><span class="invisible">ng/path</span></a></p>'
)
TIME = "2024-03-05T10:00:00Z"
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
POST = "app.bsky.feed.post"

_V2 = {"id": "1", "author_id": "77", "text": ESCAPED, "lang": "en", "created_at": TIME}
_SKEET = {
    "$type": POST,
    "text": "Tea & toast example.org/a/lo...",
    "langs": ["en-GB"],
    "createdAt": TIME,
    "facets": [{"index": {"byteStart": 12, "byteEnd": 31}, "features": [{"uri": TEXT[12:]}]}],
}
_CARD = {"$type": POST, "text": "Tea & toast", "createdAt": TIME, "embed": {"external": {"uri": TEXT[12:]}}}
_COMMIT = {"operation": "create", "collection": POST, "rkey": "1", "record": _SKEET}

RECORDS = {
    "twitter v1": {
        "id_str": "1",
        "text": "Tea &amp; to…",
        "extended_tweet": {"full_text": ESCAPED},
        "created_at": "Tue Mar 05 10:00:00 +0000 2024",
        "lang": "en",
        "user": {"id_str": "77", "screen_name": "ana"},
    },
    "twitter v2 page": {
        "data": [_V2],
        "includes": {"users": [{"id": "77", "username": "ana"}], "tweets": [_V2 | {"author_id": "5"}]},
    },
    "twitter v2 stream": {"data": _V2, "includes": {"users": [{"id": "77", "username": "ana"}]}},
    "twitter v2 flattened": _V2 | {"author": {"username": "ana"}, "conversation_id": "1"},
    "mastodon status": {
        "uri": "https://example.social/users/ana/statuses/1",
        "account": {"acct": "ana", "url": "https://example.social/@ana"},
        "content": HTML,
        "visibility": "unlisted",
        "created_at": TIME,
        "reblog": None,
    },
    "mastodon activity": {
        "type": "Create",
        "actor": "https://example.social/users/ana",
        "to": [PUBLIC],
        "object": {
            "id": "https://example.social/users/ana/statuses/1",
            "content": HTML,
            "contentMap": {"en": HTML},
            "published": TIME,
            "attachment": [{"url": "/media_attachments/files/1.png"}],
        },
    },
    "jetstream": {"did": "did:plc:ana", "kind": "commit", "commit": _COMMIT},
    "jetstream envelope": {"$type": "message", "payload": {"did": "did:plc:ana", **_COMMIT}},
    "tap": {
        "type": "record",
        "record": {
            "did": "did:plc:ana",
            "action": "create",
            "collection": POST,
            "rkey": "1",
            "record": _SKEET,
        },
    },
    "app view": {
        "post": {
            "uri": f"at://did:plc:ana/{POST}/1",
            "author": {"did": "did:plc:ana", "handle": "ana.example.org"},
            "record": _CARD,
        }
    },
    "reddit comment": {"author": "ana", "id": "a", "body": ESCAPED, "created_utc": "1709632800"},
    "reddit submission": {
        "author": "ana",
        "title": "Tea &amp;",
        "selftext": TEXT[6:],
        "created_utc": 1709632800.0,
    },
}

_MESSAGE = {"id": 1, "type": "message", "date": TIME, "from": "Ana", "from_id": "user7"}
_QUOTATION = {"_": "MessageEntityBlockquote", "offset": 0, "length": 3}
_COMMENT = {"author": "ana", "subreddit": "tea", "body": TEXT, "edited": 1.5, "replies": ""}
_RETWEET = {"edit_history_tweet_ids": ["1", "2"], "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
TOOLS = [
    {"type": "private_group", "id": 1, "messages": [_MESSAGE | {"text": ["a", {"text": "b", "href": "c"}]}]},
    {
        "peer_id": {"chat_id": 1},
        "from_id": {"user_id": 7},
        "date": TIME,
        "message": TEXT,
        "entities": [_QUOTATION],
    },
    {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": _COMMENT}]}},
    {"data": [_V2 | _RETWEET], "includes": {"users": [{"id": "77"}], "tweets": [_V2]}},
    {"data": {"rest_id": "1", "legacy": {"full_text": TEXT, "user_id_str": "7"}}},
    {"user": {"id_str": "7"}, "timeline": [RECORDS["twitter v1"]]},
    {"ID": "7", "profile": {"screen_name": "ana"}, "tweet": ["a", "b"], "time": [TIME, TIME]},
    {"uri": "u", "user_did": "d", "text": TEXT, "links": TEXT[12:], "repost_by_user_did": "e"},
    {"author": "ana", "text": TEXT, "date": "5/3/24", "time": "10:00", "image": "a.png", "type": "bot"},
]
ODD_VALUES = [None, 7, -1, 1e300, True, "", "x", "at://", "[{", [], {}, [None], [[]], [{}], {"id": []}]
