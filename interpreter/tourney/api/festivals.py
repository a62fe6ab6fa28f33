"""What a festival does in its own way: its check, its field, its handout and its save."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tourney.analysis.check.festivals import check_festival
from tourney.api import entrants as given
from tourney.api.results import Result
from tourney.api.rules import Contestant, Rules
from tourney.engine.referee.festivals import filled
from tourney.loader.reading import original
from tourney.loader.source.files import Sandbox, Source
from tourney.model.entrants import Entrant
from tourney.output.data import bouts
from tourney.output.data import festivals as data


class Festival(Rules):
    """What `load` makes of a file with `contests`. Whatever needs one bout raises an error."""

    def __init__(
        self,
        source: Source,
        options: Mapping[str, str],
        barred: Sequence[str],
        fence: Sandbox | None = None,
    ) -> None:
        self._checked = check_festival(source, options, barred, fence)
        self._festival = self._checked.festival
        super().__init__(source, options, barred, self._festival)

    def explain(self) -> Result:
        from tourney.output.handout.festivals import festival_handout, programme
        from tourney.output.handout.layout import handout_data
        from tourney.output.handout.sections import handout

        festival, sheets, parts = self._festival, [], []
        for contest in festival.contests:
            source, options, _ = self._checked.contests[contest.name]
            sheet = handout(contest.rules, original(source) if options or source.parent else None)
            sheets.append(sheet)
            parts.append(
                {"contest": contest.name} | bouts.setting(contest.rules) | handout_data(sheet)
            )
        whole = data.setting(festival) | {"barred": list(self._barred), "contests": parts}
        return Result(
            lambda _: festival_handout(festival, sheets),
            lambda: whole | handout_data(programme(festival)),
        )

    def _setup(self, entrants: Sequence[Entrant], seed: int) -> dict[str, Any]:
        from tourney.play.save.setup import festival_setup_data

        return festival_setup_data(self._checked, entrants, seed)

    def _field(
        self, entrants: Iterable[Contestant] | None, fill: int | None, seed: int
    ) -> list[Entrant]:
        listed = None if entrants is None else given.checked(self._festival, entrants, afresh=True)
        return filled(self._festival, listed, fill, seed)
