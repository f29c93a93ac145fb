import csv
import io

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.errors import BylineError
from byline.io.writers.order import ordered
from byline.io.writers.records import write_csv, write_parquet
from byline.io.writers.table import readable
from byline.results import Column

COLUMNS = [Column("author"), Column("lang"), Column("posts", int), Column("type", trait="type")]
COLUMNS += [Column.probability("type", "bot"), Column.probability("type", "human"), Column("note")]
NAMES = [column.name for column in COLUMNS]


def profile(author, bot=None, answer=None):
    return dict(zip(NAMES, [author, "en", 3, answer, bot, bot and 1 - bot, None], strict=True))


def as_csv(profiles, columns=COLUMNS):
    stream = io.BytesIO()
    write_csv(profiles, columns, stream)
    return stream.getvalue().decode()


@given(st.text('=+-@;,\t\r\n "a1', max_size=12), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whatever_splits_the_cells(text, delimiter):
    written = as_csv([{"author": text, "note": text}], [*map(Column, ["author", "=label", "note"])])
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=delimiter) for cell in row
    ]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_ordinary_text_is_unchanged_in_csv():
    names = ["007", "ana-maría", "a@example.org", 'say "hi",\nthen go', "نور"]
    rows = csv.DictReader(io.StringIO(as_csv(map(profile, names)), newline=""))
    assert [row["author"] for row in rows] == names


@pytest.mark.parametrize("profiles", [[], [profile("007"), profile("2020-01-01")]])
def test_parquet_keeps_its_types_when_columns_are_empty(tmp_path, profiles):
    write_parquet(profiles, COLUMNS, tmp_path / "out.parquet")
    table = duckdb.read_parquet(str(tmp_path / "out.parquet"))
    assert [*map(str, table.types)] == [
        "VARCHAR",
        "VARCHAR",
        "BIGINT",
        "VARCHAR",
        "DOUBLE",
        "DOUBLE",
        "VARCHAR",
    ]
    assert table.fetchall() == [tuple(each.values()) for each in profiles]


def test_a_queue_has_the_largest_first_nulls_last_and_ties_in_order():
    profiles = [profile("d"), profile("c", 0.2), profile("b", 0.9), profile("a", 0.2)]

    def queue(sort, top):
        return "".join(each["author"] for each in ordered(iter(profiles), COLUMNS, sort, top))

    assert (queue("type_p_bot", None), queue("type_p_bot", 2)) == ("bcad", "bc")
    assert (queue("author", None), queue(None, 2)) == ("abcd", "dc")


@pytest.mark.parametrize(("sort", "top", "message"), [("bot", None, "type_p_bot"), (None, 0, "top=")])
def test_a_wrong_queue_is_refused_at_once(sort, top, message):
    with pytest.raises(BylineError, match=message):
        ordered([], COLUMNS, sort, top)


def test_the_table_puts_each_answer_beside_its_probability():
    header, rows = readable([profile("a", 0.97, "bot"), profile("b", 0.4, "unsure"), profile("c")], COLUMNS)
    assert header == ["author", "lang", "posts", "type"]
    assert [row[-1] for row in rows] == ["bot 0.97", "unsure (human 0.60)", "–"]
