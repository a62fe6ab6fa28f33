"""Markdown cut into posts that fit a chat. Each repeats the headings that it comes under."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tourney import limits
from tourney.output.document import Document
from tourney.output.writers.markdown import Passage, joined, parts_of

SUFFIXES = ()
CUT = "\n- - - - - - - - ✂ - - - - - - - -\n\n"
_LONGEST_PART = limits.POST // 2
_LONGEST_HEADING = limits.POST // 16
_ROOM = limits.POST - len("\n(10000 of 10000)\n")


def write(document: Document, width: int, colour: bool) -> str:
    return CUT.join(posts(document))


def posts(document: Document) -> list[str]:
    parts = [piece for part in parts_of(document) for piece in _pieces(part)]
    ranks = list(map(_rank, parts))
    ends, sums = _ends(parts, ranks), [0, *accumulate(map(_size, parts))]
    found, above, used = [list[Passage]()], list[int](), 0
    for at, part in enumerate(parts):
        above = [parent for parent in above if ranks[parent] < ranks[at]]
        if not part.text:
            continue
        again = [_shortened(parts[parent]) for parent in (*above[:-5][:1], *above[-5:])]
        fresh = sum(map(_size, again))
        # A section stays in one post if it can, and a heading with what comes first under it.
        first = at
        while ends[first] > first + 1 and fresh + sums[ends[first]] - sums[at] > _ROOM:
            first += 1
        wanted = sums[ends[first]] - sums[at]
        opens = above[-1:] == [at - 1] and used + _size(part) <= _ROOM
        if used + wanted > _ROOM and found[-1] and not opens:
            found.append(again)
            used = fresh
        found[-1].append(part)
        used += _size(part)
        above += [at] if ends[at] > at + 1 else []
    count = len(found)
    return [joined(post) + f"\n({n} of {count})\n" * (count > 1) for n, post in enumerate(found, 1)]


def _length(text: str) -> int:
    """Some chats count an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2


def _size(part: Passage) -> int:
    """At least what it adds to a post."""
    return _length(part.text) + (3 if part.depth is None else 2 * part.depth + 3)


def _rank(part: Passage) -> int:
    """A passage comes under the latest of a lower rank: a heading, or an item of a list."""
    return part.level or 100 + (part.depth or 0)


def _ends(parts: Sequence[Passage], ranks: Sequence[int]) -> list[int]:
    """Where each passage ends, with all that comes under it."""
    ends, above = [0] * len(ranks), list[int]()
    for at, part in enumerate(parts):
        above = [parent for parent in above if ranks[parent] < ranks[at]]
        for each in (*above, at):
            ends[each] = at + 1
        above += [at] if part.text and (part.level or part.depth is not None) else []
    return ends


def _shortened(heading: Passage) -> Passage:
    first, *rest = _split(heading.text, _LONGEST_HEADING)
    return heading._replace(text=first + "…" * bool(rest))


def _pieces(part: Passage) -> Iterator[Passage]:
    if _length(part.text) <= _LONGEST_PART:
        yield part
        return
    lines = part.text.split("\n")
    head, foot = lines[: part.head], lines[len(lines) - part.foot :]
    room = _LONGEST_PART - _length("\n".join(head + foot))
    if not part.head or room < _LONGEST_HEADING:
        yield from (Passage(text, part.depth) for text in _split(part.text, _LONGEST_PART))
        return
    body = "\n".join(lines[part.head : len(lines) - part.foot])
    yield from (Passage("\n".join([*head, rows, *foot]), None) for rows in _split(body, room))


def _split(text: str, most: int) -> Iterator[str]:
    """At the end of a line if it can be, or else of a word, and never inside an escape."""
    while _length(text) > most:
        fits = text[:most]
        while _length(fits) > most:
            fits = fits[:-1]
        cut = next((at for at in (fits.rfind("\n"), fits.rfind(" ")) if at > 9), len(fits))
        first = re.sub(r"[\\@]+$", "", fits[:cut]) or fits[: len(fits) // 2 * 2]
        yield first
        text = text[len(first) :].removeprefix("\n").removeprefix(" ")
        # What was in the middle of a line may be markup at the start of one.
        text = re.sub(r"^(?=[-+=])|^\d+(?=[.)] )", r"\g<0>\\", text)
    yield text
