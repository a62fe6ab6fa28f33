"""Best play as text and as JSON data."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from rich.text import Text

from tourney.model.values import plain, show
from tourney.report.charts import Cell, bar, percent, table
from tourney.report.figures import Data, setting, sheets
from tourney.report.results import heading, introduced, title
from tourney.report.text import counted, safe, wrapped
from tourney.solve.advice import Advice
from tourney.solve.situations import Facts
from tourney.solve.solution import Solution
from tourney.solve.strategy import Findings, Strategy
from tourney.spelling import series

_HABITS = 6
_RARE = 0.005


def opening_lines(solution: Solution, barred: Collection[str], width: int) -> Iterator[Text]:
    rules = solution.matchup.rules
    yield from title(rules, f"best play{f', without {series(barred)}' * bool(barred)}", width)
    for entrant in solution.matchup.contestants:
        yield from introduced(entrant, rules, width)


def solution_lines(
    solution: Solution, plans: Sequence[Strategy], found: Findings, every: bool, width: int
) -> Iterator[Text]:
    names, scores = solution.matchup.names, (solution.value, 1 - solution.value)
    rows: list[list[Cell]] = [
        [n, percent(w), percent(s), bar(s, 24)]
        for n, w, s in zip(names, solution.win, scores, strict=True)
    ]
    yield Text()
    yield from table([["", "Wins", "Score", ""], *rows], "<>><", width, headed=True)
    note = f"A score counts a draw ({percent(1 - sum(solution.win))}) as half a win."
    note += f" Knowing the other's whole plan would gain at most {solution.exploitability:.6f}."
    yield from wrapped(Text(note, "dim"), width, 2, 0)
    if not plans:
        yield from heading("There is nothing to choose.", width)
    alike = {(p.step, _rounded(p.overall)) for p in plans if p.name == names[0]}
    twins = [
        p
        for p in plans
        if p.name == names[1] and (p.step, _rounded(p.overall)) in alike and _equals(solution)
    ]
    for plan in (plan for plan in plans if plan not in twins):
        who = "Either" if any(twin.step == plan.step for twin in twins) else plan.name
        yield from heading(safe(f"{who}, at {_spaced(plan.step)}"), width)
        yield from _strategy(plan, every, width)
    yield from _findings(found, names[0], width)


def _equals(solution: Solution) -> bool:
    first, second = solution.matchup.contestants
    return (first.attributes, bool(first.player)) == (second.attributes, bool(second.player))


def _strategy(plan: Strategy, every: bool, width: int) -> Iterator[Text]:
    used = {option: share for option, share in plan.overall.items() if share >= _RARE}
    if any(" > " in option for option in used):
        yield from wrapped(
            Text("From the highest die to the lowest, when all differ:", "dim"), width, 2
        )
    if len(used) == 1 and len(plan.habits) == 1:
        yield from wrapped(f"Always {_spaced(next(iter(used)))}.", width, 2)
        return
    yield from table(
        [[_spaced(o), percent(share), bar(share, 20)] for o, share in used.items()], "<><", width
    )
    if len(plan.habits) == 1:
        return
    yield Text()
    shown = plan.habits if every else plan.habits[:_HABITS]
    for habit in shown:
        yield from wrapped(
            Text(safe(f"With {situation(habit.facts) or 'nothing seen'}:"), "cyan"), width, 2
        )
        yield from wrapped(_mixture(habit.options, every), width, 4)
    if rest := len(plan.habits) - len(shown):
        yield from wrapped(
            Text(f"{counted(rest, 'rarer situation')}: see -v, or --advise.", "dim"), width, 2
        )


def _mixture(options: Mapping[str, float], every: bool) -> str:
    used = [(_spaced(option), share) for option, share in options.items() if share >= _RARE]
    if len(used) == 1:
        return used[0][0]
    return "; ".join(f"{option} {share:.0%}" for option, share in used[: None if every else 3])


def _findings(found: Findings, first: str, width: int) -> Iterator[Text]:
    notes = [
        f"At {_spaced(step)}, {_spaced(o)} is always right." for step, o in found.always.items()
    ]
    for step, options in found.unused.items():
        listed = series((f"“{_spaced(option)}”" for option in options), "or")
        notes.append(f"At {_spaced(step)}, best play never takes {listed}.")
    if notes or found.given_away:
        yield from heading("Balance", width)
    for note in notes:
        yield from wrapped(note, width, 2)
    if found.given_away:
        yield from wrapped(
            f"The score that {first} gives away by keeping to a tactic, if the foe knows it:",
            width,
            2,
        )
        ranked = sorted(found.given_away.items(), key=lambda item: item[1])
        yield from table(
            [
                [f"  {_spaced(t)}", percent(n * (n > 1e-7)), bar(2 * n, 20, "red")]
                for t, n in ranked
            ],
            "<><",
            width,
        )


def advice_lines(advice: Advice, name: str, width: int) -> Iterator[Text]:
    yield from heading(safe(f"{name}, at {_spaced(advice.step)}"), width)
    if advice.facts:
        yield from wrapped(Text(safe(f"With {situation(advice.facts)}:"), "cyan"), width, 2)
    rows: list[list[Cell]] = [
        [
            _spaced(c.option),
            percent(c.score),
            bar(c.score, 12),
            f"{c.taken:.0%}" * (c.taken >= _RARE),
        ]
        for c in advice.choices
    ]
    yield from table([["", "Score", "", "Take it"], *rows], "<><>", width, headed=True)
    note = "A score is the chance to win, a draw counting half, with best play from then on."
    yield from wrapped(Text(note, "dim"), width, 2, 0)


def situation(facts: Facts) -> str:
    """`tilt 2, points 4 to 10`."""
    parts = []
    for name, value in facts.items():
        own = name.removeprefix("foe.")
        if name == own and (theirs := facts.get(f"foe.{name}")) is not None:
            parts.append(f"{name} {show(value)} (foe {show(theirs)})")
        elif name == own or own not in facts:
            parts.append(f"{name.replace('foe.', 'foe’s ')} {show(value)}")
    return _spaced(", ".join(parts))


def _spaced(text: str) -> str:
    return text.replace("_", " ")


def _rounded(options: Mapping[str, float]) -> frozenset[tuple[str, float]]:
    return frozenset((option, round(share, 1)) for option, share in options.items())


def solution_data(solution: Solution, barred: Collection[str]) -> Data:
    names = solution.matchup.names
    return setting(solution.matchup.rules) | {
        "entrants": sheets(solution.matchup.contestants),
        "barred": list(barred),
        "value": dict(zip(names, (solution.value, 1 - solution.value), strict=True)),
        "exploitability": solution.exploitability,
        "win": dict(zip(names, solution.win, strict=True)),
        "draw": max(0.0, 1 - sum(solution.win)),
    }


def strategy_data(plans: Sequence[Strategy], found: Findings) -> Data:
    listed = [
        {
            "name": plan.name,
            "step": plan.step,
            "options": plan.overall,
            "situations": [
                {"facts": _plain(h.facts), "met": h.met, "options": h.options} for h in plan.habits
            ],
        }
        for plan in plans
    ]
    return {
        "strategies": listed,
        "unused": found.unused,
        "always": found.always,
        "given_away": found.given_away,
    }


def advice_data(advice: Advice) -> Data:
    options = [choice._asdict() for choice in advice.choices]
    return {"advice": {"step": advice.step, "facts": _plain(advice.facts), "options": options}}


def _plain(facts: Facts) -> Data:
    return {name: plain(value) for name, value in facts.items()}
