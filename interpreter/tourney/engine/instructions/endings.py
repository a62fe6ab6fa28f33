"""Instructions for `win`, `lose`, `out`, `leave`, `end` and `winner`.

An ending takes two instructions, so that all the seats act at the same moment. If Ann and Bob both
take `lose: yes` in one step, `End` marks them both and `Settle` then removes them together, so
neither wins by being left. After the last step, `Judge` gives each side its place.
"""

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from tourney.engine.columns import numbers
from tourney.engine.columns.batch import (
    HOW,
    LEFT,
    NO,
    OUT,
    PLAYING,
    WON,
    YES,
    ZERO,
    Batch,
    anyone,
    both,
    by_row,
    either,
    how_many,
    select,
)
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.flow import ahead
from tourney.engine.instructions.instruction import Context, Instruction
from tourney.engine.instructions.probes import Lead, Leaders, Probe
from tourney.model.actions import Ending
from tourney.model.expressions import DREW, PLACE, VICTOR, Comparison, Const, Expr, Preference, Read
from tourney.model.steps import Step
from tourney.model.tables import NUMBER, YES_NO
from tourney.model.values import Kind
from tourney.syntax.expression.ast import Span
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import Scalar

MEASURE = "@measure"
"""Each contestant's value for the first test of `winner`. It is valid where `JUDGED` is set.

A ranking has none: its merits only put one batch's rankings in order.
"""
JUDGED = "@judged"


def tie_break(test: int) -> str:
    """The column like MEASURE for a later test of `winner`. It is valid where `JUDGED` is set."""
    return f"@tie-break {test}"


def by_side(batch: Batch, column: Column, combine: Callable[[Column, Column], Column]) -> Column:
    """One line for each side, in place of one for each seat."""
    sides, full = np.array(batch.sides), batch.full(column)
    if sides.max() + 1 == len(sides):
        return full
    return np.stack([reduce(combine, full[sides == side]) for side in range(sides.max() + 1)])


@frozen(eq=False)
class End(Instruction):
    """Marks who takes an ending. `Settle` then applies all the step's endings together."""

    rule: Step
    ending: Ending
    masks: tuple[str, ...]
    """For `leave` and `end`, the groups that are left."""

    @property
    def column(self) -> str:
        return f"@ending {self.rule.name}"

    def run(self, batch: Batch, context: Context) -> Batch:
        batch.columns[self.column] = batch.columns[self.mask]
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask], kills=[self.column])

    def separable(self, assumed: Assumptions) -> bool:
        return self.ending.kind == "leave"


@frozen(eq=False)
class Settle(Instruction):
    ends: tuple[End, ...]
    masks: tuple[str, ...]
    """Every group that the step is in."""
    in_bout: bool

    def run(self, batch: Batch, context: Context) -> Batch:
        columns, leaving, winning = batch.columns, NO, NO
        for end in self.ends:
            who = columns.pop(end.column, NO)
            if not anyone(who):
                continue
            if end.ending.skips:
                who = by_row(who) if end.ending.kind == "end" else who
                columns |= {mask: both(columns[mask], ~who) for mask in end.masks}
                continue
            reason = context.codec.fitted(ZERO + context.codec.code(end.ending.detail))
            # The column is absent if it was dropped because nothing reads it.
            if self.in_bout and HOW in columns:
                columns[HOW] = select(who, reason, columns[HOW])
            if end.ending.kind == "out":
                columns[OUT] = select(who, reason, columns[OUT])
            if end.ending.kind == "win":
                winning = either(winning, who)
            else:
                leaving = either(leaving, who)
        if leaving is not NO or winning is not NO:
            fewest = 1 if context.plays_on or max(batch.sides) == 0 else 2
            stopped = _depart(batch, leaving, winning, fewest) if self.in_bout else leaving
            columns |= {mask: both(columns[mask], ~stopped) for mask in self.masks}
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        ends = [end.column for end in self.ends]
        state = [*self.masks, LEFT, WON, OUT]
        reads = [*self.masks, _who_has_left(assumed), WON, OUT]
        if all(end.ending.skips for end in self.ends):
            state = [mask for end in self.ends for mask in end.masks]
            reads = [*state]
        yield Effect([HOW, *ends], writes=[HOW])
        yield Effect([*reads, *ends], writes=state, kills=ends, vital=True)

    def separable(self, assumed: Assumptions) -> bool:
        return all(end.separable(assumed) for end in self.ends)


def _depart(batch: Batch, leaving: Column, winning: Column, fewest: int) -> Column:
    """Records who leaves or wins, and returns who takes no more steps.

    That is those who leave, and everyone in a bout that is won or has fewer than `fewest` sides
    left.
    """
    columns = batch.columns
    gone = how_many(columns[LEFT] > 0).astype(columns[LEFT].dtype)
    columns[LEFT] = select(leaving, gone + 1, columns[LEFT])
    columns[WON] = either(columns[WON], both(winning, ~leaving))
    sides_left = how_many(by_side(batch, columns[LEFT] == 0, np.logical_or))
    return np.asarray(leaving | (by_row(columns[WON]) | (sides_left < fewest)))


def lacking(batch: Batch, expr: Expr) -> Column:
    """Who has no value for something that `expr` reads."""
    names = (part.name for part in expr.walk() if isinstance(part, Read))
    return reduce(np.logical_or, map(batch.missing, names), NO)


@frozen(eq=False)
class Judge(Instruction):
    """Ranks the sides: outright winners, then those still in (by `winner`), then those who left.

    Of those who left, the later ranks higher.
    """

    winner: tuple[Preference, ...]
    must_win: bool = False

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        columns, sides = batch.columns, np.array(batch.sides)
        standing = columns[PLAYING] = columns[LEFT] == 0
        won = by_side(batch, columns[WON], np.logical_or)
        stands = by_side(batch, standing, np.logical_or)
        rivals = stands & ~won
        judged = standing & rivals[sides] & (how_many(rivals) > min(sides.max(), 1))
        merits: list[Column] = []
        columns[MEASURE], columns[JUDGED] = ZERO, NO
        columns |= {tie_break(test): ZERO for test in range(1, len(self.winner))}
        for test, preference in enumerate(self.winner):
            # A win can end the bout before the others have what `winner` reads. They then tie.
            mask = judged & ~(by_row(won) & by_row(judged & lacking(batch, preference.of)))
            merit = context.evaluator(batch).merit(preference, mask) * mask
            if preference.of.type.kind is Kind.RANKING:
                # Teams cannot be judged by a ranking, so each seat is a side.
                merits.append(batch.full(merit))
                continue
            figure = -merit if preference.lowest else merit
            columns |= {tie_break(test): figure} if test else {MEASURE: figure, JUDGED: mask}
            merit = merit * batch.first_of_each("team", mask) if preference.once else merit
            merits.append(by_side(batch, merit, numbers.add))
        lasted = by_side(batch, columns[LEFT], np.maximum) * ~stands
        places = ahead([won, stands, *merits, lasted]) + (context.codec.zero + 1)
        victor = (
            (places == 1)
            & (won & stands if self.must_win else stands)
            & (how_many(places == 1) == 1)
        )
        columns[PLACE], columns[VICTOR] = places[sides], victor[sides]
        columns[DREW], columns[PLAYING] = ((places == 1) & ~victor)[sides], YES
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        leads = [_lead(wish, assumed.rules.per_side > 1) for wish in self.winner]
        tops = leads
        if self.winner and assumed.rules.per_side == 1 and assumed.seats > 2:
            tops = [_leaders(self.winner[0], alone=len(self.winner) == 1), *leads[1:]]
        own = [PLAYING]
        yield Effect([wish.of for wish in self.winner[:1]], kills=[MEASURE], supplies=own)
        for test, wish in enumerate(self.winner[1:], 1):
            yield Effect([wish.of], kills=[tie_break(test)], supplies=own)
        yield Effect([LEFT, WON, *leads], kills=[PLACE, DREW, JUDGED], supplies=own)
        yield Effect([_who_has_left(assumed), WON, *tops], kills=[VICTOR], supplies=own)
        yield Effect(kills=own)


def _who_has_left(assumed: Assumptions) -> Probe:
    """The order of leaving bears only on the lower places. Eight can leave in 545,835 orders."""
    if assumed.as_written:
        return LEFT
    return _standing(Span.of(Scalar(text=LEFT, place=assumed.rules.place)))


def _standing(span: Span) -> Expr:
    return Comparison(YES_NO, span, ("==",), (Read(NUMBER, span, LEFT), Const(NUMBER, span, 0)))


def _lead(wish: Preference, in_teams: bool) -> Expr:
    """The probe that determines the places. It is each contestant's lead, not their score."""
    if wish.of.type != NUMBER:
        return wish.of
    standing = _standing(wish.of.span) if in_teams and not wish.once else None
    return Lead(NUMBER, wish.of.span, wish.of, standing)


def _leaders(wish: Preference, alone: bool) -> Expr:
    """The probe that determines first place: who has the best score."""
    if wish.of.type != NUMBER:
        return wish.of
    return Leaders(NUMBER, wish.of.span, wish.of, _standing(wish.of.span), wish.lowest, alone)


@compile_action.register
def _compile_ending(ending: Ending, site: StepSite) -> Iterator[Instruction]:
    yield End(site.step, site.mask, ending, site.masks_from(ending.detail) if ending.skips else ())
