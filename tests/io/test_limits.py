"""Each limit is met in a process whose memory is capped, so that a missed one fails instead of swapping."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest
import zstandard

from byline import read

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600_000_000, 600_000_000))
import byline
try:
    print([*byline.read(sys.argv[1], lang="en")])
except byline.BylineError as error:
    print(error)
"""


def zipped(content, name="posts.csv"):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def far_cell():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    workbook.save(content := io.BytesIO())
    return content.getvalue()


CASES = {
    "post": (lambda: "author,text\na," + "x" * 1_000_001, "post over 1,000,000 characters"),
    "line": (lambda: "author,text\na," + "x" * 33_000_000, "limit of 32,000,000"),
    "record": (lambda: '{"author": "a", "text": "' + "x" * 70_000_000 + '"}', "limit of 32,000,000"),
    "open quotes": (lambda: "author,text\n" + 'x","y\n' * 50_000, "quote after quote"),
    "nesting": (lambda: "[" * 1_000_000, "nested too deeply"),
    "gzip": (lambda: gzip.compress(b"a,b\n" * 1_000_000) * 500, "unpacks to over"),
    "zstd": (lambda: zstandard.compress(b"\n" * 10_000_000) * 1000, "unpacks to over"),
    "zip": (lambda: zipped(b"\n" * 130_000_000), "unpacks to over"),
    "zips in zips": (lambda: zipped(zipped(zipped("a"), "a.zip"), "b.zip"), "archives nest"),
    "sheet": (far_cell, "limit of 20,000,000 cells"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
@pytest.mark.parametrize("case", CASES)
def test_refused_under_a_memory_cap(write, case):
    make, message = CASES[case]
    command = [sys.executable, "-c", CAPPED, write("input", make())]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )
    assert message in done.stdout, done.stderr


def test_one_bad_record_costs_only_itself(write):
    good = '{"author": "a", "text": "half an emoji \\ud83d"}\n'
    deep, long = '{"a":' * 100_000, '{"author": "a", "text": "' + "x" * 1_000_001 + '"}'
    corpus = read(write("a.jsonl", f'{good}{deep}\n{long}\n{{"author": \n7\n{good}'), lang="en")
    assert [author.texts for author in corpus] == [["half an emoji \ufffd"] * 2]
    assert sorted(places[0][-1] for places in corpus.skipped.examples.values()) == ["2", "3", "4", "5"]
