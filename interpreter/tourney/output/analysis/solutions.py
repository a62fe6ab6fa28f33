"""Best play as a document."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tourney.analysis.solve.reports.advice import Advice
from tourney.analysis.solve.reports.situations import SO_FAR, Facts, Order
from tourney.analysis.solve.reports.strategy import Balance, Habit, Strategy
from tourney.analysis.solve.solution import Solution, tidy_share
from tourney.model.values import Value, show
from tourney.output.document import (
    Bar,
    Block,
    Cell,
    Gap,
    Grid,
    InText,
    OnPage,
    Paragraph,
    Piece,
    Section,
    note,
)
from tourney.output.introductions import bout_title, introduced
from tourney.output.words import percent, spaced
from tourney.spelling import counted, series

_HABITS = 6
"""How many situations are listed without -v."""
_RARE = 0.005
_MOSTLY = 0.7
"""An option that is taken more often than this is given as the rule, with its exceptions."""
_NOTHING = 1e-4


def opening_blocks(solution: Solution) -> Iterator[Block]:
    rules = solution.matchup.rules
    without = f", without {series(rules.barred)}" if rules.barred else ""
    yield bout_title(rules, f"best play{without}")
    yield from introduced(solution.matchup.contestants, rules, seated=True)


def solution_blocks(
    solution: Solution, plans: Sequence[Strategy], balance: Balance, verbose: bool
) -> Iterator[Block]:
    names, scores = solution.matchup.names, map(tidy_share, (solution.value, 1 - solution.value))
    rows: list[list[Cell]] = [["", "Wins", "Score", ""]]
    for name, win, score in zip(names, solution.win, scores, strict=True):
        rows.append([name, percent(win), percent(score), Bar(score, 24)])
    yield from (*opening_blocks(solution), Gap(), Grid(rows, "<>><", headed=True))
    gain = solution.exploitability
    yield _footnote(
        f"A score counts a draw ({percent(tidy_share(1 - sum(solution.win)))}) as half a win. "
        "Knowing the other's whole plan would gain "
        + ("less than 0.01%." if gain < _NOTHING else f"up to {gain:.2%}.")
    )
    if not plans:
        yield Section("There is nothing to choose that bears on the result.", ())
    either = solution.symmetric
    for plan in plans:
        if plan.name == names[0] or not either:
            who = "Either" if either else plan.name
            step = spaced(f"{plan.step} in {plan.use}" if plan.use else plan.step)
            yield Section(f"{who}, at {step}", _strategy(plan, verbose))
    if plans:
        caveat = "Other plans may be just as good."
        advice = f"{caveat} --advise scores every option in one situation."
        yield from (Gap(), InText([_footnote(advice)], [_footnote(caveat)]))
    if blocks := list(_balance(balance, names[0])):
        yield Section("Balance", blocks)


def _footnote(text: str) -> Paragraph:
    return note(text, depth=1, hang=0)


def _strategy(plan: Strategy, verbose: bool) -> Iterator[Block]:
    if plan.hands:
        yield from _hands(plan)
    if any(isinstance(option, Order) for option in plan.overall):
        yield Paragraph("Where the highest die goes, when all differ:", 1)
    used = _used(plan.overall)
    usual = next(iter(used))
    exceptions = [habit for habit in plan.habits if _used(habit.options).keys() != {usual}]
    if not exceptions:
        yield Paragraph(f"Always {usual}.", 1)
        return
    yield Grid([[option, percent(n), Bar(n, 20)] for option, n in used.items()], "<><")
    if len(plan.habits) == 1:
        return
    yield Gap()
    mostly = used[usual] > _MOSTLY and len(exceptions) < len(plan.habits)
    habits = exceptions if mostly else plan.habits
    if mostly:
        yield Paragraph(f"Take {usual}, except:", 1)
    shown = len(habits) if verbose else _HABITS
    yield from map(_habit, habits[:shown])
    if rest := habits[shown:]:
        rarer = counted(len(rest), "rarer situation")
        left_out = InText([note(f"{rarer}: see -v.", 1)], [note(f"{rarer} left out.", 1)])
        yield OnPage([Section(rarer, map(_habit, rest), folded=True)], [left_out])


def _habit(habit: Habit) -> Paragraph:
    facts = Piece(f"With {situation(habit.facts) or 'nothing seen'}: ", "name")
    return Paragraph([facts, Piece(_mixture(habit.options))], 1)


def _hands(plan: Strategy) -> Iterator[Block]:
    facts = situation({n: v for n, v in plan.hands[0].facts.items() if n != plan.step})
    yield Paragraph(f"Some rolls, with {facts}:" if facts else "Some rolls:", 1)
    rows = [
        ["" if number else str(hand.facts[plan.step]), option, f"{n:.0%}" if n < 1 - _RARE else ""]
        for hand in plan.hands
        for number, (option, n) in enumerate(_used(hand.options).items())
    ]
    yield from (Grid(rows, "><>"), Gap())


def _used(options: Mapping[str, float]) -> dict[str, float]:
    """The options worth showing, commonest first. Dice orders group by where the highest goes."""
    merged = defaultdict[str, float](float)
    for option, share in options.items():
        merged[spaced(option.highest if isinstance(option, Order) else option)] += share
    ranked = sorted(merged.items(), key=lambda item: -item[1])
    return {option: share for option, share in ranked if share >= min(_RARE, ranked[0][1] / 2)}


def _mixture(options: Mapping[str, float]) -> str:
    used = _used(options)
    return "; ".join(f"{option} {n:.0%}" if len(used) > 1 else option for option, n in used.items())


def _balance(balance: Balance, first: str) -> Iterator[Block]:
    for step, option in balance.always.items():
        yield Paragraph(f"At {spaced(step)}, {spaced(option)} is always right.", 1)
    for step, options in balance.unused.items():
        listed = series((f"“{spaced(option)}”" for option in options), "or")
        yield Paragraph(f"At {spaced(step)}, it never pays to take {listed}.", 1)
    if ranked := sorted(balance.given_away.items(), key=lambda item: item[1]):
        lead = f"The score that {first} gives away by keeping to a tactic, if the foe knows it:"
        rows: list[list[Cell]] = [
            [f"  {spaced(tactic)}", percent(tidy_share(n)), Bar(2 * n, 20, "bad")]
            for tactic, n in ranked
        ]
        yield from (Paragraph(lead, 1), Grid(rows, "<><"))


def advice_section(advice: Advice, name: str) -> Section:
    rows: list[list[Cell]] = [["", "Score", "", "Take it"]]
    for option, score, taken in advice.choices:
        often = f"{taken:.0%}" if taken >= _RARE else ""
        rows.append([spaced(option), percent(tidy_share(score)), Bar(score, 12), often])
    blocks: list[Block] = []
    if advice.facts:
        blocks.append(Paragraph(Piece(f"With {situation(advice.facts)}:", "name"), 1))
    key = "A score is the chance to win, a draw counting half, with best play from then on."
    blocks += Grid(rows, "<><>", headed=True), _footnote(key)
    return Section(f"{name}, at {spaced(advice.step)}", blocks)


def situation(facts: Facts) -> str:
    """`round 2, points 4 (foe 10), king in hand`."""
    parts = []
    for name, value in facts.items():
        own, theirs = name.removeprefix("foe."), facts.get(f"foe.{name}")
        if name == SO_FAR or (name != own and own in facts):
            continue
        label = name.replace("foe.", "foe’s ")
        said = (
            f"{_shown(value)} in {label}" if isinstance(value, tuple) else f"{label} {show(value)}"
        )
        parts.append(said if theirs is None else f"{said} (foe {_shown(theirs)})")
    if isinstance(choices := facts.get(SO_FAR), tuple):
        parts.append(f"so far ({' → '.join(choices)})" if choices else "no choices so far")
    return spaced(("; " if any("," in part for part in parts) else ", ").join(parts))


def _shown(value: Value) -> str:
    if not isinstance(value, tuple):
        return show(value)
    return (" ".join(value) if all(map(str.isdigit, value)) else series(value)) or "nothing"
