"""A document to paste into a chat. Chats draw no tables, so standings and brackets are lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from tourney.output import document as d
from tourney.output.words import figure, safe

SUFFIXES = (".md", ".markdown")
# Markup anywhere, markup that opens a line, &entities;, links and :emoji:.
_ACTIVE = re.compile(r"[\\`*_|~<>\[\]#!$]|&(?=#?\w+;)|^[-+=](?!\d)|:(?=//|\w+:)|(?<=www)\.")

_Part = tuple[str, int | None] | tuple[str, None, int] | tuple[str, None, int, int, int]


class Passage(NamedTuple):
    text: str
    depth: int | None
    """For an item of a list."""
    level: int = 0
    """For a heading, from 1 for the title. With no text, it marks the end of a section."""
    head: int = 0
    foot: int = 0
    """For a table or code: the lines at each end that any piece of it needs."""


def write(document: d.Document, width: int, colour: bool) -> str:
    return joined(parts_of(document))


def parts_of(document: d.Document) -> list[Passage]:
    blocks = list(document.blocks)
    banners = [block for block in blocks if isinstance(block, d.Banner)]
    rest = [block for block in blocks if not isinstance(block, d.Banner)]
    return [Passage(*part) for part in _parts([*rest[:1], *banners, *rest[1:]], 2)]


def joined(parts: Iterable[Passage]) -> str:
    lines, latest = list[str](), -1
    for text, depth, *_ in (part for part in parts if part.text or not part.level):
        if lines and (depth is None or latest < 0):
            lines.append("")
        latest = -1 if depth is None else min(depth, latest + 1)
        lines.append(text if depth is None else f"{'  ' * latest}- {text}")
    return "".join(f"{line}\n" for line in lines)


def inert(text: str) -> str:
    """`text` with nothing left in it that Markdown or a chat would act on."""
    escaped = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", safe(text)))
    return escaped.replace("@", "@\N{ZERO WIDTH SPACE}")


def _inline(words: d.Words) -> str:
    whole = " ".join("".join(safe(piece.text) for piece in d.pieces(words)).split())
    strong = all(piece.style in ("bold", "result") for piece in d.pieces(words))
    return f"**{inert(whole)}**" if whole and strong else inert(whole)


def _bold(text: str) -> str:
    return _inline(d.Piece(text, "bold"))


def _parts(blocks: Iterable[d.Block], level: int) -> Iterator[_Part]:
    for previous, block in pairwise(chain([None], blocks)):
        match block:
            case d.Title(text, detail, notes):
                yield f"# {inert(text)}", None, 1
                yield from [(inert(detail[0].upper() + detail[1:]), None)] if detail else []
                yield from _parts(notes, level)
            case d.Division(title, detail):
                yield f"# {inert(f'{title}: {detail}' if detail else title)}", None, 2
            case d.Section(title, inner, detail):
                words = inert(f"{title}: {detail}" if detail else title)
                yield f"{'#' * level} {words}", None, level + 1
                yield from _parts(inner, level + 1)
                yield "", None, level + 1
            case d.Paragraph(words, depth, hang):
                yield _inline(words), depth - 1 if depth and hang else None
            case d.Verbatim(lines):
                yield from _code(["".join(safe(s.text) for s in d.pieces(line)) for line in lines])
            case d.Options(items):
                yield from ((inert(item), 0) for item in items)
            case d.Banner(text, label):
                yield _bold(f"{label}: {text}" if label else text), None
            case d.OnPage(_, otherwise) | d.InText(_, otherwise):
                yield from _parts(otherwise, level)
            case d.Grid(rows, _, headed):
                yield _table(rows if headed else [[""] * len(rows[0]), *rows], drop_empty=True)
            case d.Chart(_, _, across, labels, series, is_chance):
                figures = ([figure(n, is_chance) for n in each] for each in series.values())
                yield _table([(across, *series), *zip(labels, *figures, strict=True)])
            case d.Definition():
                yield from _definition(block)
            case d.Standings(headings, ranked):
                yield from ((_standing(line, headings), 0) for line in ranked)
            case d.Bracket(rounds):
                for title, ties in rounds:
                    yield from ((inert(f"{title}: {text}"), 0) for tie in ties for text in tie.told)
            case d.Account():
                # After only an empty line, its list would carry on the list above.
                if isinstance(previous, d.Gap) and block.lines:
                    yield "---", None
                yield from _account(block)


def _standing(line: d.Ranked, headings: Sequence[str]) -> str:
    facts = [f"{h} {n}" for h, n in zip(headings, line.figures, strict=False) if n]
    told = ", ".join(filter(None, [*facts, line.remark.text, "goes on" if line.advanced else ""]))
    return f"**{line.rank or '–'}** {inert(line.name)}{told and ': '}{inert(told)}"


def _code(lines: list[str]) -> Iterator[_Part]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", " ".join(lines)))])
    if lines:
        yield "\n".join([fence, *lines, fence]), None, 0, 1, 1


def _table(rows: Sequence[Sequence[d.Cell]], drop_empty: bool = False) -> _Part:
    cells = [[_inline(c.label if isinstance(c, d.Bar) else c) for c in row] for row in rows]
    columns = [column for column in zip(*cells, strict=True) if any(column) or not drop_empty]
    head, *body = (f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    return "\n".join([head, "|---" * len(columns) + "|", *body]), None, 0, 2, 0


def _definition(item: d.Definition) -> Iterator[_Part]:
    said = _inline(" ".join(item.lines))
    text = f"{item.mark and f'***[{item.mark}]*** '}{_bold(item.title)}{said and ': '}{said}"
    text += item.was and f" *Was:* {_inline(item.was)}"
    yield from [(text, None), _table(item.rows)] if item.rows else [(text, item.depth)]


def _account(account: d.Account) -> Iterator[_Part]:
    for line in account.lines:
        match line:
            case d.Subheading(text, depth):
                yield _bold(text), depth
            case d.Sentence(text, depth, why, gains):
                yield _inline([d.Piece(f"{text}{why and f' ({why})'} "), *gains]), depth
            case d.Figures(rows, depth):
                for who, row in rows.items():
                    figures = ", ".join("".join(piece.text for piece in cell) for cell in row)
                    yield inert(f"{who}: {figures}" if who else figures), depth
