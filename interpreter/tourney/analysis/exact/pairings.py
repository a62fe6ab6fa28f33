"""The pairings in a field, for a table of their odds."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from tourney.engine.dataflow.liveness import declared, values_read
from tourney.engine.instructions.effects import Effect
from tourney.model.actions import RANDOM
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.problems import Place, error

MOST_ENTRANTS = 64


class Pairing(NamedTuple):
    names: tuple[str, str]
    win: tuple[float, ...]
    draw: float
    runs: int | None
    """None if they are exact."""


def pairs_in(rules: Ruleset, field: Sequence[Entrant]) -> list[tuple[Entrant, Entrant]]:
    """Whoever is listed earlier takes the first seat."""
    if rules.challenge:
        message = f"{rules.name} is a challenge for one party, so it has no table of pairings"
        raise error("wrong-seats", message, Place("--roster"), "ask for the party's odds")
    if rules.per_side > 1 or 2 not in rules.seats:
        message = f"a bout of {rules.name} is not between two, so it has no table of pairings"
        hint = "name the contestants, or rank the roster with 'tourney simulate'"
        raise error("wrong-seats", message, Place("--roster"), hint)
    if not 2 <= len(field) <= MOST_ENTRANTS:
        allowed = f"from 2 to a limit of {MOST_ENTRANTS}"
        message = f"a table of pairings takes {allowed} entrants, not {len(field):,}"
        raise error("too-few" if len(field) < 2 else "limit", message, Place("--roster"))
    return list(combinations(field, 2))


def names_read(rules: Ruleset) -> set[str]:
    """The names that can affect a bout's result. Those that only narration reads are left out."""
    effects = [effect for _, effect in declared(rules, [*rules.tactics, RANDOM]) if effect.changes]
    effects += [Effect([c.start, c.least, c.most]) for c in rules.counters.values()]
    return {read.name for effect in effects for read in values_read(effect)}
