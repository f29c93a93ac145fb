"""Any table with one post a row, whatever held it. 4CAT's and minet's tables are among them."""

import re
from collections.abc import Sequence
from itertools import compress
from operator import not_
from typing import Any

from byline.authors import GENDER, TYPE, Image
from byline.errors import BylineError
from byline.readers.cells import as_text, as_texts
from byline.readers.columns import Columns, choose_columns, find_column, is_author_column, plain
from byline.readers.files import File, Folder
from byline.readers.grids import Block
from byline.readers.options import Options
from byline.readers.platforms.mastodon import NOT_PUBLIC
from byline.readers.rows import Origin, Rows
from byline.readers.skips import PRIVATE, NoPosts, Skips

# Collectors' tables, by columns that only they have.
_EXPORTS = {
    "bluesky": {"userdid", "uri"},
    "twitter": {"userscreenname", "userid", "timestamputc"},
    "4cat": {"threadid", "body", "timestamp", "id"},
}
_VISIBILITY = ("visibility", "reblogvisibility")


def is_posts_header(options: Options, names: Sequence[str]) -> bool:
    try:
        choose_columns(names, options.named)
    except BylineError as error:
        return not isinstance(error, NoPosts)  # too many candidates still make a header
    return True


class Table:
    """Turns blocks of cells into posts. Paths of images start beside `home`, a file or a folder."""

    def __init__(self, origin: Origin, home: File | Folder, options: Options, skips: Skips) -> None:
        self.origin, self.options, self.skips = origin, options, skips
        self.home = home if isinstance(home, File) else File(home, "")
        self._names: Sequence[str] | None = None
        self._named = options.named

    def rows(self, block: Block) -> Rows:
        if block.names != self._names:
            self._choose(block.names)
        if self._visibility:
            block = self._public(block)
        wanted = {role: name for role, name in self._roles.items() if role != "image"}
        cells = {role: as_texts(block.column(name)) for role, name in wanted.items()}
        self._complete_texts(block, cells)
        if self._reposter:
            self._credit_reposts(block, cells)
        return Rows(
            self.origin,
            block.lines,
            cells,
            others={asked: as_texts(block.column(name)) for asked, name in self._others.items()},
            labels={trait: as_texts(block.column(name)) for trait, name in self._traits.items()},
            images=self._images(block, self._roles["image"]) if "image" in self._roles else {},
            platform=self._platform,
        )

    def _choose(self, names: Sequence[str]) -> None:
        columns = choose_columns(names, self._named, self.origin.name)
        # JSON records may bring new keys later, which must not change whose posts these are.
        self._named = {**self._named, "author": columns.author, "text": columns.text}
        self._names, self._roles = names, columns.roles()
        self.origin.columns = columns.roles()
        if not self.options.times:
            self._roles.pop("time", None)
        spelled = {*map(plain, names)}
        self._platform = next((name for name, marks in _EXPORTS.items() if marks <= spelled), None)
        self._reposter = find_column(names, "repost_by_user_did")
        self._visibility = [name for name in names if plain(name) in _VISIBILITY]
        self._others = {asked: name for asked in self.options.columns if (name := find_column(names, asked))}
        self._traits = self._trait_columns(names, columns) if self.options.labels else {}

    def _public(self, block: Block) -> Block:
        """Without the posts, and the boosts of posts, that were not for everyone to see."""
        audiences = zip(*(as_texts(block.column(name)) for name in self._visibility), strict=True)
        kept = [NOT_PUBLIC.isdisjoint(cell.strip().lower() for cell in cells) for cells in audiences]
        for line in compress(block.lines, map(not_, kept)):
            self.skips.expected(PRIVATE, self.origin.at(line))
        return Block(
            block.names, [*compress(block.lines, kept)], lambda name: [*compress(block.column(name), kept)]
        )

    def _trait_columns(self, names: Sequence[str], columns: Columns) -> dict[str, str]:
        if self.options.traits is not None or self._platform:
            traits = (TYPE, *(self.options.traits or (GENDER,)))
            return {trait: name for trait in traits if (name := find_column(names, trait))}
        taken = {"title", "text", *columns.roles().values()}
        return {
            name.lower(): name for name in names if name and name not in taken and not is_author_column(name)
        }

    def _complete_texts(self, block: Block, cells: dict[str, Sequence[str]]) -> None:
        chosen = plain(self._roles["text"])
        if chosen in ("originaltext", "fulltext") and (name := find_column(block.names, "text")):
            pairs = zip(cells["text"], as_texts(block.column(name)), strict=True)
            cells["text"] = [whole or text for whole, text in pairs]
        elif chosen == "selftext" and (name := find_column(block.names, "title")):
            pairs = zip(as_texts(block.column(name)), cells["text"], strict=True)
            cells["text"] = [f"{title}\n\n{text}".strip() for title, text in pairs]

    def _credit_reposts(self, block: Block, cells: dict[str, Sequence[str]]) -> None:
        """minet lists a Bluesky repost under the post's author, and names who reposted it."""
        blank = [""] * len(block.lines)
        named = find_column(block.names, "repost_by_user_handle")
        handles = as_texts(block.column(named)) if named else blank
        new = {role: [*cells.get(role, blank)] for role in ("author", "handle", "text", "id")}
        for row, reposter in enumerate(as_texts(block.column(self._reposter or ""))):
            if reposter:
                new["text"][row] = f"RT @{new['handle'][row] or 'user'}: {new['text'][row]}"
                new["id"][row] = new["id"][row] and f"repost of {new['id'][row]}"
                new["author"][row], new["handle"][row] = reposter, handles[row]
        cells.update(new)

    def _images(self, block: Block, name: str) -> dict[int, Sequence[Image]]:
        images: dict[int, Sequence[Image]] = {}
        for row, cell in enumerate(block.column(name)):
            found = []
            for path in _paths(cell):
                if file := self.home.beside(path):
                    found.append(file.tree.image(file.path))
                elif plain(name) != "mediafiles":  # minet names files whether or not they were downloaded
                    reason = "image is a link" if "://" in path else "image missing or outside the folder"
                    self.skips.bad(reason, self.origin.at(block.lines[row]))
            if found:
                images[row] = found
        return images


def _paths(cell: Any) -> list[str]:
    paths = map(as_text, cell) if isinstance(cell, list) else re.split(r"[|;\n]", as_text(cell))
    return [path.strip() for path in paths if path.strip()]
