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
                heading = [d.Piece(text, "bold"), d.Piece(detail and f": {detail}")]
                yield from wrapped(heading, width)
                yield from _lines(notes, width, nested)
            case d.Division(title, detail):
                heading = [d.Piece(title, "bold"), d.Piece(detail and f": {detail}")]
                yield from (Text(), Text("═" * min(width, 80)), *wrapped(heading, width))
            case d.Section(title, inner, detail):
                yield from [] if nested else [Text()]
                for line in wrapped(f"{title}: {detail}" if detail else title, width):
                    line.stylize("bold" if nested else "bold underline")
                    yield line
                yield from _lines(inner, width, nested=True)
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


def _packed(items: Iterable[str], width: int) -> Iterator[Text]:
    line = ""
    for item in items:
        if line and len(line) + len(item) + 3 > width:
            yield Text(line)
            line = ""
        line += f"{'   ' if line else '  '}{item}"
    yield Text(line)


def _definition(item: d.Definition, width: int) -> Iterator[Text]:
    indent, (first, *rest) = min(2 + 2 * item.depth, width // 3), item.lines
    mark = d.Piece(item.mark and f"[{item.mark}] ", "result")
    opening = [mark, d.Piece(item.title, "bold"), d.Piece(first and f": {first}")]
    yield from wrapped(opening, width, indent, 4)
    for text in rest:
        yield from wrapped(text, width, indent + 4)
    if item.was:
        yield from wrapped(d.Piece(f"Was: {item.was}", "dim"), width, indent + 4)
    if item.rows:
        yield from grids.wrapping(item.rows, width, indent + 2)
