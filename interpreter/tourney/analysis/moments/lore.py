"""All that is learnt of a ruleset for picking out its moments. It is worked out once."""

from collections.abc import Iterator
from functools import lru_cache

from tourney.analysis.moments import notable_steps
from tourney.analysis.moments.brinks import Brinks
from tourney.analysis.moments.rough_chances import RoughChances
from tourney.analysis.moments.trial_bouts import TrialBouts, main_loop, scoring_counters
from tourney.model.expressions import Comparison, Const, Read
from tourney.model.ruleset import Ruleset
from tourney.model.steps import walk

_BRIEF = 16
"""A bout is brief if its contestants usually take no more steps than this between them."""


class Lore:
    def __init__(self, rules: Ruleset) -> None:
        trials = TrialBouts(rules)
        records = notable_steps.step_records(trials)
        self.turning = notable_steps.turning_steps(rules, records, trials.told)
        self.rare = notable_steps.rare_steps(rules, records)
        self.better_low = notable_steps.better_low(trials)
        self.chances, self.brinks = RoughChances(trials), Brinks(trials)
        self.is_brief = trials.told <= _BRIEF * len(trials.finished)
        self.counters = scoring_counters(rules)
        self.loop = loop.name if (loop := main_loop(rules)) else None
        self.steps = {step.name: step for step in rules.every_step()}
        outer_last = reversed(rules.every_step())
        self.whole_steps = {part.name: step.name for step in outer_last for part in walk([step])}
        """For each case, the outermost step that it is in."""
        self.hushed = {r.name for step in self.steps.values() if step.hushed for r in walk([step])}
        faces = _faces_with_a_sentence(rules)
        self.told_faces = {face: step for face, step in faces if step in {*self.rare, *self.hushed}}
        """The step that tells a natural roll. Its sentence is the moment, and not the dice."""


@lru_cache(maxsize=32)
def lore_of(rules: Ruleset) -> Lore:
    return Lore(rules)


def _faces_with_a_sentence(rules: Ruleset) -> Iterator[tuple[tuple[str, object], str]]:
    """What is compared in each `when: natural(attack) == 20`, with the name of its step."""
    for step in rules.every_step():
        match step.when:
            case Comparison(operands=(Read(name=name), Const(value=face))) if step.say:
                yield (name, face), step.name
