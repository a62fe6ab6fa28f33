"""A document as a page: one file, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, product
from pathlib import Path

import jinja2
from markupsafe import Markup

from tourney.engine.drivers.sampling import digest
from tourney.output import document as d
from tourney.output.words import percent, safe
from tourney.output.writers.html.directions import Isolator
from tourney.output.writers.html.plots import Plot

SUFFIXES = (".html", ".htm")
_EMBLEMS = tuple(product(range(6), range(2), range(8)))
"""Every combination of colour, metal and pattern."""


def write(document: d.Document, width: int, colour: bool) -> str:
    return _render("page.html", document)


def fragment(document: d.Document) -> str:
    """The part below the title, to go inside another page that has the `styles`."""
    return _render("main.html", document)


def lines(account: d.Account) -> list[str]:
    """Each line of an account, to go inside another page."""
    isolate = Isolator(account.names)
    return [str(_account(isolate, account._replace(lines=[line]))) for line in account.lines]


def styles(layout: str) -> str:
    sheets = (Path(__file__).with_name(f"{name}.css") for name in ("base", layout, "charts"))
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)


def _render(template: str, document: d.Document) -> str:
    blocks, isolate = list(_flat(document.blocks)), Isolator(document.names)
    return _TEMPLATES.get_template(template).render(
        title=next((block for block in blocks if isinstance(block, d.Title)), d.Title("tourney")),
        banners=[block for block in blocks if isinstance(block, d.Banner)],
        blocks=blocks,
        layout=document.layout,
        appendix=list(document.appendix),
        emblem=emblems(document.names).get,
        link_of=document.names.get,
        words=partial(_inline, isolate),
        account=partial(_account, isolate),
        styles=Markup(styles(document.layout)),
    )


def _flat(blocks: Iterable[d.Block]) -> Iterator[d.Block]:
    for block in blocks:
        if isinstance(block, d.OnPage):
            yield from _flat(block.blocks)
        elif isinstance(block, d.InText):
            yield from _flat(block.otherwise)
        elif not isinstance(block, d.Gap):
            yield block


def _runs(blocks: Iterable[d.Block]) -> list[tuple[str, list[d.Block]]]:
    """Consecutive blocks of one kind, each run with the name that `blocks.html` knows it by."""

    def kind(block: d.Block) -> str:
        listed = isinstance(block, d.Paragraph) and block.depth and block.hang
        return "item" if listed else type(block).__name__.lower()

    return [(name, list(run)) for name, run in groupby(_flat(blocks), kind)]


def _cards(blocks: Iterable[d.Block]) -> list[tuple[bool, list[d.Block]]]:
    """Consecutive blocks in runs, each with whether it is of sections and charts."""
    runs = groupby(blocks, lambda block: isinstance(block, d.Section | d.Chart))
    return [(are_cards, list(run)) for are_cards, run in runs]


def _inline(isolate: Isolator, words: d.Words) -> Markup:
    parts = ((isolate(safe(text)), style) for text, style in d.pieces(words) if text)
    return Markup("".join([f'<span class="{s}">{text}</span>' if s else text for text, s in parts]))


def _cells(line: d.Figures | d.Sentence | d.Subheading) -> Iterator[list[d.Words]]:
    match line:
        case d.Subheading(text):
            yield [d.Piece(text, "bold")]
        case d.Sentence(text, _, why, gains):
            yield [[d.Piece(text), d.Piece(f" ({why})" if why else "", "dim")], list(gains)]
        case d.Figures(rows):
            for who, row in rows.items():
                yield [d.Piece(who, "name"), *row]


def _account(isolate: Isolator, account: d.Account) -> Markup:
    """Each line is a paragraph that can wrap. A template would be too slow for so many."""
    inline = partial(_inline, isolate)
    lines = (
        f'<p class="line in{min(line.depth, 4)}">'
        + " ".join([f"<span>{cell}</span>" for cell in map(inline, cells) if cell])
        + "</p>"
        for line in account.lines
        for cells in _cells(line)
    )
    return Markup("".join(lines))


def _joins(earlier: Sequence[d.Tie], later: Sequence[d.Tie]) -> str:
    """The CSS class for the lines between two rounds: none unless they lead to each winner."""
    for kind, each in (("joining", 2), ("straight", 1)):
        if len(earlier) == each * len(later) and all(
            slot.name in [onward.name for onward in later[at // each].slots]
            for at, tie in enumerate(earlier)
            for slot in tie.slots
            if slot.through
        ):
            return kind
    return ""


def emblems(names: Iterable[str]) -> dict[str, str]:
    """The CSS classes of each name's emblem: the same on every page, unless two would clash."""
    free, found = list[tuple[int, ...]](), {}
    for name in dict.fromkeys(names):
        free = free or list(_EMBLEMS)
        wanted = _EMBLEMS[digest(name) % len(_EMBLEMS)]
        badge = wanted if wanted in free else free[digest(name) % len(free)]
        free.remove(badge)
        found[name] = "emblem colour{} metal{} pattern{}".format(*badge)
    return found


def _printable(value: object) -> object:
    return safe(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_printable,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(runs=_runs, cards=_cards, pieces=d.pieces, percent=percent)
_TEMPLATES.globals |= {"joins": _joins, "Plot": Plot}
_TEMPLATES.tests["bar"] = lambda cell: isinstance(cell, d.Bar)
