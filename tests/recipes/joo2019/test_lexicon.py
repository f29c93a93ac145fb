import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.authors import Author
from byline.errors import BylineError, BylineWarning
from byline.features.feeds import Feeds
from byline.features.joo2019.categories import category_shares
from byline.text.lexicon import read_dic, substitute

DIC = (
    "\ufeff%\r\n1\tsun\r\n\t20\tmoon (Moon Words)\r\n%\r\n"
    "shin*\t1\r\nshingle\t20\r\nfull moon*\t20\r\nfull 1 20\r\ncan't\t1\r\n"
)


def shares(lexicon, *texts, lang="en"):
    return category_shares(Feeds.of([Author("a", list(texts))]), lang, lexicon)[0]


@pytest.fixture
def dic(tmp_path):
    def write(content):
        (tmp_path / "my.dic").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dic(tmp_path / "my.dic")

    return write


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Shining shin skin, again!"], [2 / 4, 0]),
        (["shingle"], [0, 1]),  # a whole word comes before a wildcard
        (["full glass"], [1 / 2, 1 / 2]),
        (["full moons"], [0, 1 / 2]),  # a phrase comes before its words
        (["full", "moon"], [1 / 2, 1 / 2]),  # and never spans posts
        (["I can’t"], [1 / 3, 0]),
        ([""], [0, 0]),
    ],
)
def test_wildcards_and_phrases(dic, texts, expected):
    lexicon = dic(DIC)
    assert lexicon.categories == ("sun", "moon (Moon Words)")
    assert shares(lexicon, *texts) == pytest.approx(expected)


def test_rules_on_neighbours_are_dropped_with_a_warning(dic):
    with pytest.warns(BylineWarning, match="have one: 3"):
        lexicon = dic("%\n1 a\n2 b\n%\nlike\t(01 2)1/2\nkind\t<of>2/1\n(to) like\t1\n(:\t1\n")
    assert lexicon.entries == (("like", (1,)), ("kind", (0,)), ("(:", (0,)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word\t1\n", "two % lines"),
        ("%\n1\ta\nword\t1\n", "two % lines"),
        ("%\na\n%\nword\t1\n", "line 2: expected a category"),
        ("%\n1\ta\n1\tb\n%\nword\t1\n", "line 3: category 1 comes twice"),
        ("%\n1\ta\n%\n\nword\n", "line 5: expected a word"),
        ("%\n1\ta\n%\nword\t7\n", "line 4: there is no category 7"),
        ("%\n1\ta\n%\n", "no words"),
        ("%\n1\ta\n%\nniño\t1\n".encode("latin-1"), "Save the file as UTF-8"),
    ],
)
def test_a_broken_dic_is_named_with_its_line(dic, content, message):
    with pytest.raises(BylineError, match=rf"my\.dic.*{message}"):
        dic(content)


@pytest.mark.filterwarnings("ignore::byline.errors.BylineWarning")
@given(
    lines=st.lists(st.tuples(st.text("ab*%( )<>/", max_size=6), st.sampled_from(["\t1", " 1", "\t2", ""])))
)
def test_any_dic_is_refused_or_usable(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "any.dic"
    path.write_text("%\n1\tone\n%\n" + "\n".join(map("".join, lines)))
    try:
        lexicon = read_dic(path)
    except BylineError:
        return
    assert 0 <= shares(lexicon, "a ab b a")[0] <= 1


def test_the_substitute_has_the_same_56_categories_in_both_languages():
    english, spanish = substitute("en"), substitute("es")
    assert english.categories == spanish.categories
    assert len(english.categories) == 56
    for lexicon, lang, text in (english, "en", "my sisters cried"), (spanish, "es", "mis hermanas lloraron"):
        found = zip(lexicon.categories, shares(lexicon, text, lang=lang), strict=True)
        assert {name for name, share in found if share} == {"family", "sadness"}
