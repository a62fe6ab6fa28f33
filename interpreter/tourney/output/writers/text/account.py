"""An account in columns, one contestant under another."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from tourney.output.document import Account, Figures, Piece, Sentence, Subheading
from tourney.output.words import safe
from tourney.output.writers.text.lines import styled, wrapped

_GAP = 2
_MARGIN = 80
"""The column at which a sentence's gains, such as +4, end."""
# Characters known to be one cell wide. Rich is slow to measure a line with one of these signs.
_NARROW = re.compile("[ -~×−≠≤≥]*")


def account(told: Account, width: int) -> Iterator[Text]:
    # A very long name does not widen the column of names, except on its own lines.
    sizes = (cell_len(safe(name)) for name in told.names)
    name_width = max((size for size in sizes if size <= width // 3), default=0)
    under_heading = False
    for line in told.lines:
        indent = min(2 * line.depth, width // 4 + 2) if under_heading or line.depth else 2
        match line:
            case Subheading(text, depth):
                under_heading = True
                yield from _fitted([Piece(text, "bold")], width, min(2 * depth, width // 4))
            case Sentence():
                yield from _sentence(line, width, indent)
            case Figures():
                yield from _figures(line, name_width, width, indent)


def _sentence(sentence: Sentence, width: int, indent: int) -> Iterator[Text]:
    line, gains = [Piece(sentence.text)], sentence.gains
    why = Piece(f" ({sentence.why})" if sentence.why else "", "dim")
    spare = min(width, _MARGIN) - indent - _size([*line, why, *gains])
    if spare < (_GAP if gains else 0) and (why.text or gains):
        # The sentence stays whole, and its arithmetic goes beneath it.
        yield from _fitted(line, width, indent)
        spare += _size(line) - 1
        line = [Piece(" ")]
    margin = [Piece(" " * max(spare, _GAP)), *gains] if gains else []
    yield from _fitted([*line, why, *margin], width, indent)


def _figures(figures: Figures, name_width: int, width: int, indent: int) -> Iterator[Text]:
    """A line for each contestant, with their figures aligned in columns."""
    own = {who: list(map(_size, row)) for who, row in figures.rows.items()}
    sizes = [max(column) for column in zip(*own.values(), strict=True)]
    margin = max(name_width, *(cell_len(safe(who)) for who in own)) if any(own) else -_GAP
    breaks = list(_breaks(sizes, indent + margin, indent + 2, width))
    for who, row in figures.rows.items():
        for number, columns in enumerate(breaks):
            line = [] if number else [Piece(who, "name")]
            padding = 2 if number else margin - _size(line)
            for at in columns:
                line += [Piece(" " * (padding + _GAP)), *row[at]]
                padding = sizes[at] - own[who][at]
            yield from _fitted(line, width, indent, 6)


def _breaks(sizes: list[int], used: int, further: int, width: int) -> Iterator[list[int]]:
    """Which columns go on each line. If it is enough, the only break is after the first column.

    `used` is the width taken before the figures on the first line, and `further` on later lines.
    """

    def length(columns: Iterable[int]) -> int:
        return sum(sizes[at] + _GAP for at in columns)

    every = range(len(sizes))
    break_after_first = used + length(every) > width >= further + length(every[1:])
    line: list[int] = []
    for at in every:
        if used + length([*line, at]) > width or (break_after_first and at == 1):
            if line or not at:
                yield line
            line, used = [], further
        line.append(at)
    yield line


def _fitted(line: list[Piece], width: int, indent: int, hang: int = 2) -> Sequence[Text]:
    if indent + _size(line) <= width:
        return [styled([Piece(" " * indent), *line])]
    return wrapped(line, width, indent, hang)


def _size(line: list[Piece]) -> int:
    text = "".join([piece.text for piece in line])
    return len(text) if _NARROW.fullmatch(text) else cell_len(safe(text))
