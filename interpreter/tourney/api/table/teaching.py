"""What a screen asks for apart from its parts: what an answer would mean, and afterwards why.

Both come from the game as the players know it, whoever asks. So the GM, answering for somebody,
sees what they would.
"""

from collections.abc import Iterator

from tourney.engine.columns.batch import KEY
from tourney.output.data.bouts import Data
from tourney.output.teaching.glances import glances_data
from tourney.output.teaching.preview_lines import choice_data, preview_data
from tourney.output.teaching.reasons import hindsight_data
from tourney.play.replay.bout_replay import name_of
from tourney.play.table.screen_view import ScreenViews
from tourney.play.teaching.hindsight import hindsight
from tourney.play.teaching.previews import few_options, other_previews, preview, preview_of_each
from tourney.play.visibility import viewers
from tourney.play.visibility.viewers import Viewer, Who


def what_follows(shown: ScreenViews, ticket: str, choice: str, viewer: Who) -> Data:
    """For the question with that ticket. There are no lines if it is no longer asked.

    For a choice with no answer yet, it has what sets the options apart.
    """
    there = shown.redeem(ticket, viewer)
    known = there.known_to(Viewer.AUDIENCE) if there else None
    if not (there and known and known.paused and there.truth.paused):
        return {"lines": []}
    is_the_same = known.paused.wanted.blank == there.truth.paused.wanted.blank
    if not (is_the_same and viewers.may_answer(known.paused, viewer)):
        return {"lines": []}
    machine = known.machine.start_of(known.paused.bout)[0]
    if not choice and (options := preview_of_each(machine, known.paused)):
        return {"lines": [], **glances_data(options, machine.rules)}
    if not (found := preview(machine, known.paused, choice)):
        return {"lines": []}
    if few_options(known.paused):
        others = other_previews(machine, known.paused, choice)
        return {"lines": choice_data(found, others, machine.rules)}
    return {"lines": preview_data(found, machine.rules)}


def why(shown: ScreenViews, card: str, viewer: Who) -> Data:
    """For each of a player's contestants in that bout. The GM has those of every player."""
    return {"why": list(_hindsights(shown, card, viewer))}


def _hindsights(shown: ScreenViews, card: str, viewer: Who) -> Iterator[Data]:
    floor = shown.floor(Viewer.AUDIENCE)
    for staged in (each for each in (*floor.over, *floor.open) if each.id == card):
        bout = staged.snapshot
        machine = staged.position.machine.start_of(name_of(bout.trail[0][1].columns[KEY].item()))[0]
        names = [entrant.name for entrant in bout.seated]
        asking = bout.pauses[0].wanted.step if bout.pauses else None
        for seat, entrant in enumerate(bout.seated):
            is_theirs = entrant.player and (viewers.sees_all(viewer) or entrant.player == viewer)
            if is_theirs and (past := hindsight(machine, bout.trail, names, seat, asking)):
                yield hindsight_data(past, machine.rules)
