import shutil

import pytest

from byline import BylineError, read


def feed(*texts, lang="en"):
    documents = "".join(f"<document><![CDATA[{text}]]></document>\n" for text in texts)
    return f'<author lang="{lang}" class="1"><documents>{documents}</documents></author>'


@pytest.mark.parametrize(
    ("line", "labels"),
    [
        ("M:::25-34:::0.3:::0.5:::0.1:::0.2:::0.2", {"gender": "male", "age": "25-34"}),
        ("female:::great britain", {"gender": "female", "variety": "great britain"}),
        ("female", {"gender": "female"}),
        ("bot:::bot", {"type": "bot"}),
        ("human:::male", {"type": "human", "gender": "male"}),
        ("0\r", {"type": "0"}),
        ("NI", {"type": "NI"}),
    ],
)
def test_truth_of_every_year(write, tmp_path, line, labels):
    write("en/a.xml", feed("words"))
    write("en/truth.txt", f"a:::{line}\n")
    assert [author.labels for author in read(tmp_path)] == [labels]
    assert [author.labels for author in read(tmp_path, labels=False)] == [{}]


@pytest.mark.parametrize("zipped", [False, True])
def test_2018_layout_with_photos_and_litter(write, tmp_path, zipped):
    write("pan/c/en/text/a.xml", feed("one", "two"))
    write("pan/c/en/photo/a/a.0.jpeg", b"picture")
    write("pan/c/en/en.txt", "a:::female")
    write("pan/c/es/text/a.xml", feed("uno", lang="es"))
    write("pan/__MACOSX/c/en/text/._a.xml", b"\0\5")
    path = shutil.make_archive(tmp_path / "z", "zip", tmp_path / "pan") if zipped else tmp_path / "pan"
    english, spanish = read(path, strict=True)
    assert (english.texts, english.labels, spanish.lang, spanish.labels) == (
        ["one", "two"],
        {"gender": "female"},
        "es",
        {},
    )
    assert [image.read_bytes() for image in english.images] == [b"picture"]
    assert english.source == spanish.source


def test_truth_selects_authors_of_its_own_language(write, tmp_path):
    for path in ("en/a.xml", "en/b.xml", "es/a.xml"):
        write(path, feed("words", lang=path[:2]))
    corpus = read(tmp_path, truth=write("en/truth-dev.txt", "a:::bot:::bot\nz:::bot:::bot\n"))
    assert [(author.lang, author.id) for author in corpus] == [("en", "a")]
    assert (len(corpus), corpus.unlabelled) == (1, 2)
    assert "z (" in corpus.notices()[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<author><document>", "malformed"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><author><document>&e;</document></author>', "DOCTYPE"),
        ("<html/>", "not a PAN feed"),
        ("", "is empty"),
        ("<author>" + "<a>" * 5000, "malformed"),
    ],
    ids=range(5),
)
def test_a_bad_feed_does_not_end_the_batch(write, tmp_path, content, cause):
    path = write("en/a.xml", content)
    with pytest.raises(BylineError, match=cause):
        list(read(tmp_path))
    write("en/b.xml", feed("words"))
    write("en/c.xml", feed())
    bad, good, empty = corpus = read(tmp_path)
    assert (bad.texts, bad.lang, good.texts, empty.texts, empty.problem) == ([], "en", ["words"], [], None)
    assert cause in bad.problem
    assert corpus.skipped == {"unreadable feed": 1}
    for given, strict in ((path, False), (tmp_path, True)):
        with pytest.raises(BylineError, match=cause):
            list(read(given, strict=strict))


def test_missing_path_and_truth_that_fits_nobody(write, tmp_path):
    with pytest.raises(BylineError, match="does not exist"):
        read(tmp_path / "nothing")
    write("en/a.xml", feed("words"))
    write("en/truth.txt", "z:::bot:::bot")
    with pytest.raises(BylineError, match="matches no author"):
        read(tmp_path)
