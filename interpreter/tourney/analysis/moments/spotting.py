"""Picks out the moments among a bout's events.

    Ann's lance holds on Bob's body       nothing
    Bob unhorses Ann                      decisive: "Unhorsed!"
    Cy rolls d20[20]+3                    rare: "Natural 20!", 1 in 20

In a brief bout those would crowd each other out. There, a rare thing must be the bout's first
moment, and a round has one decisive moment. What the rules mark always counts.

Whether an event is a moment depends only on the rules, and on the events up to the end of its
step. So a moment gives away nothing that its viewer has not been told, nor what is still to come.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import Literal, NamedTuple

from tourney.analysis.moments.extreme_rolls import extreme
from tourney.analysis.moments.lore import lore_of
from tourney.analysis.moments.notable_steps import ends_a_part
from tourney.analysis.moments.tides import Contestant, Tide
from tourney.model.events import (
    DiceRolled,
    EndingTaken,
    Event,
    MomentMarked,
    Said,
)
from tourney.model.expressions import natural
from tourney.model.ruleset import Ruleset
from tourney.model.steps import THE_END, Step, exclamation

_MOST_REPEATS = 2
"""What one contestant does more often than this in a bout is not rare for them."""
_FEW_WORDS = 40


class Moment(NamedTuple):
    kind: Literal["rare", "decisive", "marked"]
    words: str
    why: str = ""
    """A line to go beneath the words: how rare it is, or what happened."""


def moments(
    rules: Ruleset, seated: Sequence[Contestant], events: Sequence[Event]
) -> dict[int, Moment]:
    """By the index of the event that tells each. One rule gives a contestant one at most."""
    spotter, found = _Spotter(rules, seated), dict[int, Moment]()
    whole = lore_of(rules).whole_steps
    for _, run in groupby(enumerate(events), lambda pair: whole.get(pair[1].rule, pair[1].rule)):
        found |= spotter.in_step(dict(run))
    return found


class _Spotter:
    def __init__(self, rules: Ruleset, seated: Sequence[Contestant]) -> None:
        self._lore, self._tide = lore_of(rules), Tide(rules, seated)
        self._repeats = Counter[tuple[str, str | None]]()
        self._has_had_one, self._decided_in = False, -1

    def in_step(self, events: Mapping[int, Event]) -> dict[int, Moment]:
        turning_gain = self._tide.follow(list(events.values()))
        found: dict[tuple[Moment, str], int] = {}
        told = [(at, event) for at, event in events.items() if not event.quiet]
        for _, own in groupby(told, lambda pair: (pair[1].rule, pair[1].who)):
            for at, moment in islice(self._in_deed(dict(own), turning_gain), 1):
                # What several do at once, in the same words, is one moment.
                sentence = event.text if isinstance(event := events[at], Said) else ""
                found.setdefault((moment, sentence), at)
        return {at: moment for (moment, _), at in found.items() if self._stands_out(moment)}

    def _stands_out(self, moment: Moment) -> bool:
        """Takes note of it, for judging those that follow."""
        is_crowded = moment.kind == "rare" and self._has_had_one
        if moment.kind == "decisive":
            is_crowded = self._decided_in == self._tide.round
            self._decided_in = self._tide.round
        self._has_had_one = True
        return not (is_crowded and self._lore.is_brief)

    def _in_deed(
        self, deed: Mapping[int, Event], turning_gain: Event | None
    ) -> Iterator[tuple[int, Moment]]:
        """What one rule did for one contestant might be any of these. The best comes first."""
        lore, first = self._lore, deed[min(deed)]
        said = [(at, event.text) for at, event in deed.items() if type(event) is Said]
        at, sentence = said[0] if said else (max(deed), "")
        for event in deed.values():
            if isinstance(event, MomentMarked):
                yield at, Moment("marked", event.text, sentence)
        step = lore.steps.get(first.rule)
        hiding = lore.steps.get(first.secret)
        is_shown_afterwards = first.late and not (hiding and hiding.secret_until != THE_END)
        if not step or step.name in lore.hushed or is_shown_afterwards:
            return
        for event in deed.values():
            if isinstance(event, EndingTaken) and ends_a_part(step):
                yield at, Moment("decisive", self._ending(event), sentence)
        if step.name in lore.rare and self._is_news(step, first.who):
            yield at, Moment("rare", _called(step), _about_one_in(lore.rare[step.name]))
        if step.name in lore.turning:
            yield at, Moment("decisive", _called(step), sentence)
        if any(event is turning_gain for event in deed.values()):
            yield at, Moment("decisive", "The tide turns!", sentence)
        yield from self._in_dice(deed)

    def _in_dice(self, deed: Mapping[int, Event]) -> Iterator[tuple[int, Moment]]:
        for at, roll in deed.items():
            if not isinstance(roll, DiceRolled):
                continue
            found = extreme(roll, roll.rule in self._lore.better_low)
            if found and (natural(roll.what), found.natural) not in self._lore.told_faces:
                why = f"1 in {found.one_in:,}" if found.one_in else ""
                yield at, Moment("rare", found.words, why)

    def _is_news(self, step: Step, who: str | None) -> bool:
        self._repeats[step.name, who] += 1
        is_pure_luck = step.name in self._lore.told_faces.values()
        return is_pure_luck or self._repeats[step.name, who] <= _MOST_REPEATS

    def _ending(self, ending: EndingTaken) -> str:
        if ending.how == "win" and ending.in_challenge:
            return "At the last gasp!" if self._tide.is_on_the_brink else "Success!"
        if ending.how == "end":
            return _called(self._lore.steps[ending.rule])
        usual = {"win": "victory", "lose": "beaten", "out": "out"}[ending.how]
        return exclamation(ending.text if 0 < len(ending.text) <= _FEW_WORDS else usual)


def _called(step: Step) -> str:
    """A name of one word is an exclamation already: "Unhorsed!"."""
    is_better = "_" in step.name and 0 < len(step.about) <= _FEW_WORDS
    return exclamation(step.about if is_better else step.name)


def _about_one_in(times: int | None) -> str:
    """To one significant figure, since it comes from trials."""
    return f"About 1 in {round(times, 1 - len(str(times))):,}" if times else ""
