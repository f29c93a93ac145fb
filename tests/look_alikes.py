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
