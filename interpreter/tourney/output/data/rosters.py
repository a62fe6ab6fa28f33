"""The roster for the next tournament of a campaign."""

from collections.abc import Sequence

from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.referee.festivals import FestivalRecord
from tourney.model.entrants import UNKNOWN, Entrant, given
from tourney.model.values import typed
from tourney.output.data.sheets import Rows


def next_roster(record: TournamentRecord | FestivalRecord, roster: Sequence[Entrant]) -> Rows:
    """Everyone, with what they carry now. Whatever took a default is left blank."""
    if isinstance(record, FestivalRecord):
        roster, carried = record.roster, record.carried
    else:
        carried = {e.name: e.counters for e in roster} | record.referee.arena.lasting()
    rows = [
        {"name": e.name, "player": e.player, "team": e.team}
        | {"tactic": "" if "tactic" in e.defaults else e.tactic}
        | dict.fromkeys(e.attributes, "")
        | dict.fromkeys(e.unknown, UNKNOWN)
        | {name: typed(value) for name, value in {**given(e), **carried[e.name]}.items()}
        for e in roster
    ]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
