"""A game, or a part of one, as a result for one viewer."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tourney.api.results import Result
from tourney.disk.protection import write_beside_save
from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.referee.festivals import FestivalRecord
from tourney.json_input import parse_json
from tourney.model.entrants import Entrant, with_defaults
from tourney.output.data.bouts import standings_rows
from tourney.output.data.festivals import ranking_rows
from tourney.output.data.games import report_data
from tourney.output.data.sheets import Rows
from tourney.output.document import Document
from tourney.output.live.game_reports import excerpt_document, saved_blocks
from tourney.output.tournament.festivals import festival_document
from tourney.output.tournament.recipes import with_recipe
from tourney.output.tournament.tournament import tournament_document
from tourney.play.excerpts import Excerpt, whole
from tourney.play.replay.position import Position
from tourney.play.visibility.view import View
from tourney.play.visibility.viewers import Who


def report(view: View, parts: Sequence[Excerpt] | None = None) -> Result:
    """With no `parts`, it is the whole game."""
    told = list(map(whole, view.reached)) if parts is None else parts

    def document(verbose: bool) -> Document:
        if parts is not None:
            return excerpt_document(parts, view)
        more = {part.view.contest: saved_blocks(part) for part in told}
        seed = view.seed if view.finished else None
        if festival := view.festival:
            return with_recipe(festival_document(festival, verbose, more), festival.festival, seed)
        return with_recipe(tournament_document(view.record, verbose, more[None]), view.rules, seed)

    return Result(document, lambda: report_data(told, view), lambda: standings(view))


def standings(view: View) -> Rows:
    return ranking_rows(view.festival) if view.festival else standings_rows(view.record)


def next_entrants(over: Position) -> tuple[TournamentRecord | FestivalRecord, list[Entrant]]:
    """A finished game's record, and its roster with each change that a ruling has made."""
    roster = over.with_columns_set(over.roster())
    if over.festival:
        return replace(over.festival, roster=roster), roster
    # A save of one contest has every column filled in, so the defaults are found again.
    usual = with_defaults("", over.game.rules.columns).defaults
    return over.record, [
        replace(e, defaults={n: v for n, v in usual.items() if n != "tactic" or v == e.tactic})
        for e in roster
    ]


class Bookmarks:
    """How many of a save's entries each viewer has been shown. It is kept beside the save."""

    def __init__(self, save: str) -> None:
        self.path, self._marks = Path(f"{save}.shown"), dict[str, object]()
        with suppress(OSError, ValueError, TypeError):
            self._marks = dict(parse_json(self.path.read_bytes()))

    def get(self, viewer: Who) -> int | None:
        return mark if isinstance(mark := self._marks.get(str(viewer)), int) else None

    def set(self, viewer: Who, mark: int) -> None:
        write_beside_save(self.path, json.dumps(self._marks | {str(viewer): mark}).encode())
