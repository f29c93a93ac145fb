"""4CAT's tables, which have the same columns for dozens of platforms and do not say which."""

from byline.io.platforms.layout import Layout, Platform

FOURCAT = Layout(
    "4CAT",
    "id thread_id body timestamp author|author_id",
    {
        "author": "author_id author",
        "handle": "author_username author",
        "text": "body",
        "id": "id",
        "time": "unix_timestamp timestamp",
        "reposted": "unix_timestamp_forwarded_from",
        "original_handle": "author_forwarded_from_username",
    },
)

ANY_PLATFORM = Platform("", [FOURCAT])
