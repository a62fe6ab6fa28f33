"""A game, or a part of one, as a result for one viewer."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tourney.api.results import Result
from tourney.output.data.bouts import standings_rows
from tourney.output.data.festivals import ranking_rows
from tourney.output.data.games import report_data
from tourney.output.data.sheets import Rows
from tourney.output.document import Document
from tourney.output.festivals import festival_document
from tourney.output.game_reports import excerpt_document, saved_blocks
from tourney.output.recipes import with_recipe
from tourney.output.tournament import tournament_document
from tourney.play import views
from tourney.play.excerpts import Excerpt, whole
from tourney.play.position import Position
from tourney.problems import unwritable


def report(
    now: Position, viewer: views.Who, parts: Sequence[Excerpt] | None = None, seeded: bool = False
) -> Result:
    """With no `parts`, it is the whole game. If it is `seeded`, its JSON has the seed."""
    told = [whole(p, viewer) for p in (*now.earlier, now)] if parts is None else parts

    def document(verbose: bool) -> Document:
        if parts is not None:
            return excerpt_document(parts, now, viewer)
        more = {p.position.contest: saved_blocks(p, viewer) for p in told}
        if festival := views.festival(now, viewer):
            seed = festival.seed if festival.finished else None
            page = festival_document(festival, verbose, more)
            return with_recipe(page, festival.festival, seed)
        record = views.record(now, viewer)
        seed = record.referee.seed if record.outcome.finished else None
        page = tournament_document(record, verbose, more[None])
        return with_recipe(page, now.game.rules, seed)

    return Result(
        document,
        lambda: report_data(told, now, viewer, seeded),
        lambda: standings(now),
    )


def standings(now: Position) -> Rows:
    return ranking_rows(now.festival) if now.festival else standings_rows(now.record)


class Bookmarks:
    """How many of a save's entries each viewer has been shown. It is kept beside the save."""

    def __init__(self, save: str) -> None:
        self.path, self._marks = Path(f"{save}.shown"), dict[str, object]()
        with suppress(OSError, ValueError, TypeError):
            self._marks = dict(json.loads(self.path.read_bytes()))

    def get(self, viewer: views.Who) -> int | None:
        return mark if isinstance(mark := self._marks.get(str(viewer)), int) else None

    def set(self, viewer: views.Who, mark: int) -> None:
        try:
            self.path.write_text(json.dumps(self._marks | {str(viewer): mark}), encoding="utf-8")
        except OSError as fault:
            raise unwritable(str(self.path), fault) from None
