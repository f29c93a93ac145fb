"""Each collecting tool's layout, on made-up posts."""

import json

import pytest
from look_alikes import POST, RECORDS, TIME

from byline import BylineError, read

LINK = "https://example.org/a/long/path"
WHOLE = "RT @src: all of the words"


def feeds(*inputs, **options):
    return {(one.id, one.handle): one.texts for one in read(*inputs, lang="en", strict=True, **options)}


def web_tweet(text, **legacy):
    user = {"user_results": {"result": {"rest_id": "7", "core": {"screen_name": "ana"}}}}
    return {"rest_id": "1", "core": user, "legacy": {"full_text": text, "user_id_str": "7", **legacy}}


SOURCE = {"core": {"user_results": {"result": {"legacy": {"screen_name": "src"}}}}}
LONG = SOURCE | {"note_tweet": {"note_tweet_results": {"result": {"text": "all of the words"}}}}
ANA = {"id": 7, "username": "ana"}
TWITTER = {
    "twarc-csv": (
        "id,conversation_id,referenced_tweets.retweeted.id,author_id,retweeted_username,text,author.username\n"
        "1,1,,7,,one\\ntwo,ana\n2,2,9,7,src,all of the words,ana\n3,3,8,7,,RT @gone: cut…,ana\n",
        ["one\ntwo", WHOLE, "RT @gone: cut…"],
    ),
    "twarc-csv as JSON": (
        'id,retweeted_user_id,author_id,text,author.username\n"""1""",,"""7""","""n\\u00e9\\nb""","""ana"""\n',
        ["né\nb"],
    ),
    "twarc page": (
        [
            {
                "data": [
                    {
                        "id": "2",
                        "author_id": "7",
                        "text": "RT @src: all…",
                        "referenced_tweets": [{"type": "retweeted", "id": "9"}],
                    }
                ],
                "includes": {
                    "users": [ANA, {"id": "5", "username": "src"}],
                    "tweets": [{"id": "9", "author_id": "5", "text": "all of the words"}],
                },
            }
        ],
        [WHOLE],
    ),
    "json2csv": (
        "id,user_id,user_screen_name,text,tweet_type,retweet_or_quote_screen_name\n"
        "1,7,ana,all of the words,retweet,src\n2,7,ana,mine,quote,src\n",
        [WHOLE, "mine"],
    ),
    "rtweet": (
        "user_id,status_id,screen_name,text,is_retweet,retweet_text,retweet_screen_name\n"
        "x7,x1,ana,all of the words,TRUE,all of the words,src\nx7,x2,ana,mine,FALSE,NA,NA\n",
        [WHOLE, "mine"],
    ),
    "academictwitteR": (
        "tweet_id,user_username,text,author_id,sourcetweet_type,sourcetweet_text\n"
        "1,ana,RT @src: all…,7,retweeted,all of the words\n2,ana,mine,7,quoted,theirs\n",
        [WHOLE, "mine"],
    ),
    "minet": (
        "id,timestamp_utc,user_screen_name,user_id,text\n"
        "1,1700000000,ana,7,Yes « bo: theirs — https://x.com/bo/status/5 »\n2,1700000001,ana,7,Il dit « non »\n",
        ["Yes", "Il dit « non »"],
    ),
    "twint": (
        "id,conversation_id,user_id,username,tweet,user_rt\n1,1,7,ana,RT @src: all…,all of the words\n",
        [WHOLE],
    ),
    "Zeeschuimer": (
        [{"data": web_tweet("RT @src: all…", retweeted_status_result={"result": {"tweet": LONG}})}],
        [WHOLE],
    ),
    "snscrape": (
        [
            {"_type": "Tweet", "id": 1, "date": TIME, "rawContent": "mine", "content": "mine", "user": ANA},
            {
                "id": 2,
                "date": TIME,
                "content": "RT @src: all…",
                "user": ANA,
                "retweetedTweet": {"content": "all of the words", "user": {"username": "src"}},
            },
        ],
        ["mine", WHOLE],
    ),
    "snscrape through pandas": (
        f"id,date,content,user\n1,{TIME},mine,\"{{'username': 'ana', 'id': 7, 'created': datetime.date(2020, 1, 2)}}\"\n",
        ["mine"],
    ),
    "Botometer": (
        [
            {
                "user": {"id_str": "7", "screen_name": "ana"},
                "timeline": [{"id": 1, "text": "one"}, {"id": 2, "text": "two"}],
                "mentions": [{"id": 3, "text": "theirs", "user": {"id_str": "8"}}],
            }
        ],
        ["one", "two"],
    ),
    "TwiBot-20": ([{"ID": "7", "profile": {"screen_name": "ana "}, "tweet": ["a", "a"]}], ["a", "a"]),
    "DMI-TCAT": ("id,time,from_user_name,text,from_user_id\n1,1700000000,ana,mine,7\n", ["mine"]),
    "4CAT": (
        "id,thread_id,timestamp,body,author,author_id,images\n1,1,,mine,ana,7,https://example.org/a.jpg\n",
        ["mine"],
    ),
}


@pytest.mark.parametrize("tool", TWITTER)
def test_tools_for_twitter(write, tool):
    content, texts = TWITTER[tool]
    assert feeds(write("export", content)) == {("7", "ana"): texts}


def test_twint_dates_its_clock(write):
    table = "conversation_id,created_at,date,time,timezone,user_id,username,tweet\n"
    table += "1,2024-03-05 11:00:00 Romance Standard Time,2024-03-05,11:00:00,+0100,7,ana,mine\n"
    assert [one.times for one in read(write("a.csv", table), lang="en")] == [[TIME]]


def test_academictwitter_takes_handles_and_no_posts_from_the_users_file(write, tmp_path):
    mine = {"id": "1", "text": "mine", "author_id": "7", "conversation_id": "1"}
    write("data_1.json", json.dumps([mine]))
    write("users_1.json", json.dumps({"users": [ANA], "tweets": [mine | {"id": "9", "author_id": "8"}]}))
    assert feeds(tmp_path) == {("7", "ana"): ["mine"]}


def test_an_x_archive_gives_long_and_community_posts_and_leaves_other_files_in(write, tmp_path):
    def tweet(id, text, **more):
        return {"tweet": {"id_str": id, "full_text": text, "created_at": TIME, **more}}

    edits = {"edit_info": {"initial": {"editTweetIds": ["5", "6"]}}}
    files = {
        "account": [{"account": {"accountId": "7", "username": "ana"}}],
        "tweets": [
            tweet("1", "@bo A &amp; long… https://t.co/a"),
            tweet("6", "fixed", **edits),
            tweet("5", "fxied", **edits),
        ],
        "note-tweet": [
            {"noteTweet": {"createdAt": TIME, "core": {"text": text}}} for text in ("Gone", "A & long post")
        ],
        "community-tweet": [tweet("2", "among us")],
        "twitter-circle-tweet": [tweet("3", "secret")],
    }
    for name, records in files.items():
        write(f"data/{name}.js", f"window.YTD.{name.replace('-', '_')}.part0 = {json.dumps(records)}")
    write("survey/others.csv", "author,text\nbo,beside\n")
    assert feeds(tmp_path) == {
        ("7", "ana"): ["among us", "@bo A & long post", "fixed"],
        ("bo", None): ["beside"],
    }
    with pytest.raises(BylineError, match="private"):
        read(tmp_path / "data/twitter-circle-tweet.js")


BLUESKY = {
    "minet": "did,uri,user_did,user_handle,text,original_text,links\n"
    f"1,at://did:plc:a/{POST}/1,did:plc:a,ana,See {LINK} now « bo: theirs »,See example.org/a/lo... now,{LINK}\n",
    "4CAT": "id,thread_id,timestamp,author,author_id,author_profile,body,links\n"
    f'1,1,,ana,did:plc:a,,See example.org/a/lo... now,"https://example.org/b,{LINK}"\n',
    "SDK": [
        {
            "author": {"did": "did:plc:a", "handle": "ana"},
            "record": {
                "text": "See example.org/a/lo... now",
                "facets": [{"index": {"byte_start": 4, "byte_end": 23}, "features": [{"uri": LINK}]}],
            },
        }
    ],
    "atrrr": f"uri,cid,author_handle,author_name,text\nat://did:plc:a/{POST}/1,c,ana,Ana,See {LINK} now\n",
}


@pytest.mark.parametrize("tool", BLUESKY)
def test_tools_for_bluesky(write, tool):
    assert feeds(write("export", BLUESKY[tool])) == {("did:plc:a", "ana"): [f"See {LINK} now"]}


def test_events_apply_in_order():
    def event(did, operation, key, text=None):
        commit = {"operation": operation, "collection": POST, "rkey": key, "record": text and {"text": text}}
        return {"did": did, "kind": "commit", "commit": commit}

    def account(did, status):
        return {"did": did, "kind": "account", "account": {"active": False, "status": status}}

    events = [
        *(event("a", "create", key, f"first {key}") for key in "123"),
        event("a", "delete", "1"),
        event("a", "update", "2", "edited"),
        event("a", "delete", "3"),
        event("a", "create", "3", "again"),
        event("stranger", "delete", "1"),
        event("b", "create", "1", "gone"),
        account("b", "deleted"),
        event("c", "create", "1", "stays"),
        account("c", "deactivated"),
    ]
    assert feeds(events) == {("a", None): ["edited", "again"], ("c", None): ["stays"]}
    assert len(read(events)) == 2


def test_a_deleted_tweet_goes_even_if_the_news_came_first():
    tweet = RECORDS["twitter v1"]
    news = {"delete": {"status": {"id_str": "1", "user_id_str": "77"}}}
    assert feeds([news, tweet, tweet | {"id_str": "2", "extended_tweet": None}]) == {
        ("77", "ana"): [tweet["text"]]
    }


@pytest.mark.parametrize("order", [1, -1])
def test_an_edited_status_counts_in_its_last_form(order):
    first = RECORDS["mastodon status"]
    quote = '<p class="quote-inline">RE: <a href="https://m.example/1">https://m.example/1</a></p>'
    edited = first | {"content": f"{quote}<p>last</p>", "edited_at": TIME}
    assert [*feeds([first, edited][::order]).values()] == [["last"]]


def test_rtoot_names_the_author_from_the_address(write):
    table = (
        "uri,url,content,visibility,reblogs_count,account\nu,https://m.example/@ana/1,<p>mine</p>,public,0,\n"
    )
    assert feeds(write("a.csv", table)) == {("ana@m.example", "ana@m.example"): ["mine"]}


def test_reddit_listings_give_replies_and_no_messages():
    def listing(*things):
        return {
            "kind": "Listing",
            "data": {"children": [{"kind": kind, "data": data} for kind, data in things]},
        }

    def comment(body, **more):
        return {"author": "ana", "subreddit": "tea", "body": body, "replies": ""} | more

    replies = listing(("t1", comment("&gt; theirs\n\nreply")), ("more", {"count": 3}))
    thread = [
        listing(("t3", {"author": "Ana", "title": "Title", "selftext": "[removed]"})),
        listing(("t1", comment(">!spoiler!<", replies=replies)), ("t4", comment("secret"))),
    ]
    assert feeds(thread) == {("Ana", None): ["Title", ">!spoiler!<", "reply"]}


@pytest.mark.parametrize(
    "table",
    [
        "id,thread_id,author,subreddit,subject,body\n1,1,ana,tea,Title,mine\n",
        "user,subreddit,title,author_text,points\nhttps://www.reddit.com/user/ana/submitted/,tea,Title,mine,1\n",
        "author,title,text,golds\nana,Title,mine,0\n",
    ],
)
def test_tables_of_reddit_submissions(write, table):
    assert feeds(write("a.csv", table)) == {("ana", None): ["Title\n\nmine"]}


def test_telegram_groups_are_read_and_chats_of_two_are_not(write):
    def chat(kind, id, text):
        said = {"id": 1, "type": "message", "date": TIME, "from": "Ana", "from_id": "user7", "text": text}
        joined = {"id": 2, "type": "service", "date": TIME, "actor": "Bo", "actor_id": "user8", "text": ""}
        return {"type": kind, "id": id, "messages": [said, joined]}

    pieces = [
        {"type": "blockquote", "text": "theirs"},
        "see ",
        {"type": "text_link", "text": "it", "href": LINK},
    ]
    chats = [
        chat("private_group", 1, pieces),
        chat("personal_chat", 2, "secret"),
        chat("public_channel", 3, "b"),
    ]
    path = write("result.json", json.dumps({"about": "", "chats": {"list": chats}}))
    assert feeds(path) == {("user7", "Ana"): [f"see it {LINK}", "b"]}
    with pytest.raises(BylineError, match="not public"):
        read(write("one.json", json.dumps(chats[1])))
