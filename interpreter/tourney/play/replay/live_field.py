"""Who has entered a live contest, on time or late, and the machines that fight their bouts."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from tourney.engine.referee.contest import Admission, competitors, eligible, lined_up
from tourney.engine.referee.teams import side_name
from tourney.engine.tournament.formats.single_bout import is_single_bout
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.play.replay.live_machine import LiveMachine


class LiveField:
    def __init__(self, rules: Ruleset, entrants: Sequence[Entrant], seed: int) -> None:
        self.rules, self.roster, self.seed = rules, list(entrants), seed
        self.field, self.refused = _admitted(rules, entrants)
        self.starters = competitors(rules, self.field)
        """The sides that were there from the start."""
        self._seat(set())

    def amended(self, late: Sequence[Entrant], solving: set[str]) -> Self:
        """This field with late entrants added, and the names of those who will play `best`."""
        more = copy(self)
        more.roster, more.field = [*self.roster, *late], [*self.field, *late]
        more._seat(solving)
        return more

    def _seat(self, solving: set[str]) -> None:
        self.names = competitors(self.rules, self.field)
        self.sides = {e.name: side_name(self.rules, e) for e in self.field}
        self.players = {self.sides[e.name] for e in self.field if e.player}
        """The sides that entered with a player."""
        versions = (self.rules, *self.rules.by_stage.values())
        self.machines = {each: LiveMachine(each, self.field, solving) for each in versions}


def _admitted(rules: Ruleset, entrants: Sequence[Entrant]) -> Admission:
    if is_single_bout(rules):
        return Admission(lined_up(rules, entrants)[1], [])
    return eligible(rules, entrants)
