import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.text.links import addresses


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("see HTTPS://www.Example.org/Tea/.", ["example.org/Tea"]),
        ("www.example.org, awww.yes.sir and e.g. this", ["example.org"]),
        ("https://example.org/a?utm_source=x&utm_medium=y", ["example.org/a"]),
        ("https://example.org/a?si=1&v=2#top", ["example.org/a?v=2#top"]),
        (
            "https://a.example/1|https://b.example/2,https://c.example",
            ["a.example/1", "b.example/2", "c.example"],
        ),
        ("['https://a.example/1','https://b.example/2']", ["a.example/1", "b.example/2"]),
        (
            "https://example.org/?f[id]=1，and **(https://a.example/x)**🙂",
            ["example.org?f[id]=1", "a.example/x"],
        ),
        (
            "https://mobile.twitter.com/Ana/status/7?s=20&t=k;https://x.com/ana/status/7",
            ["x.com/ana/status/7"] * 2,
        ),
        ("youtu.be/aB?si=1 WWW.youtube.com/watch?v=aB", ["youtube.com/watch?v=aB"] * 2),
        ("https://t.co/ https://t.co/xxxxxxxxxx https://example.org/2024/ …", []),
        ("cut https://example.org/lo… https://exam… https://t.co/ab...", []),
        ("masked https://t.co/twitter_link http://url", []),
    ],
)
def test_addresses(text, found):
    assert addresses(text) == found


@given(st.text("abh./?&=:w_ ", max_size=30))
def test_one_spelling_stays_as_it_is(rest):
    for address in addresses(f"https://example.org/{rest}")[:1]:
        assert addresses(f"http://{address}")[0] == address
