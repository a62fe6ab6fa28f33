"""Best play as JSON data."""

from collections.abc import Mapping, Sequence

from tourney.analysis.solve.reports.advice import Advice
from tourney.analysis.solve.reports.strategy import Balance, Strategy
from tourney.analysis.solve.solution import Solution, tidy_share
from tourney.output.data.bouts import Data, entrant_data, plain_values, setting


def solution_data(solution: Solution) -> Data:
    names = solution.matchup.names
    return setting(solution.matchup.rules) | {
        "entrants": list(map(entrant_data, solution.matchup.contestants)),
        "value": _shares(dict(zip(names, (solution.value, 1 - solution.value), strict=True))),
        "exploitability": solution.exploitability,
        "win": _shares(dict(zip(names, solution.win, strict=True))),
        "draw": tidy_share(1 - sum(solution.win)),
    }


def strategy_data(plans: Sequence[Strategy], found: Balance) -> Data:
    return {
        "strategies": list(map(_strategy, plans)),
        "never_right": found.unused,
        "always_right": found.always,
        "given_away": _shares(found.given_away),
    }


def _strategy(plan: Strategy) -> Data:
    situations = [
        {"facts": plain_values(h.facts), "times_per_bout": h.met, "shares": _shares(h.options)}
        for h in plan.habits
    ]
    shares = _shares(plan.overall)
    where: Data = {"contestant": plan.name, "step": plan.step} | (
        {"use": plan.use} if plan.use else {}
    )
    return where | {"shares": shares, "situations": situations}


def advice_data(advice: Advice) -> Data:
    choices = [
        {"choice": c.option, "value": tidy_share(c.score), "share": tidy_share(c.taken)}
        for c in advice.choices
    ]
    facts = plain_values(advice.facts)
    return {"advice": {"step": advice.step, "facts": facts, "choices": choices}}


def _shares(chances: Mapping[str, float]) -> dict[str, float]:
    return {name: tidy_share(chance) for name, chance in chances.items()}
