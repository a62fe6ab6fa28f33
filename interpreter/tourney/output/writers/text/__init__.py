"""A document as text for a terminal or a pipe."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from tourney.output import document as d
from tourney.output.words import safe
from tourney.output.writers.text import grids
from tourney.output.writers.text.account import account
from tourney.output.writers.text.bracket import bracket
from tourney.output.writers.text.lines import console, styled, wrapped
from tourney.output.writers.text.standings import standings

SUFFIXES = (".txt", "")
NARROWEST = 40


def write(document: d.Document, width: int, colour: bool) -> str:
    lines = _lines(document.blocks, max(width, NARROWEST), nested=False)
    if not colour:
        return "".join([f"{line.plain}\n" for line in lines])
    segments = Text("\n").join([*lines, Text()]).render(console())
    return "".join([style.render(text) if style else text for text, style, _ in segments])


def _lines(blocks: Iterable[d.Block], width: int, nested: bool) -> Iterator[Text]:
    for block in blocks:
        match block:
            case d.Title(text, detail, notes):
                yield from wrapped(_heading(text, detail), width)
                yield from _lines(notes, width, nested)
            case d.Division(title, detail):
                yield Text()
                yield Text("═" * min(width, 80))
                yield from wrapped(_heading(title, detail), width)
            case d.Section():
                yield from _section(block, width, nested)
            case d.Paragraph(words, depth, hang):
                yield from wrapped(words, width, 2 * depth, hang)
            case d.Gap():
                yield Text()
            case d.Verbatim(lines):
                yield from map(styled, lines)
            case d.Options(items):
                yield from _packed(map(safe, items), width)
            case d.Banner(text, label):
                yield Text()
                yield from wrapped(d.Piece(f"{label}: {text}" if label else text, "result"), width)
            case d.OnPage(_, own) | d.InText(own):
                yield from _lines(own, width, nested)
            case d.Grid():
                yield from grids.grid(block, width)
            case d.Chart():
                yield from grids.chart(block, width)
            case d.Definition():
                yield from _definition(block, width)
            case d.Standings():
                yield from standings(block, width)
            case d.Bracket():
                yield from bracket(block, width)
            case d.Account():
                yield from account(block, width)


def _heading(title: str, detail: str) -> list[d.Piece]:
    return [d.Piece(title, "bold"), d.Piece(f": {detail}" if detail else "")]


def _section(section: d.Section, width: int, nested: bool) -> Iterator[Text]:
    if not nested:
        yield Text()
    heading = f"{section.title}: {section.detail}" if section.detail else section.title
    for line in wrapped(heading, width):
        line.stylize("bold" if nested else "bold underline")
        yield line
    yield from _lines(section.blocks, width, nested=True)


def _packed(items: Iterable[str], width: int) -> Iterator[Text]:
    """As many items to a line as fit."""
    line = ""
    for item in items:
        if line and len(line) + len(item) + 3 > width:
            yield Text(line)
            line = ""
        line += f"{'   ' if line else '  '}{item}"
    yield Text(line)


def _definition(item: d.Definition, width: int) -> Iterator[Text]:
    indent, (first, *rest) = min(2 + 2 * item.depth, width // 3), item.lines
    mark = d.Piece(f"[{item.mark}] " if item.mark else "", "result")
    opening = [mark, *_heading(item.title, first)]
    yield from wrapped(opening, width, indent, 4)
    for text in rest:
        yield from wrapped(text, width, indent + 4)
    if item.was:
        yield from wrapped(d.Piece(f"Was: {item.was}", "dim"), width, indent + 4)
    if item.rows:
        yield from grids.wrapping(item.rows, width, indent + 2)
