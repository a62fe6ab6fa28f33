"""Every tournament format, by its name."""

from tourney.engine.tournament.formats import (
    double_elimination,
    heats,
    knockout,
    pools,
    round_robin,
    single_bout,
    solo,
    swiss,
    winner_stays_on,
)
from tourney.engine.tournament.runner import Format

_MODULES = (round_robin, pools, swiss, knockout, double_elimination, winner_stays_on, heats, solo)
NAMED = tuple(module.FORMAT.name for module in _MODULES)
"""Those that a rule file can give a stage."""
FORMATS: dict[str, Format] = {each.FORMAT.name: each.FORMAT for each in (*_MODULES, single_bout)}
