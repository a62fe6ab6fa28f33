"""How much of a tournament the players will be in, and how often they will be asked."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tourney.analysis.odds.tournaments import conducted, seed_of, side_by_side
from tourney.engine.executor.batch import ZERO, Batch, by_row
from tourney.engine.executor.dice import Handful, Throw
from tourney.engine.executor.instruction import Driver
from tourney.engine.executor.machine import Machine, Watcher
from tourney.engine.executor.numbers import Column
from tourney.engine.executor.program import Program
from tourney.engine.executor.questions import Question
from tourney.engine.executor.sampling import Sampler
from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import competitors, eligible
from tourney.engine.tournament.conduct import conduct, count_bouts
from tourney.engine.tournament.records import Fixture, Result
from tourney.model.entrants import Entrant
from tourney.model.expressions import IS_PLAYER, Const
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group
from tourney.play.replay.live_field import LiveField
from tourney.problems import TourneyError

_BOUTS = 800
_ROLLS, _CHOICES = "@rolls asked", "@choices asked"


class Length(NamedTuple):
    """Averages, over tournaments with other dice."""

    rolls: float
    choices: float
    longest: float
    """The prompts that one bout in ten goes past."""
    bouts: float

    @property
    def prompts(self) -> float:
        return self.rolls + self.choices


def length(rules: Ruleset, entrants: Sequence[Entrant]) -> Length:
    """Raises a TourneyError if the rules fail along the way."""
    best, usual = rules.best and rules.best.name, str(rules.columns.tactic.default)
    # Solving every pairing would take far longer than the estimate is worth.
    plain = [
        replace(e, tactic=usual if e.tactic == best else e.tactic, orders=()) for e in entrants
    ]
    field, counts = eligible(rules, plain)[0], list[Column]()
    names = competitors(rules, field)
    runs = min(max(_BOUTS // max(count_bouts(rules.stages, len(names)), 1), 2), 60)
    seeds = [seed_of(0, run) for run in range(runs)]
    referee = Referee(rules, field, *seeds, machine_for=lambda own: _Counting(own, field, counts))
    list(side_by_side(referee, conducted(rules, names, seeds)))
    rolls, choices = each = np.concatenate(counts, axis=1)
    bouts, ordered = each.sum(axis=0), sum(len(e.orders) for e in entrants if e.player)
    longest = float(np.quantile(bouts[bouts > 0], 0.9)) if bouts.any() else 0
    return Length(
        rolls.sum() / runs, max(choices.sum() / runs - ordered, 0), longest, len(bouts) / runs
    )


def shorter(
    rules: Ruleset, entrants: Sequence[Entrant], varied: Callable[[dict[str, str]], Ruleset]
) -> Iterator[tuple[str, int, Length]]:
    """Tries each option that says when a bout is over at half its value, or at 3 if that is 0."""
    tests = [e for r in rules.every_rule() if isinstance(r, Group) for e in (r.times, r.until) if e]
    tests += [s.when for s in rules.every_step() if s.when and s.ending and s.ending.kind != "out"]
    parts = (part for test in tests for part in test.walk() if isinstance(part, Const))
    for name in list(dict.fromkeys(part.option for part in parts if part.option))[:4]:
        if type(value := rules.settings[name]) is int and value != 1:
            with suppress(TourneyError):
                lower = value // 2 or 3
                yield name, lower, length(varied({name: str(lower)}), entrants)


class _Counting(Machine):
    def __init__(self, rules: Ruleset, entrants: Sequence[Entrant], counts: list[Column]) -> None:
        super().__init__(rules, entrants)
        self.counts = counts

    def run(
        self, program: Program, batch: Batch, driver: Driver, watch: Watcher | None = None
    ) -> Batch:
        batch.columns |= {_ROLLS: ZERO, _CHOICES: ZERO}
        end = super().run(program, batch, _Counter())
        self.counts.append(np.stack([end.full(end.columns[n]).sum(0) for n in (_ROLLS, _CHOICES)]))
        return end


class _Counter(Sampler):
    def throw(self, batch: Batch, throw: Throw) -> tuple[Batch, Handful]:
        batch.columns[_ROLLS] = batch.columns[_ROLLS] + (throw.mask & batch.columns[IS_PLAYER])
        return super().throw(batch, throw)

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        players, real = batch.columns[IS_PLAYER], question.spread(question.legal.sum(axis=0) > 1)
        asked = real & (by_row(players) if question.decision.by_gm else players)
        batch.columns[_CHOICES] = batch.columns[_CHOICES] + asked
        return super().decide(batch, question)


def players_bouts(game: LiveField) -> tuple[int, int]:
    """How many bouts involve a player if the players lose them all, and if they win them all."""

    def count(players_win: bool) -> int:
        order = sorted(game.starters, key=lambda name: (name in game.players) != players_win)
        rank, found = {name: at for at, name in enumerate(order)}, 0
        rounds = conduct(game.rules.stages, game.starters, game.seed)
        with suppress(StopIteration, TourneyError):
            fixtures = next(rounds)
            while True:
                planned = (fixture for fixture in fixtures if not fixture.decider)
                found += sum(not game.players.isdisjoint(f.contestants) for f in planned)
                fixtures = rounds.send([_by_rank(fixture, rank, game) for fixture in fixtures])
        return found

    few, many = sorted((count(False), count(True)))
    return few, many


def _by_rank(fixture: Fixture, rank: dict[str, int], game: LiveField) -> Result:
    ranks = [rank[name] for name in fixture.contestants]
    places = tuple(sorted(ranks).index(own) + 1 for own in ranks)
    # One who plays alone is first whatever they do, so their score must tell them apart.
    points = tuple(int(place == 1) for place in places) if ranks[1:] else (-ranks[0],)
    measures = (m.of for stage in game.rules.stages for m in (stage.rank_by, *stage.tie_breaks))
    tallies = dict.fromkeys(measures, points)
    return Result(places, places.index(1), points, tallies, (None,) * len(ranks))
