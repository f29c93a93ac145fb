"""The README's picture of a report, on a made-up population: `python -m benchmarks.report_picture`.

The model is trained on another draw of the same population: no real model knows such templates.
"""

import random
import tempfile
from pathlib import Path

import byline
from benchmarks.browsers import launch, resize
from byline.report import render, summarise

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "report.png"
SLOTS = {
    "thing": [
        "the bus",
        "this coffee",
        "my laptop",
        "the match",
        "the new season",
        "my essay",
        "the weather",
    ],
    "who": ["my sister", "my husband", "my wife", "my mate", "mum", "the boss", "my boyfriend", "the lads"],
    "mood": ["so good", "a joke", "lovely", "unreal", "killing me", "decent", "the best", "rubbish"],
    "job": ["Data Analyst", "Night Nurse", "Forklift Driver", "Sales Manager", "Java Developer"],
    "town": ["Northby", "Eastmere", "Saltwick", "Harrowgate"],
    "goods": ["Wireless Earbuds", "Garden Hose", "Steel Water Bottle", "Desk Lamp"],
}
PEOPLE = [
    "@friend haha I know, {thing} is {mood}",
    "can't believe {who} thinks {thing} is {mood}",
    "honestly {thing} has been {mood} all week",
    "@friend thank you!! I'll tell {who}",
    "RT @friend: {thing} is {mood} and I won't hear otherwise",
]
FEEDS = [
    "We're hiring: {job} in {town}. Apply now https://example.org/{number} #jobs",
    "{goods} now {number}% off https://example.org/{number} #deals",
    "{town} weather: {number} F, wind {number} mph",
]
LEANINGS = {"female": "who", "male": "thing"}  # arbitrary: the slot whose first choices each one favours


def feed(rng, automated, gender):
    """Some people share like feeds, and some feeds chat."""
    sharing = rng.betavariate(6, 1.2) if automated else rng.betavariate(1, 5)
    for _ in range(max(1, round(rng.lognormvariate(2.7, 1.1)))):
        words = {slot: rng.choice(choices) for slot, choices in SLOTS.items()}
        if rng.random() < 0.3:
            words[LEANINGS[gender]] = rng.choice(SLOTS[LEANINGS[gender]][:2])
        yield rng.choice(FEEDS if rng.random() < sharing else PEOPLE).format(
            number=rng.randrange(70), **words
        )


def population(count, bots, seed):
    rng = random.Random(seed)
    for number in range(count):
        automated, gender = rng.random() < bots, rng.choice([*LEANINGS])
        labels = {"type": "bot"} if automated else {"type": "human", "gender": gender}
        [lang] = rng.choices(["en", "es", "pt", "de"], [90, 6, 3, 1])
        yield byline.Author(
            f"made_up_{number}", [*feed(rng, automated, gender)], lang, labels=labels, group=str(number)
        )


def main():
    model = byline.train([one for one in population(3000, 0.4, seed=1) if one.lang == "en"], bits=14)
    html = render(
        summarise(model, list(population(2400, 0.14, seed=0)), evidence=0), "A made-up town's timeline"
    )
    with launch("chromium") as browser, tempfile.TemporaryDirectory() as folder:
        (page := Path(folder, "report.html")).write_text(html, "utf-8")
        resize(browser, 1120, 2000)
        browser.get(page.as_uri())
        resize(browser, 1120, round(browser.find_element("id", "limits").rect["y"]) - 8)
        browser.save_screenshot(PICTURE)


if __name__ == "__main__":
    main()
