"""Fuzz the parsers with atheris: any bytes must give authors or a BylineError.

python -m benchmarks.fuzz [SECONDS]    (needs `pip install atheris`; finds go to work/fuzz)
"""

import json
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["byline"], enable_loader_override=False):
    import byline.io.grouping.grouped
    import byline.io.loading
    from byline import BylineError
    from byline.io import read, read_labels

from tests.look_alikes import ODD_VALUES, RECORDS, TOOLS

WORK = Path(__file__).parent.parent / "work" / "fuzz"
SEEDS = [
    b'title\n\nauthor;id;text;type;time;image\nana;1;"a ""b""\nc";Bot;2024-01-02;a.png\nbo;1;d; F ;1700000000;\n',
    b"user_did,uri,text,repost_by_user_did\nd,u,words,e\n",
    b'<author lang="en"><documents><document><![CDATA[words]]></document></documents></author>',
    b"a:::human:::female\nb:::bot:::bot\n",
    b'{"ana": ["words"], "bo": []}',
    b'{"author": "ana", "posts": ["words", {"text": "more", "lang": "en"}]}\n{"author": 7, "text": null}\n',
    *(json.dumps(record).encode() + b"\n" for record in RECORDS.values()),
    json.dumps({"feed": [*RECORDS.values()]}, indent=1).encode(),
]


def mistyped(record, choices):
    """Bytes seldom mutate into sound JSON with a field of the wrong type, so this makes it."""
    if choices.ConsumeIntInRange(0, 15) == 15:
        return choices.PickValueInList(ODD_VALUES)
    if isinstance(record, dict):
        return {key: mistyped(value, choices) for key, value in record.items()}
    return [mistyped(value, choices) for value in record] if isinstance(record, list) else record


def try_bytes(path, content):
    if content and content[0] > 127:
        choices = atheris.FuzzedDataProvider(content[1:])
        content = json.dumps(mistyped(choices.PickValueInList([*RECORDS.values(), *TOOLS]), choices)).encode()
    path.write_bytes(content)
    for reader in (lambda: [*read(path, lang="en")], lambda: read_labels(path)):
        try:
            reader()
        except BylineError:
            continue


def main(seconds="120"):
    warnings.simplefilter("ignore", byline.BylineWarning)
    (WORK / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate([*SEEDS, bytes(range(255, 0, -1))]):
        (WORK / "corpus" / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", "-timeout=10", "-max_len=4096", f"-artifact_prefix={WORK}/"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "posts")
        atheris.Setup([sys.argv[0], *options, str(WORK / "corpus")], lambda content: try_bytes(path, content))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
