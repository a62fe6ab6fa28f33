"""How a bout came out, in a sentence."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from tourney.engine.referee.arena import Seat
from tourney.engine.referee.bouts import Referee, legs_of
from tourney.engine.referee.teams import UNOPPOSED
from tourney.engine.tournament.records import Bout
from tourney.model.expressions import Expr, Named, Read
from tourney.model.keys import source_of_key
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.steps import THE_END, Step, walk
from tourney.model.values import Kind, Number, show
from tourney.output.introductions import party_name
from tourney.output.words import meeting, spaced
from tourney.spelling import series


class Verdict(NamedTuple):
    result: str
    """`Alys wins`, or `a draw`."""
    detail: str
    """`, 10 to 4.`"""
    named: bool = False
    """Whether `result` begins with a name."""

    def __str__(self) -> str:
        first = self.result[0] if self.named else self.result[0].upper()
        return first + self.result[1:] + self.detail


def verdict(seats: Sequence[Seat], rules: Ruleset) -> Verdict:
    if rules.challenge:
        return _of_party(seats, rules)
    together = bool(rules.teams and rules.teams.together)
    sides: dict[str, list[Seat]] = {}
    for seat in sorted(seats, key=attrgetter("place")):
        sides.setdefault(seat.entrant.team if together else seat.entrant.name, []).append(seat)
    if len(sides) == 1:
        return _alone(sides, rules)
    won = next(iter(sides.values()))[0].won
    ended = any(seat.ending for seat in seats)
    detail = _endings(seats, rules, together) if ended else ""
    detail += _figures(sides, rules, won, ended)
    return Verdict(_result(sides, rules), f"{detail}.", won)


def _of_party(seats: Sequence[Seat], rules: Ruleset) -> Verdict:
    """`The party succeeds: escaped (Bob: buried).` A fate that all share is told just once."""
    success = seats[0].won
    goals = {s.ending.detail for s in rules.every_step() if s.ending and s.ending.kind == "win"}
    fates: dict[str, list[str]] = {}
    for seat in seats:
        if fate := seat.ending or seat.out:
            fates.setdefault(fate, []).append(seat.entrant.name)
    if success:
        reasons = [fate for fate in fates if fate in goals]
    else:
        reasons = [fate for fate, names in fates.items() if len(names) == len(seats)]
    asides = [f"{series(names)}: {fate}" for fate, names in fates.items() if fate not in reasons]
    detail = f": {series(reasons)}" if reasons else ""
    detail += f" ({'; '.join(asides)})" if asides else ""
    who = party_name([seat.entrant for seat in seats])
    return Verdict(f"{who} {'succeeds' if success else 'fails'}", f"{detail}.", named=True)


def _result(sides: dict[str, list[Seat]], rules: Ruleset) -> str:
    level = [name for name, side in sides.items() if side[0].place == 1]
    if sides[level[0]][0].won:
        return f"{level[0]} wins"
    seats = list(chain(*sides.values()))
    all_beaten = rules.plays_on and all(seat.ending for seat in seats)
    is_shared = len(level) > 1 and any(seat.claimed for seat in seats)
    if not is_shared and (rules.must_win or all_beaten or all(seat.out for seat in seats)):
        return "nobody wins"
    return f"a draw between {series(level)}" if 1 < len(level) < len(sides) else "a draw"


def _figures(sides: dict[str, list[Seat]], rules: Ruleset, won: bool, ended: bool) -> str:
    """`, 10 to 4`."""
    what, totals = _totals(sides, rules)
    if not totals or not (ended or _bear_out(totals, sides, rules)):
        return ""
    scores = list(map(_figure, totals.values()))
    duel = len(sides) == len(scores) == 2
    listed = " to ".join(scores) if duel else ", ".join(map("{} {}".format, totals, scores))
    if won and not ended and len(rules.winner) > 1 and scores[0] in scores[1:]:
        level = [name for name, score in zip(totals, scores, strict=True) if score == scores[0]]
        listed += f", on the tie-break{_tie_break({name: sides[name] for name in level}, rules)}"
    if what == POINTS and not ended:
        return f"{',' if duel else ':'} {listed}"
    # Where an ending settled it, the winner may be behind on points.
    return f"; {what}{'' if duel else ':'} {listed}"


def _tie_break(level: dict[str, list[Seat]], rules: Ruleset) -> str:
    """` (best 4 to 2)`: the test that left the first of these sides alone at the top."""
    for at, test in enumerate(rules.winner[1:]):
        if test.of.type.kind not in (Kind.NUMBER, Kind.YES_NO) or _is_secret(test.of, rules):
            return ""
        totals = {name: _total_of(side, at, test.once) for name, side in level.items()}
        top = min(totals.values()) if test.lowest else max(totals.values())
        best = [name for name, total in totals.items() if total == top]
        if next(iter(level)) not in best:
            # A secret ruling has settled it.
            return ""
        if best[1:]:
            level = {name: level[name] for name in best}
            continue
        is_named = isinstance(test.of, Read | Named) and not test.of.who
        what = f"{spaced(test.of.span.text)} " if is_named else ""
        if test.of.type.kind is Kind.YES_NO:
            return f" ({'not ' if test.lowest else ''}{what.strip()})" if what else ""
        scores = list(map(_figure, totals.values()))
        if len(scores) == 2:
            return f" ({what}{' to '.join(scores)})"
        listed = ", ".join(map("{} {}".format, totals, scores))
        return f" ({what.strip()}: {listed})" if what else f" ({listed})"
    return ""


def _total_of(side: Sequence[Seat], tie_break: int, once: bool) -> Number:
    figures = (seat.tie_breaks[tie_break] for seat in side if seat.measure is not None)
    numbers = [figure for figure in figures if isinstance(figure, Number)]
    return sum(numbers[:1] if once else numbers)


def _is_secret(test: Expr, rules: Ruleset) -> bool:
    """Whether it reads anything that is still hidden when the bout is over."""
    steps = [step for step in rules.every_step() if step.secret_until == THE_END]
    parts = (part for part in walk(steps) if isinstance(part, Step))
    hidden = {name for part in parts for name in part.changes()} | rules.packs
    hidden |= {name for name, counter in rules.counters.items() if counter.secret}
    return any(source_of_key(name) in hidden for name in test.names)


def _bear_out(totals: dict[str, Number], sides: dict[str, list[Seat]], rules: Ruleset) -> bool:
    """Whether the figures agree with the places. After a secret ruling, they may not."""
    top = min(totals.values()) if rules.winner[0].lowest else max(totals.values())
    best = {name for name, total in totals.items() if total == top}
    first = {name for name, side in sides.items() if side[0].place == 1}
    if not first <= totals.keys():
        return True
    return first <= best if len(rules.winner) > 1 else first == best


def _endings(seats: Sequence[Seat], rules: Ruleset, together: bool) -> str:
    """A win's reason is told as `by “knockout”`, and any other as `(Bob: unhorsed)`."""
    reasons = {(s.ending.kind == "win", s.ending.detail) for s in rules.every_step() if s.ending}
    endings: dict[tuple[bool, str], list[str]] = {}
    for seat in seats:
        if seat.ending and (seat.out or not together):
            claimed = (True, seat.ending) in reasons
            claimed &= seat.won or (False, seat.ending) not in reasons
            endings.setdefault((claimed, seat.ending), []).append(seat.entrant.name)
    by, asides = "", []
    for (claimed, how), names in endings.items():
        if not claimed:
            asides.append(f"{series(names)}: {how}")
        elif [seat.entrant.name for seat in seats if seat.won] == names:
            by = f" by “{how}”"
        else:
            asides.append(f"{series(names)} {'each claim' if names[1:] else 'claims'} “{how}”")
    return by + (f" ({'; '.join(asides)})" if asides else "")


def _alone(sides: dict[str, list[Seat]], rules: Ruleset) -> Verdict:
    """The verdict for a bout with one side, which reports its score."""
    ((name, side),) = sides.items()
    if side[0].won:
        result = "wins" if rules.must_win or side[0].ending else "finishes"
    else:
        result = "does not win"
    how = series(dict.fromkeys(seat.ending for seat in side if seat.ending))
    what, totals = _totals(sides, rules)
    scores = {name: _figure(total) for name, total in totals.items()}
    score = f"; {what} {scores[name]}" if scores else ""
    if POINTS in rules.counters and what in ("", POINTS):
        points = scores.get(name) or _figure(
            sum(s.points for s in side if isinstance(s.points, Number))
        )
        score = f", with {points} point{'' if points == '1' else 's'}"
    return Verdict(f"{name} {result}", f" ({how}){score}." if how else f"{score}.", named=True)


def _totals(sides: dict[str, list[Seat]], rules: Ruleset) -> tuple[str, dict[str, Number]]:
    """What the bout is judged on, and the figure of each side that has one."""
    test = rules.winner[0].of if rules.winner else None
    if test is None or test.type.kind is not Kind.NUMBER:
        return "", {}
    named = isinstance(test, Read | Named) and not test.who
    what = "scores" if len(sides) > 1 else "score"
    if named:
        what = spaced(test.span.text)
    # A team is judged on those of its members who are still in.
    judged = rules.per_side > 1 and any(s.measure is not None for s in chain(*sides.values()))
    on_points = what == POINTS and not judged
    totals: dict[str, Number] = {}
    for name, side in sides.items():
        for seat in side:
            figure = seat.points if on_points else seat.measure
            if isinstance(figure, Number) and not (rules.winner[0].once and name in totals):
                totals[name] = totals.get(name, 0) + figure
    return what, totals


def tie_verdict(bout: Bout, bouts: Sequence[Sequence[Seat]]) -> Verdict:
    """For two teams that have fought in pairs."""
    names, result = bout.fixture.contestants, bout.result
    order, unopposed = (1, 0) if result.winner else (0, 1), result.tallies[UNOPPOSED]
    wins = [sum(seats[side].won for seats in bouts) + int(unopposed[side]) for side in order]
    text = f", bouts {wins[0]} to {wins[1]}"
    text += f" ({sum(unopposed)} unopposed)" if any(unopposed) else ""
    if gone := [name for name, why in zip(names, result.out, strict=True) if why]:
        text += f"; nobody is left in {series(gone, 'or')}"
    elif bout.winner and wins[0] == wins[1]:
        text += f"; points {' to '.join(_figure(result.points[side]) for side in order)}"
    if all(result.out) and not bout.winner:
        return Verdict("nobody wins", f"{text}.")
    headline = f"{bout.winner} wins" if bout.winner else f"{series(names)} draw"
    return Verdict(headline, f"{text}.", named=True)


def _figure(number: Number | float) -> str:
    return show(number).replace("-", "−")


def outcome_of(bout: Bout, referee: Referee) -> Verdict:
    fought = [referee.arena.seats(leg) for leg in legs_of(bout)]
    in_pairs = referee.rules.teams and not referee.rules.teams.together
    return tie_verdict(bout, fought) if in_pairs else verdict(fought[0], referee.rules)


def result_of(bout: Bout, referee: Referee) -> str:
    """With everyone named: `Alys beats Bram, 10 to 4.`"""
    (result, detail, named), names = outcome_of(bout, referee), bout.fixture.contestants
    if bout.winner is None or len(names) == 1:
        return result + detail if named else f"{meeting(names)}: {result}{detail}"
    return f"{bout.winner} beats {series(name for name in names if name != bout.winner)}{detail}"
