"""What `byline estimate` shows on a terminal."""

from collections.abc import Sequence

from byline.analysis.estimation.table import parts_of
from byline.cli.console import print_table, print_text
from byline.results import Difference, Estimate, Share


class _Notes(dict[str, int]):
    """Reasons, numbered as they are first met."""

    def mark(self, reason: str) -> str:
        return f"none ({self.setdefault(reason, len(self) + 1)})"


def show(result: Estimate, traits: Sequence[str], by: str | None) -> None:
    notes, parts = _Notes(), [*parts_of(result)][1:]
    rows = [
        [trait, f"{share['authors']:,}", label, *_share(share, notes)]
        for trait in traits
        for label, share in result.shares(trait).items()
    ]
    counted = "authors labelled" if [*result.get("labelled", ())] == [*traits] else "authors"
    print_table("", ["trait", counted, "class", f"share of {result.of}", "95% interval"], rows)
    groups = [(name, found) for name, kind, found in parts if kind != "compared"]
    for trait in traits:
        _show_groups(groups, trait, by or "", notes)
        _show_groups([*result.compared.items()], trait, "compared", notes)
    for reason, number in notes.items():
        print_text(f"({number}) {reason}")
    if result.busiest > result.posts / 10:
        print_text(
            f"One account wrote {result.busiest / result.posts:.0%} of the posts, so much rests on its class."
        )
    if pooled := [found for found in result.groups.values() if found.pooled]:
        print_text(
            f"{sum(len(found.pooled) for found in pooled):,} values of {by} are pooled into {len(pooled):,}."
        )
    if result.ungrouped:
        print_text(
            f"{groups[-1][0]} is the posts with no {by}: {result.ungrouped.posts:,} of {result.posts:,}."
        )
    for trait, labelled in result.get("labelled", {}).items():
        print_text(f"{trait} rests on the labels of {labelled:,} of {result.authors:,} authors.")
    for trait, reasons in result.left_out.items():
        for reason, count in reasons.items():
            posts = result.left_out_posts.get(trait, {}).get(reason)
            print_text(
                f"Left out of {trait}: {count:,}{f', with {posts:,} post(s)' if posts else ''} ({reason})"
            )


def _show_groups(groups: Sequence[tuple[str, Estimate]], trait: str, title: str, notes: _Notes) -> None:
    """Of two classes, the second is only the first's complement."""
    if not groups:
        return
    classes, first = [*groups[0][1][trait]], groups[0][1]
    rows = [
        [name, f"{found.authors:,}", f"{found.posts:,}", label, *_share(found[trait][label], notes)]
        + (_difference(found.difference[trait][label], notes) if found.against else ["", ""])
        for name, found in groups
        for label in (classes[:1] if len(classes) == 2 else classes)
    ]
    # Only a group that is set against the rest can be the first and have a difference.
    gap = "against the rest" if first.against and title != "compared" else "change"
    print_table(
        "", [title, "authors", "posts", trait, "share", "95% interval", gap, "its 95% interval"], rows
    )


def _share(share: Share, notes: _Notes) -> list[str]:
    figure = notes.mark(share["reason"]) if share["share"] is None else f"{share['share']:.1%}"
    return [figure, f"{share['low']:.1%} to {share['high']:.1%}"]


def _difference(gap: Difference, notes: _Notes) -> list[str]:
    if gap["difference"] is None:
        return [notes.mark(gap["reason"]), ""]
    return [
        f"{100 * gap['difference']:+z.1f} points",
        f"{100 * gap['low']:+z.1f} to {100 * gap['high']:+z.1f}",
    ]
