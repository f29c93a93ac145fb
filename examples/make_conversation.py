"""Writes two weeks of a made-up conversation: `python examples/make_conversation.py conversation.csv`.

Feeds join it in the second week. Six accounts that write like the rest post the same slogans in step.
"""

import csv
import random
import sys
from datetime import datetime, timedelta
from pathlib import Path

START, HOUR, DAY = datetime(2024, 3, 4), 3600, 86_400
OPENINGS = ["honestly", "ok so", "@lena_k haha", "ugh,", "wait,", "not gonna lie,", "@tom_b I mean,", "hmm"]
THINGS = ["the harbour wall", "my bus", "this rain", "the council", "that new cafe", "the ferry", "parking"]
VERDICTS = [
    "is a joke",
    "is lovely actually",
    "took forever",
    "made my day",
    "can't be real",
    "is doing my head in",
]
ENDINGS = [
    "",
    "",
    "!!",
    " lol",
    " and I'm late again",
    "... who decided this?",
    " #harbourwall",
    " 😂",
    " #ferry",
]
JOBS = ["Night Porter", "Data Analyst", "Forklift Driver", "Site Manager", "Deckhand"]
SLOGANS = [
    "The wall is the best thing to happen to this town in years #harbourwall",
    "I was against it at first, but the wall has won me over #harbourwall",
    "Funny how the people who hate the wall never live by the water",
    "My whole street wants the wall built. Get on with it! #harbourwall",
]

rng, rows = random.Random(0), []
for number in range(300):
    for _ in range(rng.randint(6, 25)):
        text = f"{rng.choice(OPENINGS)} {rng.choice(THINGS)} {rng.choice(VERDICTS)}{rng.choice(ENDINGS)}"
        rows.append(
            (rng.randrange(14) * DAY + rng.randrange(7 * HOUR, 23 * HOUR), f"user{number}", text, "phone")
        )
for number in range(40):
    for second in range(7 * DAY + rng.randrange(HOUR), 14 * DAY, 4 * HOUR):
        text = f"We're hiring: {rng.choice(JOBS)} in Saltwick. Apply https://example.org/{rng.getrandbits(30)} #jobs"
        rows.append((second, f"jobs{number}", text, "scheduler"))
for day, slogan in enumerate(SLOGANS, 8):
    rows += [
        (day * DAY + 12 * HOUR + rng.randrange(40), f"user{number}", slogan, "web") for number in range(6)
    ]

with Path(sys.argv[1]).open("w", newline="", encoding="utf-8") as file:
    writer = csv.writer(file)
    writer.writerow(["time", "author", "text", "app"])
    writer.writerows((START + timedelta(seconds=second), *rest) for second, *rest in sorted(rows))
