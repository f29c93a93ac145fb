"""What `coordination` found, as files: a table of pairs, a table of members, and a graph."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from byline.io.writers.graphml import write_graphml
from byline.results import Column, Coordination, Profile

_PAIR = ("author_a", "author_b", "signal", "count", "group")
_COUNTS = ("count", "group", "matches", "posts")


def pair_table(found: Coordination) -> tuple[list[Profile], list[Column]]:
    return found["pairs"], _columns(found["pairs"][0] if found["pairs"] else _PAIR, ())


def member_table(found: Coordination, scores: Sequence[Column]) -> tuple[list[Profile], list[Column]]:
    """`scores` are the columns of a profile."""
    rows = [{"group": group["group"], **member} for group in found["groups"] for member in group["members"]]
    optional = [name for name in ("handle", "platform") if any(name in row for row in rows)]
    names = ["group", "author", *optional, "matches", "posts", *(column.name for column in scores)]
    return rows, _columns(dict.fromkeys(names), scores)


def write_graph(found: Coordination, scores: Sequence[Column], path: Path) -> None:
    """One edge a pair of accounts, since Gephi would merge several. Its `weight` is the sum of the signals' counts."""
    members, columns = member_table(found, scores)
    nodes = [member | {"label": member.get("handle") or member["author"]} for member in members]
    signals = [*dict.fromkeys(signal for group in found["groups"] for signal in group["pairs"])]
    counts = [Column(name, int) for name in ("weight", *signals)]
    with path.open("wb") as stream:
        write_graphml(nodes, [Column("label"), *columns], _edges(found["pairs"], members), counts, stream)


def _edges(pairs: Sequence[Profile], members: Sequence[Profile]) -> Iterator[tuple[int, int, Profile]]:
    by_platform = bool(pairs) and "platform_a" in pairs[0]
    places = {
        (one["author"], one.get("platform") if by_platform else None): at for at, one in enumerate(members)
    }
    edges: dict[tuple[int, ...], dict[str, int]] = {}
    for pair in pairs:
        ends = (*(places[pair[f"author_{side}"], pair.get(f"platform_{side}")] for side in "ab"),)
        edges.setdefault(ends, {})[str(pair["signal"])] = int(pair["count"] or 0)
    return ((one, other, {"weight": sum(own.values()), **own}) for (one, other), own in edges.items())


def _columns(names: Iterable[str], scores: Sequence[Column]) -> list[Column]:
    known = {column.name: column for column in scores}
    return [known.get(name) or Column(name, int if name in _COUNTS else str) for name in names]
