"""Chances as words, bars and tables in a terminal."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction

from rich.cells import cell_len
from rich.text import Text

from tourney.model.values import show
from tourney.report.text import safe

_EIGHTHS = " ▏▎▍▌▋▊▉"
_NOTHING = 1e-12
_MOST_BARS = 16

Cell = str | Text


def percent(chance: float) -> str:
    """It is 0% or 100% only if that is so."""
    if chance < _NOTHING or chance > 1 - _NOTHING:
        return f"{abs(chance):.0%}"
    return "<0.1%" if chance < 0.0005 else ">99.9%" if chance >= 0.9995 else f"{chance:.1%}"


def number(value: float) -> str:
    return f"{value:z,.2f}".replace("-", "−")


def betting(chance: float) -> str:
    """Fair odds, as a bookmaker would call them."""
    if not _NOTHING < chance < 1 - _NOTHING:
        return ""
    ratio = max(chance, 1 - chance) / min(chance, 1 - chance)
    fair = Fraction(ratio).limit_denominator(
        10 if ratio < 1.5 else 5 if ratio < 3 else 2 if ratio < 8 else 1
    )
    way = "on" if chance > 0.5 else "against"
    return "evens" if fair == 1 else f"{fair.numerator:,} to {fair.denominator} {way}"


def bar(share: float, length: int, style: str = "green") -> Text:
    whole, part = divmod(round(min(max(share, 0), 1) * length * 8), 8)
    return Text(("█" * whole + _EIGHTHS[part]).rstrip(), style)


def table(
    rows: Sequence[Sequence[Cell]], align: str, width: int, headed: bool = False
) -> Iterator[Text]:
    """`align` has a < or a > for each column. The first column gives way if they do not fit."""
    cells = [
        [Text(safe(cell)) if isinstance(cell, str) else cell.copy() for cell in row] for row in rows
    ]
    sizes = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
    if sizes:
        sizes[0] = max(
            min(sizes[0], width - sum(size + 2 for size in sizes[1:]) - 2), min(sizes[0], 8)
        )
    for position, row in enumerate(cells):
        line = Text(style="dim" if headed and not position else "")
        for cell, size, side in zip(row, sizes, align, strict=True):
            cell.truncate(size, overflow="ellipsis")
            cell.align("left" if side == "<" else "right", size)
            line.append("  " * bool(size)).append(cell)
        line.rstrip()
        line.truncate(width, overflow="ellipsis")
        yield line


def binned(
    series: Collection[Mapping[float, float]], evenly: bool = False
) -> tuple[list[str], list[list[float]]]:
    """Each bar's label, and its height in each series. Neighbours share one if there are many."""
    values = sorted({value for chances in series for value, p in chances.items() if p > _NOTHING})
    if evenly and not any(value % 1 for value in values) and values[-1] - values[0] < _MOST_BARS:
        values = list(range(int(values[0]), int(values[-1]) + 1))
    # A long, thin tail would crowd out the rest.
    tail, common = 0.0, len(values)
    while len(values) > _MOST_BARS and tail < 0.01 and common > 1:
        common -= 1
        tail += max(chances.get(values[common], 0) for chances in series)
    step = -(-common // (_MOST_BARS - (common < len(values))))
    bins = [values[at : min(at + step, common)] for at in range(0, common, step)]
    labels = [" to ".join(dict.fromkeys(map(show, (part[0], part[-1])))) for part in bins]
    if common < len(values):
        bins, labels = [*bins, values[common:]], [*labels, f"{show(values[common])} or more"]
    heights = [[sum(chances.get(v, 0) for v in part) for chances in series] for part in bins]
    return [label.replace("-", "−") for label in labels], heights


def histogram(heading: str, series: dict[str, dict[float, float]], width: int) -> Iterator[Text]:
    """Chances by value, in bars."""
    labels, heights = binned(series.values())
    top = max(map(max, heights))
    length = min((width - max(map(cell_len, [heading, *labels])) - 2) // len(series) - 10, 40)
    names = [Text(safe(name)) for name in series]
    for name in names:
        name.truncate(max(length, 1), overflow="ellipsis")
    rows: list[list[Cell]] = [[heading, *(cell for name in names for cell in ("", name))]]
    for label, row in zip(labels, heights, strict=True):
        bars = (cell for height in row for cell in (percent(height), bar(height / top, length)))
        rows.append([label, *bars])
    yield from table(rows, ">" + "><" * len(series), width, headed=True)
