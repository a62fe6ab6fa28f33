"""A sample bout for the page, and the edit that keeps one as a worked example."""

from collections.abc import Sequence
from typing import Any

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.check.examples.kept_example import example_of
from tourney.analysis.check.examples.sample_bout import SampleBout, sample_bout
from tourney.analysis.compare.changes import RuleChanges
from tourney.analysis.compare.figures import Playtest
from tourney.engine.referee.arena import Leg
from tourney.engine.referee.bouts import legs_of
from tourney.engine.referee.contest import hold_bout
from tourney.output.bout.account import account
from tourney.output.bout.verdicts import verdict
from tourney.output.document import Document
from tourney.output.words import titled
from tourney.output.writers.html import fragment
from tourney.spelling import series

Reply = dict[str, Any]
_NAMED = 3


def _sample(playtests: Sequence[Playtest], number: int) -> SampleBout:
    after = playtests[-1]
    changed = RuleChanges(playtests[0].rules, after.rules).named("step")
    return sample_bout(Matchup(after.rules, after.contestants), number, changed)


def told(playtests: Sequence[Playtest], number: int) -> Reply:
    arena, leg, shows = _sample(playtests, number)
    names = dict.fromkeys((entrant.name for entrant in arena.entrants), "")
    document = Document([account(arena.tell([leg])[leg], over=True)], names=names)
    steps = series(map(titled, shows[:_NAMED]))
    return {
        "html": fragment(document),
        "result": str(verdict(arena.seats(leg), arena.rules)),
        "why": steps and f"This bout was picked to show {steps}.",
    }


def keeping(playtests: Sequence[Playtest], number: int) -> Reply:
    """The edit for the bout that `told` gives."""
    _, leg, shows = _sample(playtests, number)
    return _edit(leg, f"a_bout_with_{shows[0]}" if shows else "a_sample_bout")


def keeping_seeded(playtest: Playtest, seed: int) -> Reply:
    """The edit for the bout that `tourney bout` gives with this seed."""
    record = hold_bout(playtest.rules, playtest.contestants, seed)
    return _edit(legs_of(record.bout)[0], f"the_bout_with_seed_{seed}")


def _edit(leg: Leg, name: str) -> Reply:
    example = example_of(leg)
    return {"action": "add", "path": ["examples"], "name": name, "value": example, "before": None}
