"""How a stage came out: its tables or its matches, and the notes on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from tourney.engine.referee.bouts import Referee, legs_of
from tourney.engine.tournament.formats.registry import FORMATS
from tourney.engine.tournament.records import (
    Bout,
    BracketRound,
    Decided,
    Fixture,
    Match,
    StageRecord,
)
from tourney.engine.tournament.series import (
    Series,
    ends_series,
    meetings_in,
    score_after,
    series_in,
)
from tourney.engine.tournament.wording import ordinal, series_count
from tourney.model.ruleset import POINTS
from tourney.model.values import show
from tourney.output import document as d
from tourney.output.bout.verdicts import outcome_of, result_of
from tourney.output.tournament.series import after_bout, which_bout, with_part
from tourney.output.tournament.standings import standings
from tourney.output.words import meeting, titled
from tourney.spelling import counted, fold, series

_LARGEST = 32
"""The most entrants in a cross-table and, unless all is asked for, in a printed bracket."""
_TWO_BRACKETS = "A first defeat leads to the losers' bracket. Whoever loses there is out."


class StageWriter:
    def __init__(
        self, referee: Referee, bouts: Sequence[Bout], verbose: bool, prefix: str = ""
    ) -> None:
        """`prefix` keeps its links apart from those of other tournaments on the page."""
        self._prefix, self.bouts, self._outcomes = prefix, bouts, dict[Fixture, str]()
        self.referee, self.verbose, self.scored = referee, verbose, POINTS in referee.rules.counters
        self._numbers = {bout.fixture: number for number, bout in enumerate(bouts, 1)}

    def link(self, bout: Bout) -> str:
        return f"{self._prefix}bout-{self._numbers[bout.fixture]}"

    def outcome(self, bout: Bout) -> str:
        """A page has it on each of the bout's buttons, and under its account."""
        if not (known := self._outcomes.get(bout.fixture)):
            known = self._outcomes[bout.fixture] = str(outcome_of(bout, self.referee))
        return known

    def button(self, text: str, bout: Bout) -> d.Link:
        outcome, struck = self.outcome(bout), self.is_struck_out(bout)
        if struck:
            outcome = f"Struck out, so it counts for nobody. {outcome}"
        elif bout.fixture.decider and not bout.counts:
            outcome = f"A play-off, which adds nothing to the standings. {outcome}"
        return d.Link(text, outcome, self.link(bout), struck)

    def is_struck_out(self, bout: Bout) -> bool:
        return not (bout.counts or bout.fixture.decider or bout.fixture in self._in_open_series)

    @cached_property
    def _in_open_series(self) -> set[Fixture]:
        """These do not count yet, but will."""
        waiting = series_in([bout for bout in self.bouts if not bout.counts])
        return {bout.fixture for each in waiting if not each.is_over for bout in each.bouts}

    def blocks(self, stage: StageRecord) -> Iterator[d.Block]:
        if stage.bracket or stage.listed:
            yield d.OnPage(self._trees(stage), self._printed(stage))
        for at, (title, same) in enumerate(groupby(stage.groups, lambda group: group.title)):
            groups = list(same)
            part = stage._replace(
                standings=tuple(line for group in groups for line in group.standings),
                bouts=tuple(bout for group in groups for bout in group.bouts),
                last=stage.last and title == stage.groups[-1].title,
            )
            if at:
                yield d.Gap()
            yield d.Section(title, self._table(part))
        if FORMATS[stage.stage.format].queued and stage.bouts:
            yield from self._challenges(stage)
        if not (stage.bracket or stage.groups):
            yield from self._table(stage)
        notes = list(stage.notes)
        if stage.stage.best_of > 1 and not stage.bracket:
            notes.insert(0, series_count(stage.stage))
        if stage.groups and notes:
            yield d.Gap()
        yield from map(d.Paragraph, notes)

    def _table(self, stage: StageRecord) -> Iterator[d.Block]:
        if stage.standings:
            table = standings(stage, self.scored, self._endings(stage))
            yield table._replace(beside=self._beside(stage))

    def _challenges(self, stage: StageRecord) -> Iterator[d.Block]:
        challenges = [bout for bout in stage.bouts if not bout.fixture.decider]
        if len(challenges) > _LARGEST and not self.verbose:
            challenges = challenges[-_LARGEST:]
            yield _only_the_last("challenges are told")
        over = meetings_in(stage.bouts, stage.stage)
        meetings = {each.fixture.round: each for each in over if not each.fixture.decider}
        for bout in challenges:
            told = result_in_series(bout, self.referee)
            if not bout.fixture.series or ends_series(bout):
                whole = meetings[bout.fixture.round]
                if not whole.counts:
                    told += " A forfeit counts for nobody."
                if whole.holder and whole.holder != whole.winner:
                    told += f" {whole.holder} holds the field."
            yield d.Paragraph([d.Piece(f"{bout.fixture.round:>3}  ", "dim"), d.Piece(told)], hang=5)
        yield d.Gap()

    def _endings(self, stage: StageRecord) -> dict[str, str]:
        """Why each did not finish a heat or a solo bout, since the figures cannot show that."""
        reasons: dict[str, list[str]] = defaultdict(list)
        for bout in () if FORMATS[stage.stage.format].duels else stage.bouts:
            seats = self.referee.arena.seats(legs_of(bout)[0]) if bout.counts else []
            for side, members in groupby(seats, lambda seat: seat.side):
                endings = ["" if seat.won else seat.ending for seat in members]
                if all(endings):
                    reasons[bout.fixture.contestants[side]] += endings
        return {name: ", ".join(dict.fromkeys(endings)) for name, endings in reasons.items()}

    def _beside(self, stage: StageRecord) -> Iterator[d.Block]:
        format = FORMATS[stage.stage.format]
        if format.solo:
            return
        if not format.duels:
            yield from (self.button(bout.fixture.title, bout) for bout in stage.bouts)
        elif format.tabled and stage.bouts and len(stage.standings) <= _LARGEST:
            yield self._cross_table(stage)

    def _cross_table(self, stage: StageRecord) -> d.CrossTable:
        met: dict[tuple[str, ...], list[d.Meeting]] = defaultdict(list)
        for bout in meetings_in(stage.bouts, stage.stage):
            whole = bout.result.account if isinstance(bout.result.account, Series) else None
            remark = "" if bout.counts else "struck"
            if bout.fixture.decider:
                remark = "decider"
            for way in (1, -1):
                pair = bout.fixture.contestants[::way]
                result = "drew"
                if bout.winner:
                    result = "won" if bout.winner == pair[0] else "lost"
                points = "–".join(map(show, bout.result.points[::way]))
                text = points if self.scored else result[0].upper()
                if whole:
                    text = "–".join(str(whole.wins[name]) for name in pair)
                link = self.link(whole.bouts[-1] if whole else bout)
                met[pair].append(d.Meeting(text, result, remark, link))
        used = {each.remark for meetings in met.values() for each in meetings}
        caption = "Each row's result against each column."
        caption += " The figures are bouts won." if stage.stage.best_of > 1 else ""
        caption += " A dashed box is a play-off." if "decider" in used else ""
        caption += " One that is struck through counts for nobody." if "struck" in used else ""
        names = [line.name for line in stage.standings]
        return d.CrossTable(names, met, caption)

    def _trees(self, stage: StageRecord) -> Iterator[d.Block]:
        if stage.bracket:
            yield self._bracket(stage, stage.bracket)
        trees: dict[str, list[BracketRound]] = defaultdict(list)
        for each in stage.listed:
            earlier = trees[each.tree or each.title]
            earlier.append(each._replace(title=_in_its_tree(each, len(earlier) + 1)))
        for title, rounds in trees.items():
            yield d.Section(titled(title), [self._bracket(stage, rounds)])

    def _printed(self, stage: StageRecord) -> Iterator[d.Block]:
        """A knockout is drawn as a tree. Matches that make no single tree are listed in order."""
        if stage.bracket:
            rounds = self._small_rounds(stage.bracket)
            if len(rounds) < len(stage.bracket):
                yield _only_the_last("rounds are drawn")
            if rounds:
                yield self._bracket(stage, rounds)
            yield from self._listed(stage.listed)
        else:
            yield d.note(_TWO_BRACKETS)
            rounds = self._small_rounds(stage.listed)
            if len(rounds) < len(stage.listed):
                yield _only_the_last("rounds are told")
            yield from self._listed(rounds)
            yield d.Gap()

    def _small_rounds(self, rounds: Sequence[BracketRound]) -> Sequence[BracketRound]:
        """The rounds after the last one that is too large to print. When verbose, all of them."""
        large = [at for at, each in enumerate(rounds) if 2 * len(each.matches) > _LARGEST]
        return rounds[large[-1] + 1 :] if large and not self.verbose else rounds

    def _listed(self, rounds: Sequence[BracketRound]) -> Iterator[d.Block]:
        for each in rounds:
            contested = (m for m in each.matches if m.bouts or m.decided is Decided.TO_COME)
            lines = list(map(self._sentence, contested))
            if idle := [m.through for m in each.matches if not m.bouts and m.through is not None]:
                lines.append([d.Piece(f"Unopposed: {series(idle)}", "dim")])
            if lines:
                yield d.Section(each.full_title, [d.Paragraph(line, 1) for line in lines])

    def _bracket(self, stage: StageRecord, rounds: Sequence[BracketRound]) -> d.Bracket:
        seeds = {name: str(seed) for seed, name in enumerate(stage.field, 1)}
        drawn = [(each.title, [self._tie(m, seeds) for m in each.matches]) for each in rounds]
        prize = d.Piece("goes on" if stage.stage.advance else "wins", "good")
        return d.Bracket(drawn, d.Piece("champion", "result") if stage.last else prize)

    def _tie(self, match: Match, seeds: dict[str, str]) -> d.Tie:
        last = match.bouts[-1] if match.bouts else None
        scores, out = self._scores(match), _leavers(match)
        slots = [
            d.Slot(name, seeds[name], scores.get(name, ""), name == match.through, out.get(name))
            if name is not None
            else d.Slot(None, "", "", False, None)
            for name in match.sides
        ]
        link = self.link(last) if last else ""
        return d.Tie(slots, _caption(match), match.decided is Decided.BYE, self._told(match), link)

    def _scores(self, match: Match) -> dict[str, str]:
        """The bouts won in a series, or else the points of the last bout."""
        if begun := series_in(match.bouts):
            return {name: str(wins) for name, wins in begun[0].wins.items()}
        if not (match.bouts and self.scored):
            return {}
        fixture, result, _ = match.bouts[-1]
        return dict(zip(fixture.contestants, map(show, result.points), strict=True))

    def _told(self, match: Match) -> Iterator[str]:
        yield from (result_in_series(bout, self.referee) for bout in match.bouts)
        if match.decided is Decided.TO_COME:
            yield _to_come(match)
        elif match.through and not match.bouts:
            yield f"{match.through} has a {match.decided}."

    def _sentence(self, match: Match) -> list[d.Piece]:
        if match.decided is Decided.TO_COME:
            so_far = after_bout(match.bouts[-1]) if match.bouts else ""
            return [d.Piece(f"{_to_come(match)} {so_far}".rstrip())]
        last = match.bouts[-1]
        if last.fixture.series:
            return self._series_sentence(match)
        names, points = last.fixture.contestants, last.result.points
        first, second = (1, 0) if match.through == names[1] else (0, 1)
        line = [d.Piece(f"{series(names)} both leave")]
        if match.through is not None:
            verb = "beats" if last.winner == match.through else "goes through against"
            line = [d.Piece(match.through, "good"), d.Piece(f" {verb} {names[second]}")]
        if self.scored:
            line.append(d.Piece(f", {show(points[first])} to {show(points[second])}"))
        behind = last.winner and self.scored and points[first] <= points[second]
        left = [f"{n}: {why}" for n, why in zip(names, last.result.out, strict=True) if why]
        remark = "; ".join(filter(None, [*left, _caption(match)]))
        remark = remark or ("not on points" if behind else "")
        return [*line, d.Piece(f" ({remark})" if remark else "", "name")]

    def _series_sentence(self, match: Match) -> list[d.Piece]:
        (whole,) = series_in(match.bouts)
        wins, left = whole.wins, _leavers(match)
        first, second = sorted(wins, key=lambda name: name != match.through)
        line = [d.Piece(f"{first} and {second} both leave")]
        if match.through is not None:
            verb = "beats" if wins[first] > wins[second] else "goes through against"
            line = [d.Piece(first, "good"), d.Piece(f" {verb} {second}")]
        remark = "; ".join([*(f"{name}: {why}" for name, why in left.items()), _caption(match)])
        return [*line, d.Piece(f", {wins[first]}–{wins[second]}"), d.Piece(f" ({remark})", "name")]


def result_in_series(bout: Bout, referee: Referee) -> str:
    """A bout's result and, if it is part of a series, how that now stands."""
    return f"{result_of(bout, referee)} {after_bout(bout)}".rstrip()


def round_of(fixture: Fixture) -> str:
    """`Lists: Round 2`. A stage that has its round's name is not named twice."""
    if _bare(fixture.stage) in ("", _bare(fixture.title)):
        return fixture.title
    return f"{titled(fixture.stage)}: {fixture.title}"


def _bare(name: str) -> str:
    """The same for `the_finals` as for `Final`."""
    return fold(titled(name).removeprefix("The ").replace("-", " ")).removesuffix("s")


def occasion_of(fixture: Fixture) -> str:
    """`Finals: Semi-final, bout 2 of 3`."""
    return with_part(round_of(fixture), which_bout(fixture))


def _only_the_last(what: str) -> d.Block:
    text = f"Only the last {what}"
    return d.InText([d.note(f"{text}; -v shows them all.")], [d.note(f"{text}.")])


def _in_its_tree(played: BracketRound, number: int) -> str:
    """A round's title, numbered within its own bracket, since a bracket skips some stage rounds."""
    if not played.tree:
        return ""
    own = f"{ordinal(number)} round"
    return own if played.title == f"Round {number}" else f"{own} ({played.title.lower()} overall)"


def _leavers(match: Match) -> dict[str, str]:
    seats = (zip(b.fixture.contestants, b.result.out, strict=True) for b in match.bouts[-1:])
    return {name: why for each in seats for name, why in each if why}


def _to_come(match: Match) -> str:
    state = "under way" if series_in(match.bouts) else "to come"
    return f"{meeting([name for name in match.sides if name])} is {state}."


def _caption(match: Match) -> str:
    if not match.bouts:
        return "" if match.through is None else match.decided
    if match.bouts[-1].fixture.series:
        score = score_after(match.bouts[-1])
        drawn = score.fought - sum(score.wins)
        text = with_part(f"best of {score.best_of}", counted(drawn, "draw") if drawn else "")
        return with_part(text, "by lots" if match.decided is Decided.LOTS else "")
    draws = len(match.bouts) - 1 if match.decided is Decided.BOUT else len(match.bouts)
    after = f"after {counted(draws, 'draw')}" if draws else ""
    return f"by lots {after}" if match.decided is Decided.LOTS else after
