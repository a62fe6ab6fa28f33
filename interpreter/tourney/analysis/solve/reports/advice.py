"""What to do in one situation, and what each option is worth.

Given `roll=9 2 5, points=4`, it finds every decision of the solved bout that fits those facts, and
picks the likeliest. That fills in whatever was not given, such as `foe.points`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tourney.analysis.solve.explorer import Subgame
from tourney.analysis.solve.phase.phases import Observation
from tourney.analysis.solve.reports.situations import (
    PEOPLE,
    DecisionPoint,
    Facts,
    by_own_names,
    decision_points,
    is_common,
    option_name,
    private_facts,
    public_facts,
    so_far,
    value_types,
)
from tourney.analysis.solve.solution import Solution
from tourney.analysis.statespace.steps.rows import fingerprints, observe
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice import pools
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.questions import hand
from tourney.model.expressions import pool_of
from tourney.model.fields import Field
from tourney.model.lists import read_entries, spellings_of
from tourney.model.ruleset import Ruleset
from tourney.model.tables import TEXT
from tourney.model.values import NOBODY, Kind, Value
from tourney.problems import Place, error
from tourney.spelling import fold, series, suggest

_PLACE = Place("--advise")


class ScoredOption(NamedTuple):
    option: str
    score: float
    taken: float
    """How often best play takes it."""


@dataclass(frozen=True)
class Advice:
    step: str
    facts: Facts
    """The whole situation: what was asked, and the likeliest of whatever was left unsaid."""
    choices: list[ScoredOption]


def read_situation(text: str, rules: Ruleset) -> dict[str, Value]:
    """Parses text such as `roll=9 2 5, points=4, foe.points=10`."""
    hands = {step.name: TEXT for step in rules.every_step() if hand(step)}
    rolls = {step.rolled for step in rules.every_step() if step.rolls_a_value}
    types, found = value_types(rules) | hands, dict[str, Value]()
    entries = (entry for menu in rules.menus.values() for entry in menu.entries)
    aliases = {fold(also): entry.label for entry in entries for also in entry.also}
    for part in filter(str.strip, text.split(",")):
        key, equals, typed = map(str.strip, part.partition("="))
        name = key.removeprefix("foe.")
        if not equals:
            hint = "write NAME=VALUE, with commas between them"
            raise error("unknown-name", f"'{part.strip()}' has no =", _PLACE, hint)
        if name not in types:
            message = f"nothing in the bout is called '{name}'"
            raise error("unknown-name", message, _PLACE, suggest(name, types))
        if name in hands or (name in rolls and re.fullmatch(r"\d+( +\d+)+", typed)):
            dice = sorted(map(int, re.findall(r"\d{1,6}", typed)), reverse=True)
            found[key] = " ".join(map(str, dice))
            continue
        if types[name].kind is Kind.MULTISET:
            found[key] = _read_list(typed, name, rules)
            continue
        if types[name].kind is Kind.CONTESTANT:
            found[key] = Field(key, Kind.LABEL, "", _PLACE, labels=PEOPLE).read(typed, _PLACE)
            continue
        labels = rules.labels if types[name].kind is Kind.LABEL else ()
        field = Field(key, types[name].kind, "", _PLACE, labels=labels)
        found[key] = field.read(aliases.get(fold(typed), typed) if labels else typed, _PLACE)
    return found


def _read_list(typed: str, name: str, rules: Ruleset) -> tuple[str, ...]:
    labels, counter = value_types(rules)[name].labels, rules.counters.get(name)
    entries = read_entries(typed, spellings_of(labels, counter.menu if counter else None))
    if entries is None:
        hint = f"write its entries with spaces between, as in {name}={' '.join(labels[:2])}"
        raise error("unknown-label", f"'{name}' cannot hold '{typed}'", _PLACE, hint)
    return tuple(sorted(entries, key=labels.index))


def carried_into(asked: Facts, rules: Ruleset) -> list[dict[str, Value]]:
    """For each seat, what the situation says of the counters that last from bout to bout."""
    lasting = [name for name, counter in rules.counters.items() if counter.carry]
    return [{n: asked[whose + n] for n in lasting if whose + n in asked} for whose in ("", "foe.")]


def advise(
    solution: Solution, asked: Facts, seat: int = 0, at: Observation | None = None
) -> Advice | None:
    """None if no bout from this start comes to such a decision. `at` says which one."""
    fitting = [
        fit
        for m in decision_points(solution, everywhere=True)
        if m.seat == seat
        if at in (None, m.level.view)
        for fit in _fits(solution, m, asked)
    ]
    if not fitting:
        return None
    _, point, infoset, facts = max(fitting, key=lambda fit: fit[0])
    level, step = point.level, point.level.view.step
    if hand(step) and step.name not in asked:
        message = f"the choice at '{step.name}' depends on the dice"
        raise error("missing", message, _PLACE, f"add them, as in {step.name}={facts[step.name]}")
    facts = by_own_names(_worth_showing(solution, point, facts, asked), solution.matchup.rules)
    facts = {**facts, **so_far(solution, point, infoset)}
    choices = (
        ScoredOption(
            option_name(step, level.values[n]), float(point.score[n]), float(point.taken[n])
        )
        for n in np.flatnonzero(level.infosets == infoset)
    )
    return Advice(step.name, facts, sorted(choices, key=lambda c: (-round(c.score, 6), -c.taken)))


def _worth_showing(solution: Solution, point: DecisionPoint, facts: Facts, asked: Facts) -> Facts:
    """Drops the facts that are the same in every state, such as a bonus, unless they were asked."""
    games = solution.graph.games
    states = (game for game in games.values() if game.phase is games[point.state].phase)
    fixed = set.intersection(*(set(public_facts(solution, game, 0).items()) for game in states))
    shown = {n.removeprefix("foe.") for n, v in facts.items() if n in asked or (n, v) not in fixed}
    return {name: value for name, value in facts.items() if name.removeprefix("foe.") in shown}


def unheard_of(solution: Solution, asked: Facts) -> Exception:
    """The error for a situation that `advise` could not find."""
    if not solution.free[0]:
        first = solution.matchup.contestants[0]
        message = f"advice is for the first contestant, and {first.name} keeps to '{first.tactic}'"
        return error("bad-value", message, _PLACE, "leave out that tactic, or swap the two")
    said = series(asked) or "that"
    message = f"the first contestant never has a choice to make with these values of {said}"
    hint = "check them, or leave some out to have the likeliest filled in"
    return error("bad-value", message, _PLACE, hint)


def _fits(
    solution: Solution, point: DecisionPoint, asked: Facts
) -> Iterator[tuple[float, DecisionPoint, int, Facts]]:
    """The point's infosets that agree with `asked`: likelihood, point, infoset and full facts."""
    game, level = solution.graph.games[point.state], point.level
    steps = [view.step.name for view in game.phase.views.values()]
    # The foe can still have a value from an earlier turn, under a name that the phase makes too.
    earlier = public_facts(solution, game, point.seat) if game.phase.carried else {}
    made = game.phase.made
    fresh = (key for key in asked if key.removeprefix("foe.") in made or key in steps)
    fresh = (key for key in fresh if key.removeprefix("foe.") not in game.phase.reused)
    inner = {key: asked[key] for key in fresh if key not in earlier}
    outer = {key: value for key, value in asked.items() if key not in inner}
    if not _same_state(solution, game, outer, point.seat):
        return
    public = public_facts(solution, game, point.seat)
    if game.phase.memory:
        public = {key: v for key, v in public.items() if key.removeprefix("foe.") not in made}
    for key, value in outer.items():
        # Dice are held as text. Where they are known, a bare total does not replace them.
        if key in public and (isinstance(value, str) or not isinstance(public[key], str)):
            public[key] = value
    for infoset, first in enumerate(level.bounds[:-1] - level.bounds[0]):
        private = private_facts(solution, point, infoset)
        if (
            all(_agree(private.get(key), value) for key, value in inner.items())
            and point.possible[first]
        ):
            yield point.possible[first], point, infoset, public | private


def _agree(fact: Value | None, asked: Value) -> bool:
    if isinstance(fact, tuple) and isinstance(asked, tuple):
        return sorted(fact) == sorted(asked)
    return fact == asked


def _same_state(solution: Solution, game: Subgame, facts: Facts, seat: int) -> bool:
    """Whether the facts, put in place of the state's own, leave it the same state."""
    codec, rules = solution.matchup.machine.codec, solution.matchup.rules
    types, row = value_types(rules), game.row.copy()
    # Formulas are computed from other values, and are not stored in a state.
    formulas = {c.name for step in rules.every_step() for c in step.sets if c.formula}
    for key, value in facts.items():
        name = key.removeprefix("foe.")
        if name in formulas:
            continue
        if name not in row.columns:
            return False
        whose = 1 - seat if key.startswith("foe.") else seat
        seats = is_common(rules, name) | (row.seats == whose)
        if types[name].kind is Kind.NUMBER and isinstance(value, str):
            if not _put_dice(row, name, [*map(int, value.split())], seats, codec):
                return False
        elif types[name].kind is Kind.CONTESTANT:
            person = (seat, 1 - seat, NOBODY)[PEOPLE.index(str(value))]
            row.put(name, np.array([[person]]), seats)
        else:
            # A roll that comes to a yes or a no can be given as its dice, which are text.
            as_dice = isinstance(value, str) and types[name].kind is not Kind.LABEL
            kind = Kind.TEXT if as_dice else types[name].kind
            row.put(name, codec.encode([value], kind)[None], seats)
    probes = solution.graph.explorer.public(game.phase)
    before, after = (fingerprints(r, observe(r, probes, codec))[2] for r in (game.row, row))
    return before == after


def _put_dice(row: Batch, name: str, faces: list[int], seats: Column, codec: ValueCodec) -> bool:
    """Replaces a roll's dice and adjusts its total. Returns False if the number of dice differs."""
    pool = pool_of(name)
    if pool not in row.columns:
        return False
    cells = codec.pools.cells(row.full(row.columns[pool])[seats[:, 0]])[0, 0]
    if len(cells) != len(faces):
        return False
    row.put(name, row.columns[name] + sum(faces) - pools.faces_of(cells).sum(), seats)
    row.put(
        pool, codec.pools.code(pools.cells_of(np.array([[faces]]), pools.term_of(cells))), seats
    )
    return True
