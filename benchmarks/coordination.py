"""False pairs among real people, and recall of rings planted among them: `python -m benchmarks.coordination [SEED]`.

The crowds and the rings are made up, and given to accounts of the sources. A ring is sought among the crowds.
"""

import random
import sys
import warnings
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations

import byline
from benchmarks import sources
from benchmarks.tables import show
from tests.made_up import made_up_post

TIMED = [name for name in sources.WILD if name not in ("crowdflower", "politicians-en", "moltbook")]
GREETINGS = ("Good morning!", "gm", "Happy Friday everyone", "Good morning everyone, have a lovely day")
START, DAY = 1_700_000_000, 86_400
# Accounts, repeats, the seconds that each round takes, and what they act on.
RINGS = [
    *((5, 3, 50, signal) for signal in ("text", "link", "repost", "one text")),
    *((size, 3, 50, "text") for size in (2, 20, 50, 100)),
    (100, 10, 50, "text"),
    (5, 10, 180, "text"),
    *((5, repeats, 50, "viral") for repeats in (3, 5, 10)),
]


class Conversation:
    def __init__(self, people, rng):
        self.authors = [replace(one, texts=[*one.texts], times=[*one.times]) for one in people]
        self.rng, self.viral = rng, []

    def post(self, author, text, second):
        author.texts.append(text)
        author.times.append(f"{datetime.fromtimestamp(int(second), UTC):%Y-%m-%dT%H:%M:%SZ}")

    def some(self, share):
        return self.rng.sample(self.authors, round(share * len(self.authors)))

    def words(self):
        return " ".join(made_up_post(self.rng, "female") for _ in range(3))

    def add_crowds(self):
        """Each of them is by strangers, who only have the day or the news in common."""
        rng = self.rng
        for author in self.some(0.3):
            greeting = rng.choice(GREETINGS)
            for day in range(10):
                self.post(author, greeting, START + day * DAY + rng.gauss(0, 300))
        for number in range(40):
            start, delay = START + rng.randrange(10 * DAY), rng.choice([120, 600, 3600, 14_400])
            repost = f"RT @star: {self.words()}"
            for author in self.some(rng.uniform(0.1, 0.5)):
                text = repost if number % 2 else f"{self.words()} https://example.org/news/{number}"
                self.post(author, text, start + rng.expovariate(1 / delay))
            self.viral += [(repost, start, delay)] * (number % 2)
        circle = rng.sample(self.authors, 40)  # who follow the same news
        for number in range(500):
            start, delay = START + rng.randrange(10 * DAY), rng.choice([600, 3600, 14_400])
            for author in rng.sample(circle, min(round(2 * rng.paretovariate(1.2)), 30)):
                text = f"{self.words()} https://example.org/local/{number}"
                self.post(author, text, start + rng.expovariate(1 / delay))

    def add_ring(self, size, repeats, seconds, signal):
        rng, members, same = self.rng, self.rng.sample(self.authors, size), self.words()
        for viral, start, delay in rng.sample(self.viral, repeats):
            words, link = self.words(), f"https://example.org/{rng.getrandbits(40)}"
            start = (
                start + rng.expovariate(1 / delay) if signal == "viral" else START + rng.randrange(10 * DAY)
            )
            for author in members:
                texts = {"text": words, "link": f"{self.words()} {link}", "repost": f"RT @boss: {words}"}
                self.post(
                    author,
                    (texts | {"one text": same, "viral": viral})[signal],
                    start + rng.uniform(0, seconds),
                )
        return {*map(frozenset, combinations([author.id for author in members], 2))}


def pairs_in(model, authors, **options):
    found = byline.coordination(model, authors, **options)["pairs"]
    return {frozenset((pair["author_a"], pair["author_b"])) for pair in found}


def main(seed="1"):
    warnings.simplefilter("ignore", byline.BylineWarning)
    model, rows, recalls = byline.load(), [], {ring: [] for ring in RINGS}
    for source in TIMED:
        rng = random.Random(f"{seed} {source}")
        people = [one for one in sources.wild(source) if one.times and one.labels.get("type") != "bot"]
        crowded = Conversation(people, rng)
        crowded.add_crowds()
        real, plain = pairs_in(model, people), pairs_in(model, crowded.authors, keep_chance=True)
        rows.append(
            [source, len(people), len(real), len(plain - real), len(pairs_in(model, crowded.authors) - real)]
        )
        for ring in RINGS:
            if ring[0] <= len(people) / 2:
                planted = Conversation(crowded.authors, rng)
                planted.viral = crowded.viral
                pairs = planted.add_ring(*ring)
                recalls[ring].append(len(pairs & pairs_in(model, planted.authors)) / len(pairs))
    rows.append(["all", *(sum(row[at] for row in rows) for at in range(1, 5))])
    header = ["Source", "People", "Pairs as it is", "With crowds: plain matching", "With crowds: byline"]
    show("Pairs among people", header, [[row[0], *map("{:,}".format, row[1:])] for row in rows])
    header = ["Accounts", "Repeats", "Seconds a round", "Acting on", "Pairs found"]
    show("Planted rings", header, [[*ring, f"{sum(own) / len(own):.0%}"] for ring, own in recalls.items()])


if __name__ == "__main__":
    main(*sys.argv[1:])
