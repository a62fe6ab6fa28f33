"""Advantage and extra dice from the GM, as instructions like those of a rule."""

from collections.abc import Iterator
from dataclasses import replace

from tourney.engine.instructions.changes import Add
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.rolls import ThrowDice, Total
from tourney.model.actions import AddToValue, Roll
from tourney.model.dice import Dice, as_dice
from tourney.model.expressions import Arithmetic, Const, Expr, Logic, Read, Thrown
from tourney.model.steps import Step
from tourney.model.tables import NUMBER, YES_NO
from tourney.play.entries.ruled_bout import PLACE, RULED
from tourney.play.entries.rulings import Keep
from tourney.syntax.expression.ast import Span
from tourney.syntax.yaml.tree import Scalar

NUMBERED = "@modifier"
"""Which of the bout's modifiers is being rolled, so that each has dice of its own."""
KEEPING = {Keep.HIGHER: "@keeps the higher", Keep.LOWER: "@keeps the lower"}
"""The columns that mark who throws twice by the GM's ruling."""
_SPAN = Span.of(Scalar("ruling", PLACE))


def signed_dice(text: str) -> Dice | None:
    """Reads dice such as `+d4`, `-d4` or `2d6+1`. None if the text is not dice."""
    return as_dice(("0" if text[:1] in "+-−–" else "0+") + text, PLACE)


def with_edges(throw: ThrowDice) -> ThrowDice:
    """The throw with the GM's advantage or disadvantage. These cancel out, and never stack."""

    def either(kept: Keep, usual: Expr | None) -> Expr:
        given = Read(YES_NO, _SPAN, KEEPING[kept])
        return Logic(YES_NO, _SPAN, ("or",), (given, usual)) if usual else given

    up, down = (
        either(Keep.HIGHER, throw.roll.advantage),
        either(Keep.LOWER, throw.roll.disadvantage),
    )
    return replace(throw, roll=replace(throw.roll, advantage=up, disadvantage=down))


def adding(name: str, amount: str) -> Add:
    """Adds the column `amount` to a value of whoever is being ruled on."""
    return Add(Step("ruling", PLACE), RULED, AddToValue(name, Read(NUMBER, _SPAN, amount)))


def rolling(name: str, dice: Dice) -> Iterator[Instruction]:
    """Rolls `dice` for whoever is being ruled on, and keeps the total under `name`."""
    thrown = [replace(Thrown.of(t, _SPAN), site=f"{n} ") for n, t in enumerate(dice.terms)]
    signs = tuple(term.sign for term in dice.terms)
    zero, bonus = (Const(NUMBER, _SPAN, number) for number in (0, dice.bonus))
    roll = Roll(Arithmetic(NUMBER, _SPAN, (*signs, "+"), (zero, *thrown, bonus)), name)
    step = Step(name, PLACE, actions=(roll,))
    for index, term in enumerate(thrown):
        yield ThrowDice(step, RULED, roll, term, index, (), pooled=False, loops=(NUMBERED,))
    yield Total(step, RULED, roll, pooled=False)
