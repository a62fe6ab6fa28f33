"""Tables and bars."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from tourney.output.document import Bar, Cell, Chart, Grid, Piece
from tourney.output.words import figure, safe
from tourney.output.writers.text.lines import styled, wrapped

_EIGHTHS = " ▏▎▍▌▋▊▉"


def grid(table: Grid, width: int) -> Iterator[Text]:
    rows = [list(map(_cell, row)) for row in table.rows]
    if not table.split:
        yield from _aligned(rows, table.align, width, table.headed)
        return
    repeated_width, column_width, trailing = table.split
    across, end = max((width - repeated_width) // column_width, 1), len(table.align) - trailing
    for at in range(1, end, across):
        columns = [0, *range(at, min(at + across, end)), *range(end, len(table.align))]
        part = [[row[column].copy() for column in columns] for row in rows]
        yield Text()
        yield from _aligned(part, "".join(table.align[n] for n in columns), width, table.headed)


def _cell(cell: Cell) -> Text:
    if not isinstance(cell, Bar):
        return styled(cell)
    whole, part = divmod(round(min(max(cell.share, 0), 1) * cell.length * 8), 8)
    drawn = ("█" * whole + _EIGHTHS[part]).rstrip()
    return styled([Piece(f"{cell.label:>6} " if cell.label else ""), Piece(drawn, cell.style)])


def _aligned(rows: list[list[Text]], align: str, width: int, headed: bool) -> Iterator[Text]:
    """The rows in columns. The first column is narrowed if they do not fit."""
    sizes = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    if sizes:
        room = width - sum(size + 2 for size in sizes[1:]) - 2
        sizes[0] = max(min(sizes[0], room), min(sizes[0], 8))
    for position, row in enumerate(rows):
        line = Text(style="dim" if headed and not position else "")
        for cell, size, side in zip(row, sizes, align, strict=True):
            cell.truncate(size, overflow="ellipsis")
            cell.align("left" if side == "<" else "right", size)
            line.append("  " if size else "").append(cell)
        line.rstrip()
        line.truncate(width, overflow="ellipsis")
        yield line


def chart(drawn: Chart, width: int) -> Iterator[Text]:
    top, labels = max(map(max, drawn.series.values())), [drawn.across, *drawn.labels]
    length = min((width - max(map(cell_len, labels)) - 2) // len(drawn.series) - 10, 40)
    rows = [[styled(label)] for label in labels]
    for name, heights in drawn.series.items():
        rows[0] += [Text(), styled(name)]
        rows[0][-1].truncate(max(length, 1), overflow="ellipsis")
        for row, height in zip(rows[1:], heights, strict=True):
            row += [Text(figure(height, drawn.is_chance)), _cell(Bar(height / top, length))]
    return _aligned(rows, ">" + "><" * len(drawn.series), width, headed=True)


def wrapping(table: Sequence[Sequence[str]], width: int, indent: int) -> Iterator[Text]:
    """A table whose cells wrap. If even that cannot fit, each row is a sentence."""
    head, *body = rows = [list(map(safe, row)) for row in table]
    sizes = [min(max(map(cell_len, column)), width) for column in zip(*rows, strict=True)]
    # A column can shrink as far as its longest word.
    least = [max(map(cell_len, " ".join(c).split()), default=0) for c in zip(*rows, strict=True)]
    least[0] = min(sizes[0], width // 4)
    while sum(sizes) + 2 * (len(sizes) - 1) > width - indent:
        spare = [size - word for size, word in zip(sizes, least, strict=True)]
        if max(spare) <= 0:
            for key, *cells in body:
                pairs = "; ".join(map(": ".join, zip(head[1:], cells, strict=True)))
                yield from wrapped(f"{key} — {pairs}", width, indent)
            return
        sizes[spare.index(max(spare))] -= 1
    for row in rows if any(head) else body:
        cells_wrapped = (wrapped(cell, size, hang=0) for cell, size in zip(row, sizes, strict=True))
        for parts in zip_longest(*cells_wrapped, fillvalue=Text()):
            text = "  ".join(map(set_cell_size, (part.plain for part in parts), sizes))
            yield Text(" " * indent + text.rstrip(), "dim" if row is head else "")
