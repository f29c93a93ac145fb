"""Writes made-up labelled posts for trying `byline train`: `python examples/make_labelled.py labelled.csv`."""

import csv
import random
import sys
from pathlib import Path

TOPICS = {
    "gardener": ["the tomatoes", "my compost", "those seedlings", "the allotment", "the weather", "dinner"],
    "cyclist": ["the new saddle", "my chain", "that climb", "the rear tyre", "the weather", "dinner"],
}
FRAMES = [
    "still thinking about {}",
    "can't believe {} today",
    "any advice on {}?",
    "so much for {}",
    "{} again!",
]

rng = random.Random(0)
with Path(sys.argv[1]).open("w", newline="", encoding="utf-8") as file:
    writer = csv.writer(file)
    writer.writerow(["author", "text", "hobby"])
    for number in range(120):
        hobby = rng.choice([*TOPICS])
        for _ in range(rng.randint(8, 20)):
            writer.writerow([f"user{number}", rng.choice(FRAMES).format(rng.choice(TOPICS[hobby])), hobby])
