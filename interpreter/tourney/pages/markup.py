"""The templates, and how words laid out for a terminal become HTML."""

import re
from collections.abc import Iterable
from pathlib import Path

import jinja2
from markupsafe import Markup, escape
from rich.text import Text

from tourney.model.values import show
from tourney.report.text import safe, words

_CELL = re.compile(r"\S+(?: \S+)*")


def lines(texts: Iterable[Text]) -> Markup:
    """Each line is a paragraph that can wrap, and each of its columns a span."""
    return Markup("".join(_line(text) for text in texts if text.plain.strip()))


def _line(text: Text) -> str:
    plain = text.plain
    depth = min((len(plain) - len(plain.lstrip())) // 2, 4)
    cells = " ".join(_cell(text, *found.span()) for found in _CELL.finditer(plain))
    return f'<p class="line in{depth} {escape(text.style)}">{cells}</p>'


def _cell(text: Text, at: int, stop: int) -> str:
    parts, plain = [], text.plain
    for start, end, style in text.spans:
        if (start := max(start, at)) < (end := min(end, stop)):
            marked = f'<span class="{escape(style)}">{escape(plain[start:end])}</span>'
            parts += [str(escape(plain[at:start])), marked]
            at = end
    return f"<span>{''.join(parts)}{escape(plain[at:stop])}</span>"


def _printable(value: object) -> object:
    return safe(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent.parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_printable,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {"lines": lines, "show": show, "words": words}


def render(template: str, /, **values: object) -> str:
    """`template` is a path within the package."""
    return _TEMPLATES.get_template(template).render(values)
