"""How often the text overrules a language tag, rightly and wrongly: `python -m benchmarks.languages`.

PAN 2018's authors have known languages, and stand here for authors whose posts all have one tag.
"""

from benchmarks import corpora
from benchmarks.tables import show
from byline.io.language import language_of

POSTS = (3, 5, 10, 100)
TAGS = (("es", "en"), ("en", "es"), ("ar", "en"), ("en", "en"), ("es", "es"), ("ar", "ar"))


def main():
    feeds = {
        lang: [author.texts for author in corpora.load("pan18", lang).authors] for lang in ("en", "es", "ar")
    }
    rows = []
    for lang, tag in TAGS:
        right = ([language_of(texts[:posts], tag) == lang for texts in feeds[lang]] for posts in POSTS)
        rows.append([lang, tag, *(f"{sum(found) / len(found):.1%}" for found in right)])
    show("Authors who get their own language", ["Written in", "Tagged", *(f"{n} posts" for n in POSTS)], rows)


if __name__ == "__main__":
    main()
