"""What broke comparable tools for their users, as far as reading goes."""

import gc
import json
import socket
import tracemalloc

import py3langid
import pytest

from byline import BylineError, read
from byline.io import language
from byline.io.formats import json_values
from byline.io.grouping import spool
from byline.io.language import detect_language

SENTENCES = {
    "en": "We walked home along the river after work and talked about nothing much.",
    "es": "Volvimos a casa por la orilla del río y hablamos de cualquier cosa.",
    "pt": "Voltamos para casa pela margem do rio e não falamos de muita coisa.",
    "nl": "We liepen na het werk langs de rivier naar huis en praatten over van alles.",
    "ar": "عدنا إلى البيت بعد العمل وتحدثنا عن أشياء كثيرة في الطريق",
}


def test_no_text_no_posts_and_odd_images_do_not_end_the_run(write):
    write("a.gif", b"GIF89a")
    records = [
        {"author": "a", "text": None},
        {"author": "b", "text": "x", "image": "gone.png"},
        {"author": "b", "text": "y", "image": "a.gif"},
    ]
    empty, other = read(write("a.jsonl", records))
    assert (empty.texts, empty.lang, other.texts, len(other.images)) == ([], None, ["x", "y"], 1)


def test_a_single_post(write):
    (author,) = read(write("a.json", json.dumps({"author": "a", "text": SENTENCES["en"]})))
    assert (author.texts, author.lang) == ([SENTENCES["en"]], "en")


@pytest.mark.parametrize("shift", range(4))
def test_characters_split_across_chunks(write, shift):
    text = "a" * shift + "😀" * 70_000
    files = (
        write("a.csv", f"author,text\na,{text}"),
        write("a.json", f'[{{"author": "b", "text": "{text}"}}]'),
    )
    assert [author.texts for author in read(*files, lang="en")] == [[text], [text]]


@pytest.mark.parametrize(
    ("tags", "lang"),
    [([None], "es"), (["und", ""], "es"), ([None, "en-US", "EN", "fr"], "en"), (["fr", "de"], "de")],
)
def test_tags_vote_and_a_null_tag_is_none(tags, lang):
    (author,) = read([{"author": "a", "text": SENTENCES["es"], "lang": tag} for tag in tags])
    assert author.lang == lang


@pytest.mark.parametrize("wrap", [lambda posts: posts, lambda posts: {"posts": posts, "cursor": "x"}])
def test_a_large_json_file_is_never_held_whole(write, monkeypatch, wrap):
    monkeypatch.setattr(json_values, "WHOLE", 100_000)
    monkeypatch.setattr(spool, "RUN_CHARACTERS", 500_000)
    path = write("a.json", json.dumps(wrap([{"author": at % 99, "text": "x" * 4000} for at in range(6000)])))
    read({"warm": ["up"]})
    tracemalloc.start()
    corpus = read(path, lang="en")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2
    assert sum(len(author.texts) for author in corpus) == 6000


def test_languages_need_no_network_and_survive_a_damaged_cache(tmp_path, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for damage in (False, True, False):
        language._model.cache_clear()
        assert [detect_language([text]) for text in SENTENCES.values()] == [*SENTENCES]
        if damage:
            (costs,) = tmp_path.rglob("costs.npy")
            costs.write_bytes(costs.read_bytes()[:1000])


def test_detection_agrees_with_py3langid_and_needs_words():
    for text in [*SENTENCES.values(), "Сегодня мы долго гуляли по городу", "今日は川沿いを歩いて帰りました"]:
        assert detect_language([text]) == py3langid.classify(text)[0].replace("arz", "ar").replace(
            "ary", "ar"
        )
    assert detect_language(["https://example.org @ana #tag 🙂 12"]) is None


def test_reading_leaves_the_collector_as_it_was(write):
    before = gc.get_threshold()
    read(write("a.csv", "author,text\na,b\n"))
    with pytest.raises(BylineError):
        read(write("b.csv", "who,what\na,b\n"))
    assert gc.get_threshold() == before
