"""Tabletop contests as rule files. Only what is exported here is promised to stay."""

from tourney.api import Bout, Rules, Tournament, load
from tourney.model.entrants import Entrant
from tourney.problems import Place, Problem, TourneyError

__all__ = ["Bout", "Entrant", "Place", "Problem", "Rules", "Tournament", "TourneyError", "load"]
