"""Shares of posts, and differences, on sources left out: `python -m benchmarks.trends [PART...]`.

The scores are those of real whole feeds, as in `benchmarks.shares`. How many posts an account has in each of two
periods is made up, so that the truth is known. The parts are posts, changes, timeline, labels and speed.
"""

import random
import sys
import time
import tracemalloc
import warnings
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pandas as pd

import byline
from benchmarks import corpora, left_out
from benchmarks.shares import BOTS, FEEDS, SIZE, drawn, pairs, pools
from benchmarks.tables import show
from byline.analysis.estimation import Survey, sample_authors
from byline.io import read_labels
from byline.runtime.parallel import limited_to
from byline.scoring.assessment import Assessment

DAYS = ("2024-03-01", "2024-03-02")
YEAR = [f"{date(2023, 1, 1) + timedelta(day)}T12:00:00Z" for day in range(365)]
BEFORE, GAPS, OVERLAPS = 0.1, (0, 0.1, 0.2), (0, 0.7)
CROWD, LABELS = 1000, 200
TIMELINE, DAILY, BURST = 45, 100, 0.5
HABITS = ("heavy tail", "bots post 5 times as much", "one account has half")


class Account(NamedTuple):
    scored: Assessment
    posts: tuple[int, int]  # on each of the two days

    @property
    def is_bot(self):
        return self.scored.author.labels["type"] == "bot"


@cache
def sources():
    """Each model with a pool of people, one of bots, their kind, and another source's people."""
    found = []
    for model, held in left_out.fifths():
        scored = pools(model, "type", held, FEEDS["whole"])
        for people, bots, kind, _ in pairs(scored):
            others = [scored[key] for key in scored if key[::2] == ("source", "human") and key != people]
            found.append(
                (model, scored[people], scored[bots], "new" if "new bots" in kind else "known", others)
            )
    return found


def activity(rng):
    """Log-normal: the busiest tenth of the accounts write about 60% of the posts."""
    return 1 + int(rng.lognormvariate(1, 1.6))


def crowd(people, bots, size, count, rng):
    return [*drawn(bots, count, rng), *drawn(people, size - count, rng)]


def one_day(people, bots, size, share, habit, rng):
    accounts = [
        Account(one, (activity(rng), 0)) for one in crowd(people, bots, size, round(share * size), rng)
    ]
    if habit == HABITS[1]:
        return [one._replace(posts=(one.posts[0] * (5 if one.is_bot else 1), 0)) for one in accounts]
    if habit == HABITS[2]:
        half = sum(one.posts[0] for one in accounts)
        accounts.append(Account(rng.choice(rng.choice([people, bots])), (half, 0)))
    return accounts


def two_days(people, later_people, bots, size, gap, overlap, rng):
    """`size` authors on each day, of whom a part post on both."""
    both = round(overlap * size)
    staying, once = round(BEFORE * both), size - both
    leaving, coming = round(BEFORE * size) - staying, round((BEFORE + gap) * size) - staying
    parts = [(people, both, staying, 1, 1), (people, once, leaving, 1, 0), (later_people, once, coming, 0, 1)]
    accounts = [
        Account(one, (first * activity(rng), second * activity(rng)))
        for humans, authors, count, first, second in parts
        for one in crowd(humans, bots, authors, count, rng)
    ]
    return with_share(with_share(accounts, 0, BEFORE), 1, BEFORE + gap)


def with_share(accounts, day, share):
    """The bots' posts on a day are scaled to be that share of all, to the nearest post."""
    posts = np.array([one.posts for one in accounts])
    bots = np.array([one.is_bot for one in accounts]) & (posts[:, day] > 0)
    spare = posts[~bots, day].sum() * share / (1 - share) - bots.sum()  # each keeps one
    running = (posts[bots, day].cumsum() * spare / posts[bots, day].sum()).round()
    posts[bots, day] = 1 + np.diff(running, prepend=0)
    return [one._replace(posts=own) for one, own in zip(accounts, posts.tolist(), strict=True)]


def truth(accounts, of, day):
    amounts = [(one.posts[day] if of == "posts" else one.posts[day] > 0, one.is_bot) for one in accounts]
    return sum(amount * is_bot for amount, is_bot in amounts) / sum(amount for amount, _ in amounts)


def surveyed(model, accounts, rng, drawn_by=None):
    survey, authors = Survey(model, ["type"], dates=True), []
    for scored, posts in accounts:
        times = [DAYS[0]] * posts[0] + [DAYS[1]] * posts[1]
        authors.append(
            replace(scored.author, id=f"a{rng.getrandbits(60)}", handle=None, texts=times, times=times)
        )
        survey.add(replace(scored, author=authors[-1]))
    if drawn_by:
        sample = sample_authors(authors, LABELS, drawn_by)
        survey.label(read_labels({one.id: one.labels["type"] for one in sample}, ["type"], "utf-8"))
    return survey


def share_of_posts(survey, accounts):
    found = survey.estimate(of="posts")["type"]["bot"]
    return {"truth": truth(accounts, "posts", 0), "value": found["share"], **found}


def step(before, after):
    found, shares = after.difference["type"]["bot"], [one["type"]["bot"] for one in (before, after)]
    apart = sum((share["high"] - share["low"]) ** 2 for share in shares) ** 0.5
    return {"value": found["difference"], "apart": apart, **found}


def change(survey, accounts, of):
    gap = truth(accounts, of, 1) - truth(accounts, of, 0)
    return {"of": of, "truth": gap} | step(*survey.estimate(of=of, compare=DAYS).compared.values())


def posts(rng):
    for (model, people, bots, kind, _), habit, share in product(sources(), HABITS, BOTS):
        accounts = one_day(people, bots, SIZE, share, habit, rng)
        yield {"bots": kind, "posts by": habit} | share_of_posts(surveyed(model, accounts, rng), accounts)


def changes(rng):
    for model, people, bots, kind, others in sources():
        cases = [("same", people, *case) for case in product(GAPS, OVERLAPS)]
        for whose, later, gap, overlap in [*cases, ("another source's", rng.choice(others), 0, 0)]:
            accounts = two_days(people, later, bots, SIZE, gap, overlap, rng)
            survey = surveyed(model, accounts, rng)
            facts = {"bots": kind, "people": whose, "gap": round(100 * gap), "in both": f"{overlap:.0%}"}
            yield from (facts | change(survey, accounts, of) for of in ("authors", "posts"))


def timeline(rng):
    """Many small days, each with other authors. The last is a burst."""
    for model, people, bots, kind, _ in sources()[::2]:
        survey, shares = Survey(model, ["type"], by=["day"]), [*[BEFORE] * (TIMELINE - 1), BURST]
        for day, share in zip(YEAR, shares, strict=False):
            for one in crowd(people, bots, DAILY, round(share * DAILY), rng):
                survey.add(replace(one, author=replace(one.author, texts=[day], times=[day])))
        days = [*survey.estimate(by="day").groups.values()]
        for before, after in pairwise(days) if len(days) == TIMELINE else ():
            gap = BURST - BEFORE if after is days[-1] else 0
            yield {"bots": kind, "gap": round(100 * gap), "truth": gap} | step(before, after)


def labelled_posts(rng):
    for (model, people, bots, _, _), habit in product(sources(), HABITS):
        accounts = one_day(people, bots, CROWD, rng.choice(BOTS), habit, rng)
        for drawn_by in ("authors", "posts"):
            survey = surveyed(model, accounts, rng, drawn_by)
            yield {"sample of": drawn_by, "posts by": habit} | share_of_posts(survey, accounts)


def labelled_changes(rng):
    for (model, people, bots, _, _), gap, of in product(sources(), GAPS, ("authors", "posts")):
        overlap = rng.choice(OVERLAPS)
        accounts = two_days(people, people, bots, CROWD // 2, gap, overlap, rng)
        facts = {"gap": round(100 * gap), "in both": f"{overlap:.0%}"}
        yield facts | change(surveyed(model, accounts, rng, of), accounts, of)


def table(title, results, keys):
    """The figures after "Given" are of those that were given. "Claimed" intervals leave out zero."""
    rows, is_change = [], "apart" in results
    for names, own in results.groupby(keys):
        given = own.dropna(subset="value")
        rates = [given.truth.between(given.low - 1e-6, given.high + 1e-6)]
        points = [(given.value - given.truth).abs(), given.high - given.low]
        if is_change:
            rates, points = [*rates, (given.low > 0) | (given.high < 0)], [*points, given.apart]
        figures = [*(f"{rate.mean():.0%}" for rate in rates), *(f"{100 * one.mean():.1f}" for one in points)]
        rows.append([*map(str, names), len(own), f"{len(given) / len(own):.0%}", *figures])
    measures = ["Claimed", "Error", "Width", "Width if independent"] if is_change else ["Error", "Width"]
    show(title, [*map(str.capitalize, keys), "Populations", "Given", "Covered", *measures], rows)


def speed(rng, size=100_000, tags=50_000):
    """What collecting and estimating add to scoring, for both traits. Each author has 10 posts in a year."""
    model, rows = byline.load(), []
    scored = [*model.assess(byline.read(corpora.WORK / "corpora" / "wild" / "botornot.csv"))]
    texts = [
        f"Good morning to all of you #tag{int(tags ** rng.random())} #t{at % tags}" for at in range(size)
    ]
    feeds = [(rng.choices(texts, k=10), rng.choices(YEAR, k=10), rng.choice(scored)) for _ in range(size)]
    everyone = [
        replace(one, author=replace(one.author, id=str(at), texts=own, times=times))
        for at, (own, times, one) in enumerate(feeds)
    ]

    def cost(by, of):
        survey, started = Survey(model, by=[by] if by else []), time.process_time()
        for one in everyone:
            survey.add(one)
        return len(survey.estimate(by=by, of=of).groups), time.process_time() - started

    cost(None, "authors")  # compiles
    for by in (None, "day", "hashtag"):
        (groups, seconds), (_, for_posts) = cost(by, "authors"), cost(by, "posts")
        tracemalloc.start()
        cost(by, "authors")
        rows.append(
            [by or "", groups, f"{seconds:.0f}", f"{for_posts:.0f}", tracemalloc.get_traced_memory()[1] >> 20]
        )
        tracemalloc.stop()
    show(f"{size:,} authors", ["By", "Groups", "Seconds, of authors", "Of posts", "MB"], rows)


def main(parts):
    warnings.simplefilter("ignore", byline.BylineWarning)
    if "posts" in parts:
        table("Share of posts", pd.DataFrame(posts(random.Random(0))), ["bots", "posts by"])
    if "changes" in parts:
        results = pd.DataFrame(changes(random.Random(0)))
        same = results[results.people == "same"]
        table("Changes", same, ["of", "gap", "bots"])
        table("Changes, by the authors in both", same, ["of", "gap", "in both"])
        table("No change, but other people", results[results.people != "same"], ["of"])
    if "timeline" in parts:
        table("From day to day", pd.DataFrame(timeline(random.Random(0))), ["gap", "bots"])
    if "labels" in parts:
        table(
            "Share of posts, with labels",
            pd.DataFrame(labelled_posts(random.Random(0))),
            ["sample of", "posts by"],
        )
        results = pd.DataFrame(labelled_changes(random.Random(0)))
        table("Changes, with labels", results, ["of", "gap"])
        table("Changes with labels, by the authors in both", results, ["of", "in both"])
    if "speed" in parts:
        with limited_to(1):
            speed(random.Random(0))


if __name__ == "__main__":
    main(sys.argv[1:] or ["posts", "changes", "timeline", "labels", "speed"])
