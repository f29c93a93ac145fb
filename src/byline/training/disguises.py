"""Training feeds as other platforms and collectors would have saved them, so that no such habit means a class."""

import numpy as np

from byline.features.feeds import Feeds
from byline.runtime.arrays import Bools, Ints, compiled
from byline.text import characters
from byline.text.characters import CASELESS, EMOJI, FOLDED, KINDS, LOWER, in_word
from byline.text.posts import Posts

# Each habit, and the share of disguised feeds that get it.
HABITS = {
    "no mentions": 0.6,
    "every post a reply": 0.1,
    "no links": 0.4,
    "a link on every other post": 0.1,
    "no hashtags": 0.2,
    "masked hashtags": 0.1,
    "one hashtag on every post": 0.1,
    "no Markdown": 0.5,
    "Markdown's bold": 0.05,
    "no emoji": 0.2,
    "lower case": 0.03,
    "cut at 140 characters": 0.1,
    "an alphabet of its own": 0.06,
}
(
    _NO_MENTIONS, _REPLIES, _NO_LINKS, _LINKED, _NO_HASHTAGS, _MASKED, _TAGGED, _NO_MARKDOWN, _BOLD, _NO_EMOJI,
    _LOWER, _CUT, _CIPHER,
) = range(len(HABITS))  # fmt: skip
_LINK, _MENTION, _HASHTAG, _REPOST = map(
    ord, (characters.LINK, characters.MENTION, characters.HASHTAG, characters.REPOST)
)
_BLANK, _HASH, _ASTERISK = map(ord, " #*")
_MARKDOWN = np.isin(np.arange(128), [*map(ord, "*`>^~[]\\")])
_TWEET, _TAG_LETTERS = 140, 7
_YI, _YI_LETTERS = 0xA000, 1165  # syllables with no case, from which made-up alphabets are drawn
_ROOM = 24  # for what a disguise adds to a post


def disguised(feeds: Feeds, joined: Ints, rng: np.random.Generator) -> Feeds:
    """Each feed with habits drawn at random, and every `joined[feed]` of its posts made into one longer post."""
    habits = rng.random((len(feeds), len(HABITS))) < [*HABITS.values()]
    tags = rng.integers(ord("a"), ord("z") + 1, (len(feeds), _TAG_LETTERS), np.uint32)
    characters.learn(np.arange(_YI, _YI + _YI_LETTERS, dtype=np.uint32))
    posts, lengths = feeds.posts, feeds.lengths // joined
    room = (posts.sizes[feeds.index] + _ROOM).sum()
    codes, sizes, firsts = _disguise(
        posts.codes, posts.starts, KINDS, FOLDED, feeds.index, feeds.starts, joined, habits, tags, room
    )
    rewritten = Posts.rewritten([posts.texts[post] for post in firsts.tolist()], codes, sizes)
    return Feeds(rewritten, np.arange(len(sizes)), lengths, feeds.authors, feeds.timelines)


@compiled
def _disguise(
    codes: Ints, starts: Ints, kinds: Ints, folded: Ints, index: Ints, feeds: Ints,
    joined: Ints, habits: Bools, tags: Ints, room: int,
) -> tuple[Ints, Ints, Ints]:  # fmt: skip
    """The new posts' characters and sizes, and the post that each opens with."""
    out, sizes, firsts = (
        np.empty(room, np.uint32),
        np.empty(len(index), np.int64),
        np.empty(len(index), np.int64),
    )
    end = count = 0
    for feed, habit in enumerate(habits):
        for entry in range(feeds[feed], feeds[feed + 1] - joined[feed] + 1, joined[feed]):
            first, opening = end, codes[starts[index[entry]]]
            if habit[_REPLIES] and opening != _REPOST and (opening != _MENTION or habit[_NO_MENTIONS]):
                end = _add(out, first, end, _MENTION)
            for post in index[entry : entry + joined[feed]]:
                end = _copy(codes[starts[post] : starts[post + 1]], kinds, folded, habit, out, first, end)
            if habit[_CUT]:
                end = min(end, first + _TWEET)
            if habit[_BOLD] and count % 3 == 0 and opening != _REPOST:
                end = _embolden(out, first, end)
            if habit[_TAGGED]:
                end = _add(out, first, end, _HASH)
                for letter in tags[feed]:
                    out[end] = letter
                    end += 1
            if end == first or (habit[_LINKED] and count % 2 and out[end - 1] != _LINK):
                end = _add(out, first, end, _LINK if end > first else opening)
            if habit[_CIPHER]:
                _encipher(out[first:end], kinds, folded, feed)
            sizes[count], firsts[count] = end - first, index[entry]
            count += 1
    return out[:end], sizes[:count], firsts[:count]


@compiled
def _add(out: Ints, first: int, end: int, code: int) -> int:
    """Start a new word with this character."""
    if end > first and out[end - 1] != _BLANK:
        out[end] = _BLANK
        end += 1
    out[end] = code
    return end + 1


@compiled
def _copy(text: Ints, kinds: Ints, folded: Ints, habit: Bools, out: Ints, first: int, end: int) -> int:
    at, apart = 0, True
    while at < len(text):
        code = text[at]
        at += 1
        if (
            code == _HASH
            and at < len(text)
            and in_word(kinds[text[at]])
            and (habit[_NO_HASHTAGS] or habit[_MASKED])
        ):
            code = _HASHTAG
            while at < len(text) and in_word(kinds[text[at]]):
                at += 1
        if code == _BLANK:
            apart = True
        elif not (
            (habit[_NO_MENTIONS] and code == _MENTION)
            or (habit[_NO_LINKS] and code == _LINK)
            or (habit[_NO_HASHTAGS] and code == _HASHTAG)
            or (habit[_NO_MARKDOWN] and code < 128 and _MARKDOWN[code])
            or (habit[_NO_EMOJI] and (kinds[code] == EMOJI or code in (0xFE0F, 0x200D)))
        ):
            if apart and end > first:
                out[end] = _BLANK
                end += 1
            out[end] = folded[code] if habit[_LOWER] else code
            end, apart = end + 1, False
    return end


@compiled
def _embolden(out: Ints, first: int, end: int) -> int:
    """Put the last word between pairs of asterisks."""
    at = end
    while at > first and out[at - 1] != _BLANK:
        out[at + 1] = out[at - 1]
        at -= 1
    out[at] = out[at + 1] = out[end + 2] = out[end + 3] = _ASTERISK
    return end + 4


@compiled
def _encipher(text: Ints, kinds: Ints, folded: Ints, key: int) -> None:
    """No word is known in the result, as in a script that the model has never met."""
    for at, code in enumerate(text):
        if LOWER <= kinds[code] <= CASELESS:
            text[at] = _YI + (folded[code] * (1 + key % 4) + key) % _YI_LETTERS
