"""Odds and simulations as documents."""

from collections.abc import Iterator, Sequence

from tourney.analysis.bout_odds import AVERAGES, HAPPENS, BoutOdds
from tourney.analysis.exact.pairings import Pairing
from tourney.analysis.simulate.bouts import interval
from tourney.analysis.simulate.tournaments import TournamentOdds
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.output.analysis.captions import captions
from tourney.output.analysis.charts import histogram
from tourney.output.document import (
    Bar,
    Block,
    Cell,
    Gap,
    Grid,
    InText,
    Paragraph,
    Piece,
    Section,
    note,
)
from tourney.output.introductions import bout_title, introduced, party_name, title, turned_away
from tourney.output.random_choices import choices_of, random_choices_note
from tourney.output.words import (
    NOTHING,
    betting,
    certain,
    number,
    percent,
    spaced,
    titled,
    undecided,
)
from tourney.spelling import counted, plural, series

_SIDE_BY_SIDE = 3
_NAME_WIDTH = 14
_LEFT_OUT = {HAPPENS: "how often some things happen", AVERAGES: "some averages"}
MARGIN = note("± is the margin of error, at 95% confidence.")


def bout_odds_blocks(
    odds: BoutOdds, rules: Ruleset, seed: int, exact_wanted: bool = False
) -> Iterator[Block]:
    """With `exact_wanted`, an estimate says why it is one."""
    yield bout_title(
        rules, f"{counted(odds.runs, 'bout')}, seed {seed}" if odds.runs else "exact odds"
    )
    if odds.runs and exact_wanted:
        yield _not_exact("This is an estimate")
    yield from introduced(odds.contestants, rules, seated=True)
    yield from (*random_choices_note(choices_of(odds.contestants, rules)), Gap())
    yield from _results(odds)
    yield from _points(odds)
    yield from _length(odds)
    yield from _happenings(odds, rules)
    yield from _averages(odds, rules)
    if odds.runs:
        yield from (Gap(), MARGIN)
    if odds.left_out:
        what = series([_LEFT_OUT.get(figure, f"the {figure}") for figure in odds.left_out])
        text = f"Left out, as too much to work out exactly: {what}. A simulation gives them."
        yield from (Gap(), note(text))


def _results(odds: BoutOdds) -> Iterator[Block]:
    results = [(f"{name} wins", p) for name, p in odds.win.items()]
    if odds.success is not None:
        who = party_name(odds.contestants)
        results = [(f"{who} succeeds", odds.success), (f"{who} fails", odds.draw)]
    elif odds.draw > 0:
        results.append((undecided(odds.win), odds.draw))
    rows: list[list[Cell]] = [
        [name, percent(p), margin(p, odds.runs), Bar(p, 24), betting(p)] for name, p in results
    ]
    # One certain result is shown only if there are no averages to show instead.
    if len(rows) > 1 or not odds.mean[odds.contestants[0].name]:
        yield Grid(rows, "<><<<")


def _points(odds: BoutOdds) -> Iterator[Block]:
    if odds.points:
        names = list(odds.mean)
        pairs = (names[at : at + 2] for at in range(0, len(names), 2))
        charts = [histogram("", "", {name: odds.points[name] for name in pair}) for pair in pairs]
        yield Section("Points", charts)


def _length(odds: BoutOdds) -> Iterator[Block]:
    likeliest = max(odds.length, default=0)
    if odds.loop and likeliest < 1 - 1e-9:
        lengths = {"": dict[float, float](enumerate(odds.length))}
        # A very long bout can use up the budget before the chance of any one length is known.
        charts = [histogram("", titled(odds.loop), lengths)] if likeliest > NOTHING else []
        average = f"{number(odds.mean_length)} {plural(spaced(odds.loop))} on average"
        yield Section("Length", charts, average)


def _averages(odds: BoutOdds, rules: Ruleset) -> Iterator[Block]:
    names = list(odds.mean)
    counters = [c for c in odds.mean[names[0]] if any(odds.mean[name][c] for name in names)]
    if not counters:
        return
    common = {name for name, counter in rules.counters.items() if counter.shared == "bout"}
    shared = [[titled(c), number(odds.mean[names[0]][c])] for c in counters if c in common]
    counters = [c for c in counters if c not in common]
    grids: list[Block] = []
    for at in range(0, len(names) if counters else 0, _SIDE_BY_SIDE):
        some = names[at : at + _SIDE_BY_SIDE]
        means = [[titled(c), *(number(odds.mean[name][c]) for name in some)] for c in counters]
        grid = Grid([["", *some], *means], "<" + ">" * len(some), headed=True)
        grids.append(narrowed(grid, _NAME_WIDTH))
    if shared:
        grids.append(Grid([["", "Shared"], *shared], "<>", headed=True))
    yield Section("On average, at the end", grids)


def _happenings(odds: BoutOdds, rules: Ruleset) -> Iterator[Block]:
    labels = captions(rules)
    names = list(odds.mean) if len(odds.mean) <= _SIDE_BY_SIDE else []
    rows: list[list[Cell]] = [["", *names, "Anyone", ""]]
    for rule, anyone in odds.happens_at_all.items():
        each = [odds.happens[rule][name] for name in names]
        if not all(map(certain, [*each, anyone])):
            rows.append([labels[rule], *map(percent, [*each, anyone]), Bar(anyone, 12)])
    if rows[1:]:
        grid = Grid(rows, "<" + ">" * len(names) + "><", headed=True)
        yield Section("Chance of happening at least once", [narrowed(grid, _NAME_WIDTH)])


def narrowed(grid: Grid, width: int) -> Block:
    """`grid`, with its headings cut to `width` in a terminal, where they cannot wrap."""
    (first, *headings), *body = grid.rows
    short = (f"{h[: width - 1]}…" if isinstance(h, str) and len(h) > width else h for h in headings)
    return InText([grid._replace(rows=[[first, *short], *body])], [grid])


def pairing_blocks(
    pairs: Sequence[Pairing], rules: Ruleset, entrants: Sequence[Entrant]
) -> Iterator[Block]:
    wins = {
        names: p
        for pair in pairs
        for names, p in zip((pair.names, pair.names[::-1]), pair.win, strict=True)
    }
    field = list(dict.fromkeys(name for pair in pairs for name in pair.names))
    # The mean against all the others, where a win counts 1 and a draw a half.
    score = {
        a: sum(1 + wins[a, b] - wins[b, a] for b in field if b != a) / (2 * len(field) - 2)
        for a in field
    }
    field.sort(key=lambda name: -score[name])
    estimates = [pair for pair in pairs if pair.runs]
    what = f"odds of {counted(len(pairs), 'pairing')}"
    yield bout_title(rules, what if estimates else f"exact {what}")
    if estimates:
        yield _not_exact(
            "These are estimates" if len(estimates) == len(pairs) else "~ marks an estimate"
        )
    yield from random_choices_note(choices_of(entrants, rules))
    # Where all are estimates, a mark on each would tell nothing.
    marked = {frozenset(pair.names) for pair in estimates if len(estimates) < len(pairs)}

    def cell(a: str, b: str) -> str:
        mark = "~" if frozenset((a, b)) in marked else ""
        return "·" if a == b else f"{mark}{100 * wins[a, b]:.0f}"

    yield Paragraph("Each row's chance, in a hundred, to beat each column.")
    rows = [["", *(str(n + 1) for n in range(len(field))), "Score"]]
    for place, a in enumerate(field, 1):
        rows.append([f"{place:>2} {a}", *(cell(a, b) for b in field), percent(score[a])])
    yield from (
        Grid(rows, "<" + ">" * (len(field) + 1), True, split=(32, 5 if marked else 4, 1)),
        Gap(),
    )
    yield note("Score is the average against the rest, a draw counting half.")
    if runs := estimates and estimates[0].runs:
        widest = max(_half_width(p, runs) for pair in estimates for p in pair.win)
        trials = f"Each estimate is from {counted(runs, 'bout')}"
        yield note(f"{trials}, and good to ±{100 * widest:.1f} at 95% confidence.")


def _not_exact(opening: str) -> Block:
    why = f"{opening}: exact odds would take too long."
    return InText([Paragraph(f"{why} --exact tries harder.")], [Paragraph(why)])


def tournament_odds_blocks(found: TournamentOdds, rules: Ruleset, seed: int) -> Iterator[Block]:
    yield title(rules, f"{counted(found.runs, 'tournament')}, seed {seed}")
    yield from random_choices_note(choices_of(found.entrants, rules, *rules.by_stage.values()))
    yield from turned_away(found.refused)
    columns = {"Makes the cut": found.cut, "Put out": found.out if any(found.out.values()) else {}}
    shown = {name: shares for name, shares in columns.items() if shares}
    best, last = max(found.champion.values()) or 1, titled(rules.stages[-1].name)
    rows: list[list[Cell]] = [["", "Champion", "", *shown]]
    for name in sorted(found.champion, key=lambda name: -found.champion[name]):
        champion, *rest = (
            [Piece(f"{percent(shares[name])} "), margin(shares[name], found.runs)]
            for shares in (found.champion, *shown.values())
        )
        rows.append([name, champion, Bar(found.champion[name] / best, 10), *rest])
    yield from (Gap(), Grid(rows, "<><" + ">" * len(shown), headed=True), Gap())
    if (nobody := 1 - sum(found.champion.values())) > 1e-9:
        yield Paragraph(f"There is no champion in {percent(nobody)} of them.")
    if found.cut:
        yield note(f"The cut is a place in '{last}'.")
    yield MARGIN


def margin(share: float, runs: int | None) -> Piece:
    if not runs:
        return Piece("")
    half = 100 * _half_width(share, runs)
    return Piece(f"±{half:.1f}" if half >= 0.095 else f"±{half:.2f}", "dim")


def _half_width(share: float, runs: int) -> float:
    low, high = interval(share, runs)
    return max(share - low, high - share)
