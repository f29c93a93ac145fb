"""Made-up accounts that post in step."""

from datetime import UTC, datetime

START, HOUR, DAY = 1_709_630_000, 3600, 86_400


def at(second):
    return f"{datetime.fromtimestamp(START + int(second), UTC):%Y-%m-%dT%H:%M:%SZ}"


def slogan(number):
    return f"The harbour wall will never be built, part {number}"


def table(rows):
    return [{"author": author, "text": text, "time": at(second)} for author, text, second in rows]


def ring(names, post=slogan, times=3, step=5):
    return [
        (name, post(turn), turn * HOUR + step * place)
        for turn in range(times)
        for place, name in enumerate(names)
    ]
