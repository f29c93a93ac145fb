import csv
import gzip
import io
import json
import random
import shutil
import sys
from pathlib import Path
from unittest import mock

import openpyxl
import pandas as pd
import polars as pl
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from byline import BylineError, BylineWarning, read
from byline.io.batches import Origin
from byline.io.formats import delimited, json_values
from byline.io.grouping import spool
from byline.io.skips import Skips

LONG = "98765432109876543210"
ROWS = [["007", 'a, "b"\n# c; d', "bot"], [LONG, "né", "human"], ["007", "again", "bot"]]
NAMES = ["author", "text", "type"]
CLEAN = [("007", [ROWS[0][1], "again"], {"type": "bot"}), (LONG, ["né"], {"type": "human"})]


def got(*inputs, **options):
    return [(author.id, author.texts, author.labels) for author in read(*inputs, lang="en", **options)]


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(content := io.BytesIO())
    return content.getvalue()


CSV = as_csv([NAMES, *ROWS])
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
UNTIDY = [
    ["My posts, 2024"],
    [],
    [" Screen_Name", "TWEET", "Type"],
    ROWS[0],
    ["", "", ""],
    ROWS[1],
    [*ROWS[2][:2], " Bot "],
]
NESTED = [{"user": {"id": author}, "text": text, "type": type} for author, text, type in ROWS]
FILES = {
    "nested.jsonl": NESTED,
    "nested.parquet": pd.DataFrame(NESTED).to_parquet(),
    "clean.csv": CSV,
    "bom.csv": "\ufeff" + CSV,
    "tabs.tsv": as_csv([NAMES, *ROWS], delimiter="\t"),
    "untidy.csv": as_csv(UNTIDY, delimiter=";"),
    "joined.csv": as_csv([NAMES, *ROWS[:2], NAMES, ROWS[2]]),
    "untidy.xlsx": as_xlsx(UNTIDY),
    "posts.csv.gz": gzip.compress(CSV.encode()),
    "frames.zst": zstandard.compress(CSV[:20].encode()) + zstandard.compress(CSV[20:].encode()),
    "posts.jsonl": RECORDS,
    "number.jsonl": "\n".join(map(json.dumps, RECORDS)).replace(f'"{LONG}"', LONG),
    "wrapped.json": json.dumps({"posts": RECORDS}, indent=2),
    "posts[1].parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_form_of_a_table_reads_alike(write, name):
    assert got(write(name, FILES[name]), strict=True) == CLEAN


@pytest.mark.parametrize("name", FILES)
def test_standard_input(write, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(write(name, FILES[name]).read_bytes())))
    assert got("-") == CLEAN


@pytest.mark.parametrize(
    "make",
    [pd.DataFrame, pl.DataFrame, pl.LazyFrame, list, lambda rows: pd.DataFrame(rows).set_index("author")],
)
def test_frames_and_records(make):
    assert got(make(RECORDS)) == CLEAN


def test_a_folder_joins_its_files_and_reports_the_rest(write, tmp_path):
    write("a.csv", as_csv([NAMES, *ROWS[:2]]))
    write("more/b.jsonl", RECORDS[2:])
    write("totals.csv", "day,count\n1,2\n")
    write("notes.md", "hello")
    assert got(tmp_path) == CLEAN
    assert read(tmp_path).skipped == {"file with no posts": 1, "file of another kind": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("user,screen_name,text\na,b,c\n", "'user' or 'screen_name'.*author_column="),
        ("author,text,body\na,b,c\n", "'text' or 'body'.*text_column="),
        ("who,text\na,b\n", "'who', 'text'.*author_column="),
        ("author,text\n1.23457E+18,b\n", "line 2.*rounded"),
        ("author,text\n1347085867584790000,a\n1348560158264320000,b\n", "rounded"),
        (as_xlsx([["author", "text"], [1347085867584794624, "a"]]), "row 2.*rounded"),
        ("author,text\na,b\nc,né\n".encode("cp1252"), "line 3.*UTF-8.*encoding="),
        ("author,text\n", "holds no posts"),
        ("", "holds no posts"),
        ('[{"author": "a", "text": "b"},\n{"author": ', "line 2: not JSON"),
        (gzip.compress(CSV.encode())[:-12], "cut short"),
        (zstandard.compress(CSV.encode())[:-4], "cut short"),
        (b"PAR1 and no more", "Parquet"),
    ],
    ids=range(13),
)
def test_bad_input_is_explained(write, content, message):
    with pytest.raises(BylineError, match=message):
        read(write("posts", content))


def test_options_settle_columns_and_encoding(write):
    path = write("a.csv", "Who,text,body\nana,no,né\n".encode("cp1252"))
    assert got(path, author_column="who", text_column="body", encoding="cp1252") == [("ana", ["né"], {})]


def test_bad_rows_are_counted_with_their_lines(write):
    path = write(
        "a.csv", 'author,text\nana,"two\nlines"\nbo,"open\ncy,"fine"\n,lost\ndi,a,b\ned,"Hi" she said\n'
    )
    corpus = read(path, lang="en")
    with pytest.warns(BylineWarning, match="Skipped 1"):
        texts = [author.texts for author in corpus]
    assert texts == [["two\nlines"], ["fine"], ['"Hi" she said']]
    lines = {reason: places[0][-6:] for reason, places in corpus.skipped.examples.items()}
    assert lines == {
        "unclosed quote": "line 4",
        "no author": "line 6",
        "more cells than the header": "line 7",
    }
    with pytest.raises(BylineError, match="line 4"):
        read(path, strict=True)


def test_a_second_copy_counts_once_and_a_repeated_text_stays(write):
    corpus = read(write("a.csv", "author,id,text\na,1,x\na,1,x\na,2,x\na,2,y\na,,x\na,,x\n"), lang="en")
    for _ in range(2):
        assert [author.texts for author in corpus] == [["x", "x", "y", "x", "x"]]
        assert corpus.skipped == {"duplicate": 1}


def test_images_come_only_from_inside_the_folder(write, tmp_path):
    write("in/pictures/a.png", b"a")
    (tmp_path / "in/link.png").symlink_to(outside := write("secret.png", b"b"))
    paths = ["pictures\\a.png", "../secret.png", outside, "link.png", "https://example.org/a.png"]
    corpus = read(
        write("in/a.csv", as_csv([["author", "text", "image"], *(["a", "b", path] for path in paths)])),
        lang="en",
    )
    assert [image.read_bytes() for author in corpus for image in author.images] == [b"a"]
    assert corpus.skipped == {"image missing or outside the folder": 3, "image is a link": 1}


words = st.text(',;"\n#\\{}[] aé😀', min_size=1, max_size=20).filter(lambda text: text == text.strip())


@given(st.lists(st.tuples(st.sampled_from("abcde"), words), min_size=1, max_size=40), st.sampled_from(",;\t"))
def test_any_table_groups_alike_across_pieces_and_runs(tmp_path_factory, rows, delimiter):
    expected = {}
    for author, text in rows:
        expected.setdefault(author, []).append(text)
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(as_csv([["author", "text"], *rows], delimiter=delimiter), "utf-8", newline="")
    with mock.patch.object(delimited, "_PIECE", 16), mock.patch.multiple(spool, RUN_POSTS=5, BLOCK=2):
        assert got(path, strict=True) == [(author, texts, {}) for author, texts in expected.items()]


values = st.recursive(st.none() | st.integers() | st.floats(allow_nan=False) | words, st.lists, max_leaves=5)


@given(st.lists(st.dictionaries(words, values, max_size=3)), st.sampled_from([None, 1]), st.integers(1, 40))
def test_json_streams_as_it_loads(records, indent, piece):
    lines = "\n".join(json.dumps(record, indent=indent) for record in records)
    for text in (lines, json.dumps(records, indent=indent)):
        with mock.patch.object(json_values, "PIECE", piece):
            batches = json_values.read_values(io.StringIO(text), Origin(""), Skips(strict=True))
            assert [record for _, batch in batches for record in batch] == records


def test_times_are_read_or_reported():
    cells = [
        "2024-03-05 01:00+01:00",
        "5.3.2024",
        "5 March 2024",
        "Mar 5, 2024",
        "45356",
        1709596800000,
        "05/03/2024",
    ]
    (author,) = corpus = read([{"author": "a", "text": cell, "time": cell} for cell in cells], lang="en")
    assert author.times == ["2024-03-05T00:00:00Z"] * 6 + [None]
    assert "'05/03/2024'" in corpus.notices()[0]


@pytest.mark.parametrize(
    ("cell", "clock"),
    [
        ("20240305220509", "22:05:09"),
        ("Mar 5, 2024 10:05 PM", "22:05:00"),
        ("5 March 2024 12:05:09 a.m.", "00:05:09"),
        ("2024-03-05 12:05pm", "12:05:00"),
        ("2024-03-05 9:05:09 AM", "09:05:09"),
    ],
)
def test_a_clock_is_read_as_it_was_meant(cell, clock):
    (author,) = read([{"author": "a", "text": "b", "time": cell}], lang="en")
    assert author.times == [f"2024-03-05T{clock}Z"]


@pytest.mark.parametrize("kind", ["zip", "gztar", "tar", "untidy.xlsx", "frames.zst", "posts[1].parquet"])
def test_damage_to_a_packed_file_is_explained(write, tmp_path, kind):
    folder = write("plain/posts.csv", CSV).parent
    sound = FILES.get(kind) or Path(shutil.make_archive(tmp_path / "packed", kind, folder)).read_bytes()
    rng, refused = random.Random(0), 0
    for _ in range(25):
        damaged = bytearray(sound)
        damaged[rng.randrange(min(len(sound), 2000) if kind == "tar" else len(sound))] = rng.randrange(256)
        try:
            got(write("damaged", damaged))
        except BylineError:
            refused += 1
    assert refused
