"""Words as lines of a terminal."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from rich.text import Span, Text

from tourney.output.document import Words, pieces
from tourney.output.words import safe

if TYPE_CHECKING:
    from rich.console import Console

COLOURS = {"name": "cyan", "good": "green", "bad": "red", "notice": "yellow"}
COLOURS |= {"result": "bold yellow", "bold": "bold", "dim": "dim"}


@cache
def console() -> "Console":
    """Rich needs a console to wrap or colour text. Ours never prints, and is imported late."""
    from rich.console import Console

    return Console()


def styled(words: Words) -> Text:
    """As `Text.assemble`, which is too slow for an account of thousands of bouts."""
    texts, spans, end = [], [], 0
    for text, style in pieces(words):
        text = safe(text)
        texts.append(text)
        start, end = end, end + len(text)
        if text and style in COLOURS:
            spans.append(Span(start, end, COLOURS[style]))
    return Text("".join(texts), spans=spans)


def wrapped(words: Words, width: int, indent: int = 0, hang: int = 2) -> Sequence[Text]:
    """Lines of at most `width` cells, those after the first set further in."""
    whole = styled(words)
    fits = whole.cell_len <= width - indent
    lines = [whole] if fits else list(whole.wrap(console(), max(width - indent - hang, 2)))
    for number, line in enumerate(lines):
        line.rstrip()
        line.pad_left(indent + (hang if number else 0))
    return lines
