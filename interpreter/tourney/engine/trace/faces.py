"""Dice as an account shows them. A face in round brackets did not count."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

from tourney.engine.columns.numbers import Column
from tourney.engine.dice.pools import NO_DIE
from tourney.engine.dice.scoring import Handful, Throw
from tourney.model.events import Working
from tourney.model.values import show

SIGNS = {"*": "×", "-": "−", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}

Cell = Callable[[Column], Any]
"""Reads one contestant's part of a column."""


def thrown(notes: Iterable[tuple[str, Throw, Handful]], cell: Cell, placed: bool) -> Working:
    """`d20[14]`, `4d6[5 3 (1) 6]`."""
    parts = [(sign, _handful(t, h, cell, placed)) for sign, t, h in notes if cell(t.mask)]
    parts = [(SIGNS.get(sign, sign), part) for sign, part in parts if part.text != "0"]
    if len(parts) == 1 and parts[0][0] == "+":
        return parts[0][1]
    text = "".join(sign + part.text for sign, part in parts).lstrip("+")
    return Working(text or "0", "".join(sign for sign, _ in parts))


def _faces(throw: Throw, handful: Handful, cell: Cell) -> tuple[list[str], list[str]]:
    """The dice that were held from an earlier roll, and those that were thrown now."""
    faces, drawn, values, showing, kept = map(cell, handful[:-1])
    held, fresh = list[str](), list[str]()
    for at, (face, value) in enumerate(zip(faces, values, strict=True)):
        if not (drawn[at] or showing[at]) or value == NO_DIE:
            continue
        text = "−0+"[face + 1] if throw.term.fate and abs(face) <= 1 else str(face)
        if value != face:
            # With 3 dice, the further throws of die 0 are at 3, 6, 9 and so on.
            later = range(at, len(faces), max(1, int(throw.count.max())))
            added = [faces[n] for n in later if drawn[n] and values[n] == NO_DIE]
            text += _growth(face, [] if throw.term.fate else added, value)
        (fresh if drawn[at] else held).append(text if kept[at] else f"({text})")
    return held, fresh


def _handful(throw: Throw, handful: Handful, cell: Cell, placed: bool) -> Working:
    held, fresh = _faces(throw, handful, cell)
    drawn, showing = cell(handful.drawn), cell(handful.showing)
    if not (held or fresh):
        return Working("0")
    remarks = [" ".join(fresh)] if fresh else []
    remarks += [f"holding {' '.join(held)}"] if held else []
    count = cell(throw.count) + sum(s and not d for s, d in zip(showing, drawn, strict=True))
    if sum(showing) > count:
        once = all(row.once for row, _ in throw.modifiers if row.explodes)
        remarks.append(f"{'then ' if throw.keeps_first else ''}exploding{' once' if once else ''}")
    if throw.edge is not None and (edge := cell(throw.edge)):
        remarks.append("advantage" if edge > 0 else "disadvantage")
    if throw.target is not None:
        sign = SIGNS.get(throw.term.success, throw.term.success)
        remarks.append(f"count {sign} {show(cell(throw.target))}")
    shown = ", ".join(remarks)
    name = f"{'' if count == 1 else count}d{'F' if throw.term.fate else cell(throw.sides)}"
    single = count == 1 and shown.isdigit()
    brief = name if single else ""
    return Working(f"{name}[{shown}]", "", shown if placed else brief)


def _growth(face: int, added: list[int], value: int) -> str:
    """`+6+2` for a die that compounded, `→3` for one that counts as another face."""
    for throws, total in enumerate(accumulate(added), 1):
        if face + total == value:
            return "".join(f"+{more}" for more in added[:throws])
    return f"→{value}".replace("-", "−")


def among(name: str, faces: Sequence[int]) -> Working:
    """`2 dice[6 6]`: those dice of an earlier roll that a later step has picked out."""
    return Working(f"{name}[{' '.join(map(str, faces))}]".replace("-", "−") if faces else "0")


def singled_out(function: str, faces: list[int], given: Sequence[Any], result: int) -> list[int]:
    """The dice behind a pool function's `result`. `given` has its other arguments."""
    alike = Counter(faces)
    match function:
        case "largest_set" | "set_face":
            return [face for face, size in alike.most_common(1) for _ in range(size)]
        case "different":
            return list(alike)
        case "sets":
            return [face for face in faces if alike[face] >= given[0]]
        case "longest_run":
            runs = (range(top, top - result, -1) for top in faces)
            return next((list(run) for run in runs if all(face in alike for face in run)), [])
    return [result] if result in faces else []
