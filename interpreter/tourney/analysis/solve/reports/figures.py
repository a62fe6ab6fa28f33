"""What best play says about a ruleset, as figures to set beside another's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.analysis.compare.figures import Figure
from tourney.analysis.solve.reports.strategy import studied
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset


def best_play_figures(rules: Ruleset, contestants: Sequence[Entrant]) -> Iterator[Figure]:
    assert rules.best is not None
    _, plans, balance = studied(rules, [replace(e, tactic=rules.best.name) for e in contestants])
    for plan in plans:
        if plan.name == contestants[0].name:
            for option, share in plan.overall.items():
                step = f"{plan.step} in {plan.use}" if plan.use else plan.step
                yield Figure("best play", (step, option), f"{step}: {option}", share)
    lost = balance.given_away
    yield from (Figure("given away", (tactic,), tactic, score) for tactic, score in lost.items())
