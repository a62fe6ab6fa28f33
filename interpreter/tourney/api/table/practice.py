"""A practice bout: a single bout at a table of its own, of which nothing is kept.

    bout = begin(table, "Maya")                         # reads the real game, this once
    reply = turn(table, bout, Action(), "Maya")()       # any process can call this
    reply = turn(table, reply["bout"], Action(ticket, line="3 5 6"), "Maya")()

`bout` is text, with the seats, a seed of its own and the entries so far. The player's page holds
it, so the real game may move on meanwhile. It has nothing that the player does not know.
"""

import json
import secrets
from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from tourney import limits
from tourney.api.game import Game, reason_for
from tourney.api.table.actions import Action
from tourney.api.table.table import Data, Table
from tourney.output.words import safe
from tourney.play.replay.roster_rows import row_of
from tourney.play.save.journal import Journal
from tourney.play.save.migrations import entry_from
from tourney.play.save.setup import rules_alone
from tourney.play.table.sparring import sparring_seats
from tourney.play.visibility.viewers import Viewer, Who, asked_player
from tourney.problems import Refused, TourneyError

_AROUND_THE_BOUT = ("viewer", "stage", "festival", "story", "results", "own", "why idle")
"""The parts of a screen that stay those of the real game."""


def begin(table: Table, by: Who, entrant: str = "", seed: int | None = None) -> str:
    """As `entrant`, or else their first. Raises Refused if they have none in this contest."""
    view = table.room.as_told(by)
    names = [name for name in view.own if entrant in ("", safe(name))]
    if not names:
        raise Refused("You have no entrant in this contest to practise with.")
    seed = secrets.randbelow(limits.SEED + 1) if seed is None else seed
    setup = {
        "seed": seed,
        "roster": list(map(row_of, sparring_seats(view, names[0], Random(seed)))),
        "stage": view.record.outcome.stages[-1].stage.name,
        # With this, none of its cards or tickets is that of another bout between the same sides.
        "bout_name": f"practice {seed}",
    }
    contest = view.contest.name if view.contest else ""
    return json.dumps({"contest": contest, "setup": setup, "entries": []})


def turn(
    table: Table, bout: str, action: Action, by: Who, hints: bool = False
) -> Callable[[], Data]:
    """`bout` must be as it was given out. This reads only the game's rules, so it needs no lock.

    The reply is as `Table.act` gives it. Unless it is a report, it also has the `bout` and its
    `screen` as they are afterwards.
    """
    held = json.loads(bout)
    rules = rules_alone(table.game._journal.setup, held["contest"])
    setup = json.dumps(rules | held["setup"] | {"single_bout": True})
    return partial(_take_turn, setup, held, action, by, hints)


@lru_cache(16)
def _table_for(setup: str) -> Table:
    return Table(Game(Journal("practice", json.loads(setup))))


def _take_turn(setup: str, held: Data, action: Action, by: Who, hints: bool) -> Data:
    try:
        table = _table_for(setup)
        table._follow(list(map(entry_from, held["entries"])))
        reply = {} if action == Action() else table.act(action, by, hints)
        reply = reply() if callable(reply) else reply
        if action.report:
            return reply
        _stand_in_for_the_gm(table)
        screen = table.screen(by, hints)
    except (Refused, TourneyError) as fault:
        return {"refusal": safe(f"This practice cannot go on. {reason_for(fault)}")}
    entries = [entry.data() for entry in table.game._journal.entries]
    return reply | {
        "bout": json.dumps(held | {"entries": entries}),
        "screen": {name: part for name, part in screen.items() if name not in _AROUND_THE_BOUT},
    }


def _stand_in_for_the_gm(table: Table) -> None:
    """Leaves each of their decisions to the rules."""
    game = table.game
    while (paused := game._position.paused) and not asked_player(paused):
        game.enter("", Viewer.GM)
        table._redraw()
