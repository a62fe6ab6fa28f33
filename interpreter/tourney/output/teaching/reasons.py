"""Why a turn fell out as it did: what was said, and the condition with its figures."""

from collections.abc import Sequence

from tourney.model import expressions as e
from tourney.model.expressions import Const
from tourney.model.ruleset import Ruleset
from tourney.output.bout.event_grouping import printed
from tourney.output.data.bouts import Data
from tourney.output.handout.expressions.shapes import figure
from tourney.output.teaching.player_words import PlayerWords, sentence
from tourney.output.words import safe, spaced
from tourney.play.teaching.hindsight import Explanation, Hindsight, NamedNumber

MOST_REASONS = 4


def hindsight_data(past: Hindsight, rules: Ruleset) -> Data:
    words = PlayerWords(rules, past.names, past.seat)
    own = [
        {
            "name": safe(words.called(each.name)),
            "value": safe(spaced(printed(each.value))),
            "note": "" if each.dice is None else f"rolled {figure(each.dice)}",
        }
        for each in past.own
    ]
    # An ending is always told, and is told last.
    told = sorted(past.reasons, key=lambda reason: not reason.step.ending)[:MOST_REASONS]
    told.sort(key=lambda reason: bool(reason.step.ending))
    lines = dict.fromkeys(_because(reason, past.names, words) for reason in told)
    reasons = [{"what": safe(what), "because": safe(because)} for what, because in lines]
    return {"who": safe(past.names[past.seat]), "own": own, "reasons": reasons}


def _because(reason: Explanation, names: Sequence[str], words: PlayerWords) -> tuple[str, str]:
    step, what = reason.step, reason.words.strip()
    if not what:
        plain = f"{names[reason.seat]}: {step.about or spaced(step.name)}"
        what = words.ending(step, reason.seat) if step.ending else plain
    because = f"because {_condition(reason, words)}.{words.asides()}"
    return sentence(what).removesuffix("."), because


def _condition(reason: Explanation, words: PlayerWords) -> str:
    """A number at its limit is not told as "Fouls 2 is 2 or more"."""
    match reason.because:
        case e.Comparison(operators=(">=",), operands=(NamedNumber() as held, Const(value=limit))):
            if held.number == limit:
                plain = e.Read(held.type, held.span, held.name, held.who)
                return f"{words.amount(plain, reason.seat)} reached {figure(limit)}"
    return words.test(reason.because, reason.seat)
