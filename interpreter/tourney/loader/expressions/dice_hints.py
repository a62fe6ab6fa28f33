"""What was probably meant, when dice are counted or looked at in a way that is refused."""

from tourney.loader.expressions import pools
from tourney.loader.expressions.dice import is_dice
from tourney.loader.expressions.scope import Binding, Scope
from tourney.loader.findings import AlreadyReported
from tourney.model.expressions import Comparison, Const, Expr, Read, Thrown
from tourney.problems import error
from tourney.syntax.expression import ast

_OF_DICE = {
    **dict.fromkeys(("max", "highest", "highest_die"), ("{}kh1", "highest_die({})")),
    **dict.fromkeys(("min", "lowest", "lowest_die"), ("{}kl1", "lowest_die({})")),
    "sum": ("{}", "{}"),
}
"""How each is written for dice that are thrown here, and for an earlier roll."""
_OF_A_TEST = {
    "successes": "successes({})",
    "count": "successes({})",
    "any": "(successes({}) > 0)",
    "all": "(successes(not {}) == 0)",
}


def check_call_on_dice(call: ast.Call, binder: Binding) -> None:
    """Refuses `max(3d6)`, `count(hand >= 5)` and the like, with the spelling for each."""
    word, (first, *rest) = call.function.word, call.arguments
    match call.where or first:
        case ast.Operation(operators=[sign], operands=[dice, _]) as test if sign[-1] in "=<>":
            tested = test.span.text
        case _:
            dice, tested = first, ""
    fresh, text = is_dice(dice), dice.span.text
    if text in binder.scope.findings.doubtful and word in (*_OF_DICE, *_OF_A_TEST):
        raise AlreadyReported
    if not (fresh or pools.roll_named(dice, binder.scope)):
        return
    if not fresh:
        pools.pool(dice, binder)
    message = f"'{word}' cannot be used like this"
    if word in _OF_DICE and not (tested or rest or call.where):
        meant, lead = _OF_DICE[word][not fresh].format(text), ""
    elif word in _OF_A_TEST and tested and not (fresh and word == "all"):
        meant, lead = _OF_A_TEST[word].format(tested), ""
    elif word in ("successes", "count"):
        face = rest[0].span.text if rest else "5"
        message = "this does not say which dice to count"
        meant, lead = f"successes({text} >= {face})", f"to count those of {face} or more, "
    else:
        return
    if fresh and not binder.rolling:
        message = f"'{text}' is dice, and only a 'roll' throws dice"
        hint = f"give them a step of their own, with  roll: {text}  and use its name here"
        raise error("dice-outside-roll", message, dice.span.place, hint)
    if lead or rest or call.where or not meant.startswith(f"{word}("):
        raise error("bad-call", message, call.span.place, f"{lead}write {meant}")


def check_counting(expr: Expr, scope: Scope) -> None:
    """`5d10 > 7` is yes or no, and is refused as a number. A virtual tabletop counts successes."""
    roll = scope.rolls.get(expr.name) if isinstance(expr, Read) else None
    test = roll.total if roll else expr
    if isinstance(test, Comparison) and len(test.operands) == 2:
        dice, text = test.operands[0], expr.span.text
        if isinstance(dice, Thrown) and not (
            isinstance(dice.count, Const) and dice.count.value == 1
        ):
            message = f"'{text}' is yes or no, but this needs a number"
            hint = f"it compares the total: to count the dice, roll successes({test.span.text})"
            hint += f"\nfor 1 or 0, write (1 if {text} else 0)"
            raise error("wrong-type", message, expr.span.place, hint, expr.names)
