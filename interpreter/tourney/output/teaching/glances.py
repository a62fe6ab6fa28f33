"""A few words for each option of a choice, so that they can be compared before one is tapped.

    Force    Check +3, against 10
    Charm    Check −1, against 10

They come from the options' previews: what is certain, and is not the same for them all.
"""

from collections.abc import Iterator, Mapping

from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr
from tourney.model.ruleset import Ruleset
from tourney.output.data.bouts import Data
from tourney.output.handout.expressions.shapes import figure
from tourney.output.teaching.player_words import PlayerWords, sentence, signed, so_far
from tourney.output.words import safe
from tourney.play.teaching.consequences import (
    Adds,
    Ends,
    Fact,
    Fork,
    Preview,
    Rolls,
    Sets,
)
from tourney.play.teaching.filling import Somebody

MOST_NOTES = 3


def glances_data(previews: Mapping[str, Preview], rules: Ruleset) -> Data:
    """`standing` has their own figures that the choice turns on."""
    first = next(iter(previews.values()))
    words = PlayerWords(rules, first.names, first.seat)
    notes = {option: list(_notes(preview, words)) for option, preview in previews.items()}
    common = set.intersection(*map(set, notes.values()))
    glances = {
        option: safe(" ".join([note for note in own if note not in common][:MOST_NOTES]))
        for option, own in notes.items()
    }
    standing = {name: value for each in previews.values() for name, value in each.standing.items()}
    return {
        "glances": {option: text for option, text in glances.items() if text},
        "standing": safe(" ".join(so_far(*each, words) for each in standing.items())),
    }


def _notes(preview: Preview, words: PlayerWords) -> Iterator[str]:
    """The gravest come first."""
    own = [x for x in preview.items if isinstance(x, Fact) and x.seat == preview.seat]
    for fact in own:
        if isinstance(fact, Ends) and fact.step.settles_the_bout:
            yield sentence(words.ending(fact.step, fact.seat, with_reason=False))
    for fact in own:
        match fact:
            case Rolls() if dice := _known_part(fact.dice, words):
                name = fact.step.rolled
                yield f"{words.called(name)}{dice}{_target(name, preview, words)}."
            case Sets(value=int(value), copied=None) if not fact.step.quiet:
                yield f"{words.called(fact.name)}: {figure(value)}."
            case Adds(amount=Const(value=amount), to=e.Read(who=Somebody(value=seat))):
                is_own = seat == preview.seat
                name = words.called(fact.to.name) if is_own else words.amount(fact.to, fact.seat)
                yield f"{name} {signed(amount)}."


def _known_part(dice: Expr, words: PlayerWords) -> str:
    """All of the roll or, if some of it is still open, only what is sure to be added."""
    if not any(isinstance(part, e.Read | e.Named | e.Conditional) for part in dice.walk()):
        return f": {words.amount(dice, words.seat)}"
    match dice:
        case e.Arithmetic(operators=(*_, "+" | "-" as sign), operands=(*_, Const(value=int(n)))):
            return f" {signed(n if sign == '+' else -n)}"
        case e.Arithmetic(operators=(*_, "+" | "-")):
            return " +0"
    return ""


def _target(roll: str, preview: Preview, words: PlayerWords) -> str:
    """If the roll is simply passed or failed: the number that it is set against."""
    for fork in (item for item in preview.items if isinstance(item, Fork)):
        match [branch.when for branch in fork.branches if branch.when]:
            case [
                e.Comparison(
                    operators=(">=",),
                    operands=(e.Read(name=name, who=Somebody(value=seat)), Const() as limit),
                )
            ] if (name, seat) == (roll, preview.seat):
                return f", against\N{NO-BREAK SPACE}{words.value(limit)}"
    return ""
