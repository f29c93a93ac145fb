"""Rules for posts in anybody's table: markup, copies, lists, times, languages, identity and encodings."""

import json

import pandas as pd
import pytest

from byline import Author, BylineError, read
from byline.cli import run

SPANISH = [
    "Volvimos a casa por la orilla del río y hablamos de cualquier cosa",
    "Mañana tengo que levantarme temprano para llevar a los niños al colegio",
    "No sé por qué siempre llueve cuando me olvido el paraguas en casa",
]


def feeds(*inputs, **options):
    return {author.id: author.texts for author in read(*inputs, lang="en", **options)}


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>Tea &amp; toast</p><p>later</p>", "Tea & toast\nlater"),
        ('See <a href="https://example.org">this</a><br>now', "See this\nnow"),
        ("<b>Mind</b> x<y and y>z, and <script> too", "Mind x<y and y>z, and  too"),
        ("<blockquote>theirs</blockquote><p>mine</p>", "mine"),
        *((text, text) for text in ("I <3 soup", "a < b > c", "use <br> here", "`<b>x</b>` is bold", "> me")),
    ],
)
def test_markup_goes_and_words_stay(cell, text):
    assert feeds([{"author": "a", "text": cell}]) == feeds({"a": [cell]}) == {"a": [text]}


@pytest.mark.parametrize("more", [{"platform": "Reddit"}, {"platform": "hacker news"}, {"subreddit": "tea"}])
def test_quotations_go_where_the_table_shows_the_platform(more):
    texts = ["> theirs\n> too\n\nmine", ">.< oh", "> theirs\n> alone", "[ Removed by Reddit ]"]
    assert feeds([{"author": "a", "text": text} | more for text in texts], strict=True) == {
        "a": ["mine", ">.< oh"]
    }


@pytest.mark.parametrize(
    ("platform", "texts"), [("hackernews", ["> their wordsMine", "x"]), ("reddit", ["x"])]
)
def test_a_quotation_of_one_line_may_have_its_reply_run_on(platform, texts):
    rows = [{"author": "a", "text": text, "platform": platform} for text in ("> their wordsMine", "x")]
    assert feeds(rows) == {"a": texts}


def test_one_author_text_and_time_is_one_post(write):
    table = write("a.csv", "author,text,time\na,x,2024-03-05 10:00\na,x,2024-03-05 11:00\n")
    other = write("b.jsonl", [{"author": "A", "text": "x", "time": 1709632800}])
    for times in (True, False):
        assert feeds(table, other, times=times) == {"a": ["x", "x"]}
    assert feeds(Author("a", ["x", "x"], times=["2024-03-05 10:00"] * 2)) == {"a": ["x"]}


def test_a_day_does_not_overrule_ids(write):
    table = write("a.csv", "id,author,text,date\n1,a,x,2024-03-05\n2,a,x,2024-03-05\n")
    assert feeds(table) == {"a": ["x", "x"]}


def test_a_file_under_two_names_counts_once_and_a_bots_repeats_stay(write, tmp_path):
    rows = "author,text\n" + "a,x\n" * 2000
    write("a.csv", rows), write("copy of a.csv", rows), write("longer.csv", rows + "a,y\n")
    corpus = read(tmp_path, lang="en")
    assert ([len(author.texts) for author in corpus], corpus.skipped) == ([4001], {"input given twice": 1})


def test_wholesale_doubling_is_reported(write):
    rows = "".join(f"u{at % 3},post {at}\n" for at in range(9))
    for content, reported in ((rows * 2, True), (rows + "bot,x\nbot,x\n", False)):
        [*(corpus := read(write("a.csv", "author,text\n" + content), lang="en"))]
        assert any("twice" in notice for notice in corpus.notices()) == reported


def test_lists_of_posts_are_posts(write, tmp_path):
    times = [f"2024-03-05T1{hour}:00:00Z" for hour in range(3)]
    posts = pd.DataFrame({"author": ["a", "a", "b"], "text": ["it's", 'say "x"', "y"], "time": times})
    lists = posts.groupby("author").agg(list)
    lists.to_parquet(tmp_path / "a.parquet")
    wrapped = json.dumps({"data": lists.reset_index().to_dict("records")})
    files = [write("a.csv", lists.to_csv()), write("a.json", posts.to_json()), write("b.json", wrapped)]
    for held in (lists, tmp_path / "a.parquet", *files):
        found = [(author.id, author.texts, author.times) for author in read(held, lang="en")]
        assert found == [("a", ["it's", 'say "x"'], times[:2]), ("b", ["y"], times[2:])]
    assert feeds(lists["text"]) == {"a": ["it's", 'say "x"'], "b": ["y"]}


def test_a_post_that_looks_like_a_list_stays(write):
    assert feeds(write("a.csv", "author,text\na,['x']\na,y\n")) == {"a": ["['x']", "y"]}


def test_an_object_is_no_id(write):
    path = write("a.csv", "user,text\n\"{'id': 7, 'followers': 1}\",x\n\"{'id': 7, 'followers': 2}\",y\n")
    assert feeds(path) == feeds(path, author_column="user.id") == {"7": ["x", "y"]}
    with pytest.raises(BylineError, match=r"objects.*'user\.id'"):
        read(path, author_column="user")


def test_two_columns_that_agree_are_one(write):
    assert feeds(write("a.csv", "user,screen_name,text,body\nana,@Ana,x,x\n,bo,y,\n")) == {
        "ana": ["x"],
        "bo": ["y"],
    }


@pytest.mark.parametrize(
    "table",
    [
        "date,time\n2024-03-05,10:00 PM\n",
        "date,time\n2024-03-05 00:00:00,22:00\n",
        "time\n05/03/2024 22:00\n25/03/2024 09:00\n",
        "time\n3/5/24 10:00 PM\n3/25/24 9:00 AM\n",
        "time\nTue Mar 05 2024 23:00:00 GMT+0100 (CET)\n",
    ],
)
def test_times_as_tables_have_them(write, table):
    header, *rows = table.splitlines()
    (author,) = read(
        write("a.csv", f"author,text,{header}\n" + "".join(f"a,x,{row}\n" for row in rows)), lang="en"
    )
    assert author.times[0] == "2024-03-05T22:00:00Z"


@pytest.mark.parametrize(
    ("texts", "lang"), [(SPANISH, "es"), (SPANISH[:2], "en"), (["ok", "ja", "si"], "en")]
)
def test_a_few_clear_posts_beat_the_tag(texts, lang):
    (author,) = read([{"author": "a", "text": text, "lang": "en"} for text in texts])
    assert author.lang == lang


def test_handles_ignore_case_and_ids_do_not(write):
    rows = "Ana,x\nana,y\n@ana,z\n"
    assert feeds(write("a.csv", f"handle,text\n{rows}")) == {"Ana": ["x", "y", "z"]}
    assert len(feeds(write("b.csv", f"user_id,text\n{rows}"))) == 3


def test_a_split_row_invents_nobody(write):
    corpus = read(write("a.csv", "id,user,text,lang\n1,a,first\nsecond,en\n2,b,whole,en\n"), lang="en")
    assert ([author.id for author in corpus], [*corpus.skipped]) == (
        ["b"],
        ["row split by a line break outside quotes"],
    )


def test_stray_quotes_swallow_no_rows(write):
    table = write("a.tsv", 'author\ttext\na\t"To be\nb\tor not\nc\tto be"\n')
    assert feeds(table) == {"a": ['"To be'], "b": ["or not"], "c": ['to be"']}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("author,text\nREDACTED,x\nREDACTED,y\n", "pseudonyms"),
        ("author,text\na,\nb, \n", "holds no posts.*no text"),
        ("author,text\n[deleted],x\na,[removed]\n", "holds no posts.*deleted"),
    ],
)
def test_an_input_with_no_usable_post_is_an_error(write, capsys, content, message):
    path = write("a.csv", content)
    with pytest.raises(BylineError, match=message):
        read(path)
    assert run(["predict", str(path)]) == 2


@pytest.mark.parametrize(
    ("content", "advice", "value"),
    [
        (
            "user_id,handle,text\n123456789012345000,a,x\n123456789012345000,b,y\n",
            "--author-column",
            "handle",
        ),
        (
            "user_id,user_screen_name,timestamp_utc,text\n1.2E+18,a,,x\n1.2E+18,b,,y\n",
            "--author-column",
            "user_screen_name",
        ),
        ("Posts\n\nauthor,words\na,x\nb,y\n", "--text-column", "words"),
        ("author,text\na,né\nb,y\n".encode("cp1252"), "--encoding", "cp1252"),
        ("author,text\na,x\nb,y\n".encode("utf-16-le"), "--encoding", "utf-16-le"),
    ],
)
def test_an_errors_advice_works(write, capsys, content, advice, value):
    command = ["inspect", str(write("a.csv", content)), "--json"]
    assert run(command) == 2
    assert advice in capsys.readouterr().err
    assert run([*command, advice, value]) == 0
    assert json.loads(capsys.readouterr().out)["authors"] == 2


def test_posts_and_labels_may_differ_in_encoding(write):
    posts, labels = "author,text\nnéo,x\n", "author,type\nnéo,bot\n"
    for in_posts, in_labels, options in (
        ("cp1252", "cp1252", {"encoding": "cp1252"}),
        ("cp1252", "utf-16", {"encoding": "cp1252"}),
        ("utf-16", "utf-8", {}),
        ("utf-8", "cp1252", {"labels_encoding": "cp1252"}),
    ):
        truth = write("labels.csv", labels.encode(in_labels))
        (author,) = read(write("a.csv", posts.encode(in_posts)), truth=truth, lang="en", **options)
        assert (author.id, author.labels) == ("néo", {"type": "bot"})


def test_a_named_column_must_be_somewhere():
    tweet = {"id_str": "1", "text": "x", "user": {"id_str": "7"}}
    with pytest.raises(BylineError, match="no column 'when'"):
        read([tweet], time_column="when")


@pytest.mark.parametrize(
    "more",
    [
        {"actor": "b", "type": "talk", "object": "c"},
        {"did": "a", "action": "talk"},
        {"subreddit": "tea", "title": "", "selftext": "", "dest": "Rome"},
        {"items": []},
        {"tweets": ["my", "words"]},
    ],
)
def test_ordinary_columns_do_not_make_an_export_or_a_list(more):
    row = {"author": "a", "text": "my words"} | more
    assert feeds([row]) == feeds(pd.DataFrame([row])) == {"a": ["my words"]}
    assert feeds([{"author": "a", "message": "my words", "items": []}]) == {"a": ["my words"]}


def test_row_numbers_are_no_ids(write):
    files = [write(f"{text}.csv", f"id,author,body,subreddit\n1,ana,{text},tea\n") for text in ("one", "two")]
    assert feeds(*files) == {"ana": ["one", "two"]}


def test_a_platform_column_overrules_a_layout(write):
    table = write("a.csv", "user_id,user_screen_name,text,platform\n1,ana,x,gab\n1,bo,y,weibo\n")
    assert [author.platform for author in read(table, lang="en")] == ["gab", "weibo"]


def test_a_mapping_of_columns_is_a_table():
    assert feeds({"author": ["ana", "bo"], "text": ["x", "y"]}) == {"ana": ["x"], "bo": ["y"]}
