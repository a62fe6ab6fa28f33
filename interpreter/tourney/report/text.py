"""Users' text on a terminal."""

import re

from rich.console import Console
from rich.text import Span, Text

Piece = tuple[str, str]
"""Some text, and its style."""

# Control characters, and those that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Markup anywhere, markup that opens a line, links and :emoji:.
_ACTIVE = re.compile(r"[\\`*_|~<>\[\]#&!$]|^[-+=](?!\d)|:(?=//|\w+:)|(?<=www)\.")
# Rich wants a console in order to wrap text. Nothing is printed on this one.
_RULER = Console()


def safe(text: str) -> str:
    """`text` with anything that a terminal would obey spelt out instead."""
    if text.isprintable():
        return text
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def words(name: str) -> str:
    """`speed_die` as `Speed die`."""
    spaced = safe(name).replace("_", " ")
    return spaced[:1].upper() + spaced[1:]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def markdown(text: str) -> str:
    """`text` with nothing left in it that Markdown or a chat would act on."""
    escaped = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", safe(text)))
    return escaped.replace("@", "@\N{ZERO WIDTH SPACE}")


def styled(pieces: list[Piece]) -> Text:
    """As `Text.assemble`, which is too slow for an account of thousands of bouts."""
    spans, end = [], 0
    for text, style in pieces:
        start, end = end, end + len(text)
        if style and text:
            spans.append(Span(start, end, style))
    return Text("".join([text for text, _ in pieces]), spans=spans)


def wrapped(text: str | Text, width: int, indent: int = 0, hang: int = 2) -> list[Text]:
    """`text` as lines of at most `width` cells, those after the first set further in."""
    whole = Text(safe(text)) if isinstance(text, str) else text
    fits = whole.cell_len <= width - indent
    lines = [whole.copy()] if fits else list(whole.wrap(_RULER, max(width - indent - hang, 2)))
    for number, line in enumerate(lines):
        line.rstrip()
        line.pad_left(indent + hang * (number > 0))
    return lines
