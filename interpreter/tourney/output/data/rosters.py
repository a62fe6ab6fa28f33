"""The roster for the next tournament of a campaign."""

from tourney.engine.referee.festivals import FestivalRecord
from tourney.model.entrants import UNKNOWN, given
from tourney.model.values import typed
from tourney.output.data.sheets import Rows


def next_roster(record: FestivalRecord) -> Rows:
    """Everyone, with what they carry now. Whatever took a default is left blank."""
    carried = record.carried
    if record.lone:
        # The values are the same, but this lists the counters in the order of the rule file.
        carried = {**carried, **record.latest.referee.arena.lasting()}
    rows = [
        {"name": e.name, "player": e.player, "team": e.team}
        | {"tactic": "" if "tactic" in e.defaults else e.tactic}
        | dict.fromkeys(e.attributes, "")
        | dict.fromkeys(e.unknown, UNKNOWN)
        | {name: typed(value) for name, value in {**given(e), **carried[e.name]}.items()}
        for e in record.roster
    ]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
