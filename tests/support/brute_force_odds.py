"""The odds of a bout by plain enumeration: the whole program is run on every way that it can go.

It uses none of the optimisations of exact odds. Rows are merged only if they agree in every column.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tourney.analysis.exact.plain_sample import ABANDONED
from tourney.analysis.statespace.steps.rows import WEIGHT, weights
from tourney.analysis.statespace.steps.splitting import Splitter
from tourney.engine.columns.batch import NO, OUT, ZERO, join
from tourney.engine.columns.grouping import classes
from tourney.engine.instructions.flow import Turn
from tourney.engine.instructions.instruction import Fire
from tourney.engine.runtime.program import compile_bout
from tourney.model.expressions import VICTOR
from tourney.model.tables import NUMBER

_MOST_ROWS = 20_000
_TINY = 1e-11
"""A loop with no fixed length is followed until a row weighs less than this."""


class Listing(NamedTuple):
    figures: dict[tuple, float]
    """Keyed as by `flat`. It has every counter's average."""
    lost: float
    """The chance of the ways that were not followed to their end."""
    abandoned: bool
    """Whether `best` had no answer somewhere."""

    @property
    def open_ended(self):
        return self.lost > 0

    def allowed(self, key, value):
        """The tolerance for a figure, which grows with the chance that was not followed."""
        scale = max(1, abs(value))
        return scale * (1e-9 + self.lost * (1e4 if key[0] == "mean" else 1))


def _combined(batch):
    rows, kinds = classes(batch.size, (c for name, c in batch.columns.items() if name != WEIGHT))
    combined = batch.take(rows)
    combined.columns[WEIGHT] = np.bincount(kinds, weights(batch))[None]
    return combined


def blank_columns(matchup, weight):
    taken = {f"@took {rule}": NO for rule in matchup.watched()}
    return {WEIGHT: np.full((1, 1), weight), "@turns": ZERO} | taken


def watcher(matchup):
    """Returns a callback that updates the columns made by `blank_columns` as the bout runs."""

    def watch(instruction, before, after):
        rule, columns = instruction.rule, after.columns
        if isinstance(instruction, Turn) and rule is matchup.loop:
            columns["@turns"] = columns["@turns"] + 1
        if isinstance(instruction, Fire) and (took := f"@took {rule.name}") in columns:
            columns[took] = columns[took] | columns[instruction.mask]

    return watch


def listed(matchup, at=0, start=None, best=None):
    """Enumerates a bout. Raises TooManyRows, or the error that any path through it meets.

    `best`, if given, makes the choices for contestants whose tactic is `best`.
    """
    machine, program, watch = matchup.machine, compile_bout(matchup.rules), watcher(matchup)
    context = replace(machine.context(Splitter(_MOST_ROWS)), narrates=True)
    context = replace(context, best=best) if best else context
    start = (start or matchup.start(np.zeros(1, np.uint64))).copy()
    start.columns |= blank_columns(matchup, 1.0)
    queues, lost = {at: [start]}, 0
    while (at := min(queues)) < len(program.instructions):
        batch = join(queues.pop(at))
        if isinstance(program.instructions[at], Turn):
            batch = _combined(batch)
            lost += weights(batch)[weights(batch) <= _TINY].sum()
            batch = batch.take(np.flatnonzero(weights(batch) > _TINY))
        for target, part in (
            machine.advance(program, at, batch, context, watch) if batch.size else ()
        ):
            queues.setdefault(target, []).append(part)
    end = join(queues[at])
    return Listing(figures_of(matchup, end), lost, ABANDONED in end.columns)


def figures_of(matchup, end):
    cells = {name: end.full(column) for name, column in end.columns.items()}
    turns, watched = cells["@turns"][0], matchup.watched()
    counters = [name for name, counter in matchup.rules.counters.items() if counter.type == NUMBER]
    found = {("draw",): ~cells[VICTOR].any(axis=0), ("mean", "length"): turns}
    found |= {("length", n): turns == n for n in set(turns.tolist()) if matchup.loop}
    found |= {("anyone", rule): cells[f"@took {rule}"].any(axis=0) for rule in watched}
    for seat, who in enumerate(matchup.names):
        found[("win", matchup.side_names[matchup.sides[seat]])] = cells[VICTOR][seat]
        found[("out", who)] = cells[OUT][seat] > 0
        found |= {("mean", who, name): cells[name][seat] for name in counters}
        found |= {("took", who, rule): cells[f"@took {rule}"][seat] for rule in watched}
    figures = {key: float(line @ weights(end)) for key, line in found.items()}
    for who, points in zip(matchup.names, cells.get("points", ()), strict=False):
        scores, same = np.unique(points, return_inverse=True)
        chances = zip(scores.tolist(), np.bincount(same, weights(end)), strict=True)
        figures |= {("points", who, score): chance for score, chance in chances}
    return figures


def flat(odds):
    found = {("draw",): odds.draw, ("mean", "length"): odds.mean_length}
    found |= {("win", side): chance for side, chance in odds.win.items()}
    found |= {("length", n): chance for n, chance in enumerate(odds.length)}
    found |= {("anyone", rule): chance for rule, chance in odds.happens_at_all.items()}
    for who, means in odds.mean.items():
        found[("out", who)] = odds.out[who]
        found |= {("mean", who, name): mean for name, mean in means.items()}
        found |= {("points", who, n): chance for n, chance in odds.points.get(who, {}).items()}
        found |= {("took", who, rule): chances[who] for rule, chances in odds.happens.items()}
    return found


def differences(one, other, allowed=lambda key, value: 1e-9 * max(1, abs(value))):
    pairs = {key: (one.get(key, 0), other.get(key, 0)) for key in one | other}
    return {key: (a, b) for key, (a, b) in pairs.items() if not abs(a - b) <= allowed(key, a)}
