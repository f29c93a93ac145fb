"""The same posts give the same authors, whatever holds them."""

import json
from datetime import UTC, datetime
from html import escape

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byline import read

POST = "app.bsky.feed.post"


def clock(number):
    return datetime.fromtimestamp(1_709_632_800 + 61 * number, UTC)


def tweet(number, author, text, repost):
    record = {
        "id_str": str(number + 1),
        "created_at": f"{clock(number):%a %b %d %H:%M:%S +0000 %Y}",
        "full_text": f"RT @src: {text[:2]}…" if repost else text,
        "user": {"id_str": str(author), "screen_name": f"u{author}"},
    }
    return record | (
        {"retweeted_status": {"full_text": text, "user": {"screen_name": "src"}}} if repost else {}
    )


def tweet_v2(number, author, text, repost):
    original = {"type": "retweeted", "id": "9", "text": text, "author": {"username": "src"}}
    return {
        "id": str(number + 1),
        "conversation_id": "1",
        "author_id": str(author),
        "author": {"username": f"u{author}"},
        "created_at": clock(number).isoformat(),
        "text": f"RT @src: {text[:2]}…" if repost else text,
        "referenced_tweets": [original] if repost else None,
    }


def status(number, author, text, repost):
    content = f"<p>{escape(text).replace(chr(10), '<br>')}</p>"
    return {
        "id": str(number + 1),
        "created_at": clock(number).isoformat(),
        "visibility": "public",
        "account": {"acct": f"u{author}", "url": f"https://m.example/@u{author}"},
        "content": "" if repost else content,
        "reblog": {"content": content, "account": {"acct": "src"}} if repost else None,
    }


def feed_item(number, author, text, repost):
    account, time = {"did": f"did:plc:{author}", "handle": f"u{author}"}, clock(number).isoformat()
    post = {
        "uri": f"at://did:plc:a/{POST}/{number}",
        "author": {"did": "did:plc:src", "handle": "src"} if repost else account,
        "record": {"text": text, "createdAt": "2020-01-01T10:00:00Z" if repost else time},
    }
    return {"post": post, "reason": {"by": account, "indexedAt": time} if repost else None}


def message(number, author, text, repost):
    sender = {"_": "PeerUser", "user_id": author}
    forward = {"date": "2020-01-01", "from_name": "src"} if repost else None
    place = {"id": number + 1, "peer_id": {"channel_id": 5}, "date": clock(number).isoformat()}
    return place | {"_": "Message", "from_id": sender, "message": text, "fwd_from": forward}


def comment(number, author, text, repost):
    place = {"id": f"c{number}", "subreddit": "tea", "created_utc": clock(number).timestamp()}
    return place | {"author": f"u{author}", "body": "> theirs\n\n" + "RT @src: " * repost + text}


# With how each names author 7, and a record of which nothing may be read.
PLATFORMS = {
    tweet: ("{}", {"limit": {"track": 3}}),
    tweet_v2: ("{}", None),
    status: ("u{}@m.example", status(99, 8, "secret", False) | {"visibility": "direct"}),
    feed_item: ("did:plc:{}", None),
    message: ("user{}", message(99, 8, "secret", False) | {"peer_id": {"user_id": 8}}),
    comment: ("u{}", comment(99, 8, "", False) | {"body": "[removed]"}),
}


def containers(records, folder):
    flat, nested = pd.json_normalize(records), pd.DataFrame(records)
    snake = flat.rename(columns=lambda name: name.replace(".", "_").replace("At", "_at"))
    texts = {
        "lines.jsonl": "\n".join(map(json.dumps, records)),
        "page.json": json.dumps({"results": records, "cursor": "x"}, indent=1),
        "flat.jsonl": flat.to_json(orient="records", lines=True),
        "dotted.csv": flat.to_csv(),
        "snake.tsv": snake.to_csv(sep="\t", index=False),
        "printed.csv": nested.to_csv(index=False),
        "windows.csv": "\ufeff" + flat.to_csv(sep=";", index=False).replace("\n", "\r\n"),
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    (folder / "excel.txt").write_bytes(texts["snake.tsv"].encode("utf-16"))
    flat.to_parquet(folder / "flat.parquet")
    nested.to_parquet(folder / "nested.parquet")
    files = {name: folder / name for name in (*texts, "excel.txt", "flat.parquet", "nested.parquet")}
    polars = pl.read_parquet(files["nested.parquet"])
    return files | {"records": records, "pandas": nested, "normalised": flat, "polars": polars}


texts = st.text("ab ,;\"'<3é😀\n", max_size=12).map(lambda middle: f"w{middle}w".replace("\n\n", "\n"))


@pytest.mark.parametrize("make", PLATFORMS)
@settings(max_examples=8, deadline=None)
@given(posts=st.lists(st.tuples(st.integers(1, 3), texts, st.booleans()), min_size=1, max_size=6))
def test_the_same_posts_give_the_same_authors(tmp_path_factory, make, posts):
    name, unread = PLATFORMS[make]
    records = [make(number, *post) for number, post in enumerate(posts)]
    expected = {}
    for number, (author, text, repost) in enumerate(posts):
        post = ("RT @src: " * repost + text, f"{clock(number):%Y-%m-%dT%H:%M:%SZ}")
        expected.setdefault(name.format(author), []).append(post)
    records += [records[0], *filter(None, [unread])]
    for container, held in containers(records, tmp_path_factory.getbasetemp()).items():
        found = {
            one.id: [*zip(one.texts, one.times, strict=True)] for one in read(held, lang="en", strict=True)
        }
        assert found == expected, container


@pytest.mark.parametrize("form", [list, pd.json_normalize])
def test_a_named_column_takes_its_role_and_no_other(form):
    extra = {"who": "Ana", "english": "translated", "when": "2001-02-03 04:05"}
    records = form([status(0, 1, "words", True) | extra, PLATFORMS[status][1] | extra])
    plain = ("u1@m.example", ["RT @src: words"], ["2024-03-05T10:00:00Z"])
    for options, role, value in (
        ({"author_column": "who"}, 0, "Ana"),
        ({"text_column": "english"}, 1, ["RT @src: translated"]),
        ({"text_column": "content"}, 1, plain[1]),
        ({"time_column": "when"}, 2, ["2001-02-03T04:05:00Z"]),
    ):
        (author,) = read(records, lang="en", **options)
        assert (author.id, author.texts, author.times) == (*plain[:role], value, *plain[role + 1 :])
