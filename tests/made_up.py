"""Made-up authors whose labels can be learned from their posts."""

import random
from datetime import UTC, datetime

from byline.authors import Author

WORDS = {
    "en": "the a we you today really just going to with my and think that was so good after work home again night",
    "es": "el la que de hoy muy solo voy con mi y creo fue tan bueno después del trabajo casa otra vez noche",
    "ar": "في من على اليوم جدا فقط ذاهب مع أنا و أظن كان جميل بعد العمل البيت مرة أخرى الليل هذا",
}
TOPICS = {
    "en": {
        "female": "harbour violin lantern",
        "male": "meadow cello compass",
        "bot": "vacancy engineer analyst",
    },
    "es": {
        "female": "puerto violín farol",
        "male": "pradera chelo brújula",
        "bot": "vacante ingeniero analista",
    },
    "ar": {"female": "ميناء كمان فانوس", "male": "مرج عود بوصلة", "bot": "وظيفة مهندس محلل"},
}


def made_up_post(rng, kind, lang="en"):
    common, topic = WORDS[lang].split(), TOPICS[lang][kind].split()
    if kind == "bot":
        return f"{rng.choice(topic).title()} {rng.randrange(100)}: {rng.choice(common)} https://example.org/{rng.randrange(999)}"
    words = [rng.choice(topic if rng.random() < 0.2 else common) for _ in range(rng.randint(4, 12))]
    return rng.choice(["", "", "@friend "]) + " ".join(words) + rng.choice(["", "!", "?", " 🙂"])


def made_up_authors(count, posts=20, lang="en", seed=0):
    """Half are bots; the humans are women and men in turn."""
    rng = random.Random(seed)
    authors = []
    for number in range(count):
        kind = ("bot", "female", "bot", "male")[number % 4]
        labels = {"type": "bot"} if kind == "bot" else {"type": "human", "gender": kind}
        texts = [made_up_post(rng, kind, lang) for _ in range(posts)]
        authors.append(Author(f"{lang}{seed}-{number}", texts, lang, labels=labels))
    return authors


def made_up_times(rng, kind, count):
    """A bot posts on the hour. A person posts in a few sittings a day, and sleeps."""
    if kind == "bot":
        step = 3600 * rng.choice([1, 2, 4])
        seconds = [turn * step + rng.randrange(1, 5) for turn in range(count)]
    else:
        sittings = [
            86_400 * rng.randrange(9) + rng.randrange(8 * 3600, 22 * 3600) for _ in range(count // 2 + 1)
        ]
        seconds = sorted(rng.choice(sittings) + rng.randrange(900) for _ in range(count))
    return [f"{datetime.fromtimestamp(1_709_596_800 + second, UTC):%Y-%m-%dT%H:%M:%SZ}" for second in seconds]


def timed_authors(count, seed=0):
    """All write as people do, and only their times tell the bots."""
    rng, authors = random.Random(seed), made_up_authors(2 * count, seed=seed)[1::2]
    for number, author in enumerate(authors):
        kind = ("bot", "human")[number // 2 % 2]
        author.labels, author.times = {"type": kind}, made_up_times(rng, kind, len(author.texts))
    return authors
