"""Finds the unknown roster figures that the rules need, and asks the GM for them.

A character file may leave Ann's hit points unknown. If they are read only in a step with `when:
lethal and damage >= hit_points`, she enters while the option `lethal` is off. Once it is on, the GM
is asked for them.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass

from tourney.engine.expressions.constant_folding import ConstantFolder
from tourney.model import expressions
from tourney.model.entrants import UNKNOWN, Columns, Entrant, UnknownFigure, unknown_figures
from tourney.model.expressions import Expr, Read
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step
from tourney.problems import error
from tourney.spelling import series

Lacking = dict[str, dict[str, UnknownFigure]]
"""By an entrant's name, the figures that are needed and not known."""

_NAMES_SHOWN = 8
# Fields to skip. Formulas are inlined where they are read; the rest affect no bout here.
_NEVER_WORKED_OUT = ("formulas", "npc_rolls", "outline", "origin", "by_stage", "best")


def lacking(rules: Ruleset, entrants: Iterable[Entrant]) -> Lacking:
    doubtful = [entrant for entrant in entrants if entrant.unknown]
    return among(doubtful, columns_needed(rules)) if doubtful else {}


def among(entrants: Iterable[Entrant], needed: Collection[str]) -> Lacking:
    found: Lacking = {}
    for entrant in entrants:
        for column, why in unknown_figures(entrant).items():
            if column in needed:
                found.setdefault(entrant.name, {})[column] = why
    return found


def columns_needed(rules: Ruleset) -> set[str]:
    """The columns that the rules read with their options as set, and the counters that carry."""
    read: set[str] = set()
    for staged in (rules, *rules.by_stage.values()):
        for expr in _expressions(staged, ConstantFolder(staged)):
            read.update(part.name for part in expr.walk() if isinstance(part, Read))
    return set(rules.columns.counters) | {
        name
        for name, column in rules.columns.attributes.items()
        if column.key in read or expressions.given(column.key) in read
    }


def _expressions(part: object, folder: ConstantFolder) -> Iterator[Expr]:
    """Looks in every field of the model, so that a new kind of step cannot be missed."""
    if isinstance(part, Step | Group) and part.when and folder.answer(part.when) is False:
        # Those who skip a step may still be given its `otherwise`.
        part = part.if_skipped() if isinstance(part, Step) else None
    if isinstance(part, Expr):
        yield folder.fold(part)
        return
    inside: Iterable[object] = ()
    if is_dataclass(part):
        inside = (getattr(part, f.name) for f in fields(part) if f.name not in _NEVER_WORKED_OUT)
    elif isinstance(part, Mapping):
        inside = part.values()
    elif isinstance(part, tuple | list):
        inside = part
    for each in inside:
        yield from _expressions(each, folder)


def ask_for(figures: Lacking, columns: Columns) -> None:
    """Raises one error for all of them, if there are any."""
    if not figures:
        return
    gaps = [(name, column, why) for name, own in figures.items() for column, why in own.items()]
    name, column, why = gaps[0]
    if len(gaps) == 1:
        message, lines = f"{column} is not known for {name}: {why.reason}", []
    else:
        message = f"these rules need {len(gaps):,} figures that are not known, "
        message += f"for {_some(list(figures))}"
        lines = _reasons(gaps)
    if any(why.in_cell for _, _, why in gaps):
        lines.append(f"type the figure in place of {UNKNOWN}, or empty the cell to use the default")
    from_files = {n: own for n, own in figures.items() if not all(w.in_cell for w in own.values())}
    for_a_terminal = _what_to_type(from_files) if from_files else []
    lines += for_a_terminal
    for asked in dict.fromkeys(column for _, column, _ in gaps):
        if (field := columns.attributes.get(asked)) and field.about:
            lines.append(f"the rules say of {asked}: {' '.join(field.about.split())}")
    page_hint = "\n".join(line for line in lines if line not in for_a_terminal)
    raise error("missing-value", message, why.place, "\n".join(lines), page_hint=page_hint)


def _reasons(gaps: Sequence[tuple[str, str, UnknownFigure]]) -> list[str]:
    """A line for each entrant and reason."""
    columns: dict[tuple[str, str], list[str]] = {}
    for name, column, why in gaps:
        columns.setdefault((name, why.reason), []).append(column)
    lines = [f"{name}'s {series(own)}: {reason}" for (name, reason), own in columns.items()]
    more = len(lines) - _NAMES_SHOWN
    return lines[:_NAMES_SHOWN] + ([f"… and {more:,} more"] if more > 0 else [])


def _what_to_type(figures: Lacking) -> list[str]:
    shown = list(figures.items())[:_NAMES_SHOWN]
    headings = list(dict.fromkeys(column for _, own in shown for column in own))
    lines = [
        f"save these lines as figures.csv, with a figure in place of each {UNKNOWN}, "
        "and add  --roster figures.csv",
        "  " + ",".join(["name", *headings]),
    ]
    for name, own in shown:
        cells = (UNKNOWN if column in own else "" for column in headings)
        lines.append("  " + ",".join([_as_cell(name), *cells]))
    lines.append("if a spreadsheet of yours has a row of that name, put the figure there instead")
    name, own = shown[0]
    settings = ",".join(f"{column}={UNKNOWN}" for column in own)
    lines.append(f'a command that names its contestants also takes  "{name}:{settings}"')
    if len(figures) > _NAMES_SHOWN:
        file = next(iter(own.values())).place.file
        lines.append(f'to enter only some of a file, write  --roster "{file}:NAME, NAME"')
    return lines


def _as_cell(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if set(name) & set(',"') else name


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return series([*names[:_NAMES_SHOWN], *([f"{more:,} more"] if more > 0 else [])])
