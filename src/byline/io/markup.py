"""HTML in a post."""

import html
import re
from collections.abc import Sequence

_BLOCKS = frozenset(("p", "div", "li", "blockquote", "pre", "tr", "h1", "h2", "h3", "h4", "h5", "h6"))
_INLINE = frozenset(("a", "span", "b", "i", "u", "em", "strong", "code", "font", "body"))
_OTHERS = """abbr audio br center cite del details figcaption figure head hr html iframe img ins mark ol q rp rt ruby s
script small source strike style sub summary sup table tbody td th thead time tt ul video wbr"""
# Only HTML's own names, so that `x<y and y>z` is no tag.
_TAG = re.compile(
    rf"<(/?)({'|'.join([*_BLOCKS, *_INLINE, *_OTHERS.split()])})((?:[\s/][^<>]*)?)>", re.IGNORECASE
)
# A break that is set among words, not one that is being spoken of: "use <br> here".
_BREAK = re.compile(r"(?<![\s`\"'(])<(?:br\s?/?|p)>|<(?:br\s?/?|p)>(?=[\w\n])|<br\s?/>", re.IGNORECASE)
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)


def without_markup(texts: Sequence[str]) -> Sequence[str]:
    """Posts that are HTML become plain text. `I <3 soup` and `a < b > c` stay as they are."""
    if "<" not in "".join(texts):
        return texts
    return [plain_text(text) if "<" in text and _is_html(text) else text for text in texts]


def plain_text(markup: str) -> str:
    """The words that a reader sees, less quotations. Mastodon hides a long link's ends in spans: they stay."""
    first, *parts = _TAG.split(markup)
    words, quoting, depth = [first], "", 0
    closed = {name.lower() for closing, name in zip(parts[::4], parts[1::4], strict=True) if closing}
    for closing, name, attributes, after in zip(*[iter(parts)] * 4, strict=True):
        name = name.lower()
        hides = name in ("blockquote", "script", "style") or "quote-inline" in attributes
        if depth:
            depth += (name == quoting) * (-1 if closing else 1)
        elif hides and not closing and name in closed:
            quoting, depth = name, 1
        elif name == "br" or (name in _BLOCKS and (closing or words[-1] != "\n")):
            words.append("\n")
        if after and not depth:
            words.append(after)
    text = "".join(words).strip()
    try:
        return html.unescape(text)
    except ValueError:  # a number of thousands of digits is no entity
        return text


def _is_html(text: str) -> bool:
    if text.startswith("<p>") and text.endswith("</p>"):
        return True
    text = _CODE.sub("", text)
    tags = {(closing, name.lower()) for closing, name, _ in _TAG.findall(text)}
    paired = {name for closing, name in tags if closing and ("", name) in tags}
    return not paired.isdisjoint(_BLOCKS | _INLINE) or _BREAK.search(text) is not None
