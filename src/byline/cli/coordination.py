"""`byline coordination`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import byline
from byline.cli.console import print_json, print_table, print_text, say
from byline.cli.inputs import Reading
from byline.cli.options import InputsArgument, JsonOption, ModelOption, WorkersOption
from byline.errors import BylineError
from byline.results import Column, Coordination, Group, SharedPost
from byline.text.plurals import counted
from byline.traits import TYPE

_GROUPS, _MEMBERS, _CHARACTERS = 10, 8, 160  # that the terminal shows


def coordination(
    inputs: InputsArgument,
    /,
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    window: int = 60,
    least: int = 3,
    members: Path | None = None,
    graph: Path | None = None,
    keep_chance: bool = False,
    model: ModelOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
    reading: Reading | None = None,
) -> None:
    """Find accounts that repeatedly post the same text, link or repost at the same time.

    Parameters
    ----------
    output
        A .csv, .jsonl or .parquet file for the pairs; or a .graphml file, as for --graph.
    window
        The most seconds between two accounts' posts.
    least
        How often a pair must match, on one signal.
    members
        A table for the accounts, with their groups and bot scores.
    graph
        A GraphML file, for Gephi.
    keep_chance
        Also give the pairs that greetings, crowds and chance explain.
    """
    from byline.analysis.coordination.network import check_settings
    from byline.io.writers import network
    from byline.io.writers.destination import protect_inputs
    from byline.io.writers.records import table_writer
    from byline.runtime.outputs import replacing_file

    check_settings(window, least)
    if output and output.suffix.lower() == ".graphml" and not graph:
        output, graph = None, output
    paths = [path for path in (output, members, graph) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise BylineError("-o, --members and --graph each need a file of their own.")
    for path in paths:
        protect_inputs(path, [*inputs, model])
    loaded = byline.load(model)
    scores = loaded.columns([TYPE]) if TYPE in loaded.traits() else []
    with ExitStack() as files:
        write_pairs, write_members = (
            path and files.enter_context(table_writer(path)) for path in (output, members)
        )
        draft = graph and files.enter_context(replacing_file(graph))
        authors = (reading or Reading()).read(inputs, labels=False, links=True)
        found = byline.coordination(
            loaded, authors, window=window, least=least, keep_chance=keep_chance, workers=workers
        )
        if write_pairs:
            write_pairs(*network.pair_table(found))
        if write_members:
            write_members(*network.member_table(found, scores))
        if draft:
            network.write_graph(found, scores, draft)
    if json:
        print_json(found)
    else:
        _show(found, scores)
    if output:
        say(f"Wrote {counted(len(found['pairs']), 'pair')} to {output}.")


def _show(found: Coordination, scores: list[Column]) -> None:
    groups = found["groups"]
    together = sum(len(group["members"]) for group in groups)
    who = f"{together:,} of" if groups else "No two of"
    print_text(
        f"{who} {counted(found['accounts'], 'account')} act together: the same text, link or repost within "
        f"{counted(found['window'], 'second')}, {counted(found['least'], 'time')} or more.\n{found['note']}\n"
    )
    for group in groups[:_GROUPS]:
        _show_group(group, scores)
    if len(groups) > _GROUPS:
        print_text(f"And {counted(len(groups) - _GROUPS, 'smaller group')}. --members lists them all.\n")
    if found["crowds"]:
        _show_posts("Crowds: so many at once that it says little of any two", found["crowds"])


def _show_group(group: Group, scores: list[Column]) -> None:
    from byline.io.writers.table import readable

    members = group["members"]
    pairs = ", ".join(f"{count:,} by {signal}" for signal, count in group["pairs"].items())
    columns = [Column("author"), Column("handle"), Column("matches"), *(one for one in scores if one.trait)]
    header, rows = readable(members[:_MEMBERS], columns)
    more: list[Any] = [[f"and {len(members) - _MEMBERS:,} more"]] * (len(members) > _MEMBERS)
    print_table(f"Group {group['group']}: {len(members):,} accounts; pairs: {pairs}", header, rows + more)
    _show_posts("", group["examples"])


def _show_posts(title: str, posts: list[SharedPost]) -> None:
    rows = []
    for post in posts:
        text = " ".join(
            [*post["text"].split(), *(link for link in post["links"] if link not in post["text"])]
        )
        excerpt = text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"
        rows.append([post["signal"], f"{post['accounts']:,}", post["time"], excerpt])
    print_table(title, ["same", "accounts", "time", "post"], rows)
