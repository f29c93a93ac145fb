import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from made_up import made_up_authors, timed_authors

import byline
from byline.server import create_app, serve

AUTHORS = made_up_authors(6, seed=7)
BATCH = {"authors": [{"id": author.id, "posts": author.texts, "lang": "en-US"} for author in AUTHORS]}
TOKEN = "made-up-token-for-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def client(small_model):
    return TestClient(create_app(small_model, max_authors=10, max_megabytes=1), "http://127.0.0.1")


def test_answers_equal_the_python_calls(client, small_model):
    assert client.post("/predict", json=BATCH).json() == {"profiles": small_model.predict(AUTHORS)}
    options = {"traits": ["gender"], "always_answer": True}
    assert client.post("/predict", json=BATCH | options).json()["profiles"] == small_model.predict(
        AUTHORS, **options
    )
    explained = client.post("/explain", json=BATCH | {"top": 2}).json()["explanations"]
    assert explained == [byline.explain(small_model, author, top=2) for author in AUTHORS]
    assert client.get("/card").json()["card"] == small_model.card()


def test_posts_may_have_times(timing_model):
    authors = timed_authors(4, seed=1)
    feeds = [
        {
            "id": one.id,
            "lang": "en",
            "posts": [{"text": text, "time": time} for text, time in zip(one.texts, one.times, strict=True)],
        }
        for one in authors
    ]
    client = TestClient(create_app(timing_model), "http://127.0.0.1")
    profiles = client.post("/predict", json={"authors": feeds}).json()["profiles"]
    assert profiles == timing_model.predict(authors)
    assert [one["type"] for one in profiles] == ["bot", "bot", "human", "human"]
    feeds[1]["posts"][2]["time"] = "01/02/2024"
    assert "time is unclear" in client.post("/predict", json={"authors": feeds}).json()["detail"]


def test_a_language_is_detected_and_an_empty_feed_is_no_error(client):
    feeds = [{"id": "a", "posts": ["Hoy hace muy buen tiempo en la ciudad."]}, {"id": "b", "posts": [" "]}]
    spanish, empty = client.post("/predict", json={"authors": feeds}).json()["profiles"]
    assert (spanish["lang"], spanish["type"], empty["note"]) == ("es", "unsure", "no posts")


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": {"authors": [{"id": "a", "posts": ["private words", 3]}]}}, 422, "authors.0.posts.1"),
        ({"json": {"authors": BATCH["authors"] * 2}}, 422, "at most 10"),
        ({"json": BATCH | {"traits": ["age"]}}, 422, "'type'"),
        ({"json": BATCH | {"model": "some/folder"}}, 422, "model: Extra"),
        ({"json": {"authors": "posts.csv"}}, 422, "valid list"),
        ({"json": {"authors": [{"id": "a", "posts": [], "images": ["a.jpg"]}]}}, 422, "images: Extra"),
        ({"content": b'{"authors": ['}, 422, "JSON"),
        ({"content": b'{"authors": [{"id": "\\ud800", "posts": []}]}'}, 422, "JSON"),
        ({"content": b"[" * 100_000}, 422, "JSON"),
        ({"content": iter([b" " * 600_000] * 2)}, 413, "1,000,000 bytes"),
    ],
)
def test_a_bad_request_is_told_why(client, request_, status, cause):
    answer = client.post("/predict", headers={"Content-Type": "application/json"}, **request_)
    assert answer.status_code == status and cause in answer.json()["detail"]
    assert "private words" not in answer.text


def test_without_a_token_only_loopback_names_are_answered(client):
    hosts = ["localhost:8000", "[::1]:8000", "pages.example"]
    assert [client.get("/card", headers={"Host": host}).status_code for host in hosts] == [200, 200, 403]
    assert client.get("/docs").status_code == 404


def test_a_token_guards_all_but_health(small_model):
    client = TestClient(create_app(small_model, token=TOKEN))
    for method, path in [
        ("GET", "/card"),
        ("GET", "/openapi.json"),
        ("POST", "/predict"),
        ("POST", "/explain"),
    ]:
        headers = ({}, {"Authorization": "Bearer wrong"}, BEARER)
        assert [client.request(method, path, json=BATCH, headers=one).status_code for one in headers] == [
            401,
            401,
            200,
        ]
    assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize("token", [None, "short"])
def test_another_address_needs_a_token(small_model, monkeypatch, token):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it must not listen"))
    with pytest.raises(byline.BylineError, match="BYLINE_TOKEN"):
        serve(small_model, host="0.0.0.0", token=token)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("path", ["/predict", "/explain"])
def test_the_service_keeps_to_its_schema(small_model, path, mode):
    schema = schemathesis.openapi.from_asgi(
        "/openapi.json", create_app(small_model, token=TOKEN), headers=BEARER
    )

    @given(schema[path]["POST"].as_strategy(generation_mode=mode, headers=BEARER))
    @settings(max_examples=30, suppress_health_check=list(HealthCheck))
    def check(case):
        response = case.call(headers=BEARER)
        if response.status_code == 413:  # a refusal too, which schemathesis does not count as one
            assert len(response.request.body) > 16_000_000
        else:
            case.validate_response(response)

    check()


def test_the_command_bears_load_and_logs_no_post(small_model, tmp_path):
    small_model.save(tmp_path / "model")
    command = [sys.executable, "-m", "byline", "serve", "-m", tmp_path / "model", "--port", "0"]
    environment = os.environ | {"BYLINE_TOKEN": ""}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with (
                httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
                ThreadPoolExecutor(8) as pool,
            ):
                answers = [*pool.map(lambda _: client.post("/predict", json=BATCH).json(), range(80))]
                assert client.post("/predict?q=private", json={"authors": ["private"]}).status_code == 422
        finally:
            server.send_signal(signal.SIGTERM)
        log = server.stdout.read()
    assert answers == [{"profiles": small_model.predict(AUTHORS)}] * 80
    assert "private" not in log and "Traceback" not in log
