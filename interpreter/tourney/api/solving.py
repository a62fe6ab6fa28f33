"""Best play as a result."""

from collections.abc import Sequence
from dataclasses import replace

from tourney.analysis.solve.reports import advice
from tourney.analysis.solve.reports.strategy import studied
from tourney.analysis.solve.solution import solve
from tourney.api.results import Result
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.output.analysis import solutions
from tourney.output.data.solutions import advice_data, solution_data, strategy_data


def solved(rules: Ruleset, seated: Sequence[Entrant], situation: str | None) -> Result:
    assert rules.best is not None
    pair = [replace(e, tactic=rules.best.name) if "tactic" in e.defaults else e for e in seated]
    if situation is None:
        solution, plans, balance = studied(rules, pair)
        data = solution_data(solution) | strategy_data(plans, balance)
        return Result(
            lambda verbose: solutions.solution_blocks(solution, plans, balance, verbose), data.copy
        )
    asked = advice.read_situation(situation, rules)
    given = advice.advise(solution := solve(rules, pair), asked)
    if not given and any(carried := advice.carried_into(asked, rules)):
        solution = solve(
            rules,
            [
                replace(e, counters={**e.counters, **own})
                for e, own in zip(pair, carried, strict=True)
            ],
        )
        given = advice.advise(solution, asked)
    if not given:
        raise advice.unheard_of(solution, asked)
    blocks = [*solutions.opening_blocks(solution), solutions.advice_section(given, pair[0].name)]
    return Result(lambda _: blocks, (solution_data(solution) | advice_data(given)).copy)
