"""The account of what was left out."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from byline.errors import BylineError
from byline.io import limits

NO_TEXT, NO_AUTHOR, NOT_A_POST = "no text", "no author", "not a post"
DELETED, ACCOUNT_DELETED, PRIVATE, DUPLICATE = "deleted", "account deleted", "not public", "duplicate"
ANONYMISED, NO_POSTS = "author is REDACTED", "file with no posts"
EDITED, TOO_LONG = "edited later", f"post over {limits.POST_CHARACTERS:,} characters"
_EXAMPLES = 3


def faults(texts: Sequence[str]) -> dict[int, str]:
    """Why texts cannot be scored, by position."""
    if all(map(str.strip, texts)) and max(map(len, texts), default=0) <= limits.POST_CHARACTERS:
        return {}
    return {
        at: TOO_LONG if len(text) > limits.POST_CHARACTERS else NO_TEXT
        for at, text in enumerate(texts)
        if len(text) > limits.POST_CHARACTERS or not text.strip()
    }


class NoPosts(BylineError):
    """A file that is not made of posts. Among others in a folder, it is passed over."""


class Skips(Mapping[str, int]):
    """Counts by reason. `examples` has the first few places for each."""

    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        self.examples: dict[str, list[str]] = {}
        self.remarks: dict[str, str] = {}  # about what was kept in part; one a file
        self._counts: Counter[str] = Counter()

    def bad(self, reason: str, place: str) -> None:
        """A record that should have been a post."""
        if self.strict:
            raise BylineError(f"{place}: {reason}. Mend it, or leave out `strict=` to skip it.")
        self.expected(reason, place)

    def expected(self, reason: str, place: str) -> None:
        """A record that a sound export holds and we have no use for: a like, a second copy."""
        self._counts[reason] += 1
        places = self.examples.setdefault(reason, [])
        if len(places) < _EXAMPLES and place not in places:
            places.append(place)

    def copy(self) -> "Skips":
        twin = Skips(self.strict)
        twin._counts, twin.remarks = self._counts.copy(), self.remarks.copy()
        twin.examples = {reason: [*places] for reason, places in self.examples.items()}
        return twin

    def lines(self) -> list[str]:
        return [
            f"Skipped {count:,} ({reason}): {'; '.join(self.examples[reason])}"
            + ("; and more" if count > len(self.examples[reason]) == _EXAMPLES else "")
            for reason, count in self._counts.items()
        ]

    def __getitem__(self, reason: str) -> int:
        if reason not in self._counts:
            raise KeyError(reason)
        return self._counts[reason]

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        return repr(dict(self))
