"""A checked festival, and all that can be done with one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tourney import limits
from tourney.analysis.check.festivals import check_festival
from tourney.api import entrants as given
from tourney.api.results import File, Odds, Result, Tournament
from tourney.api.rules import Contestant, Rules, Setting, checked_runs, checked_seed
from tourney.engine.referee.festivals import filled, hold_festival, starts_out_of_bounds
from tourney.loader.reading import not_one_contest, original
from tourney.loader.source.files import Fence, Source
from tourney.model.entrants import Columns, Entrant
from tourney.model.ruleset import Ruleset
from tourney.output.data import bouts
from tourney.output.data import festivals as data
from tourney.output.tournament.festivals import festival_document
from tourney.output.tournament.recipes import field_words, with_recipe
from tourney.problems import Place
from tourney.progress import Listener, reporting
from tourney.roster.files import Files, file_names, read_roster


class Festival(Rules):
    """What `load` makes of a file with `contests`. Whatever needs one bout raises an error."""

    def __init__(
        self,
        source: Source,
        options: Mapping[str, str],
        barred: Sequence[str],
        fence: Fence | None = None,
    ) -> None:
        self._source, self._options, self._barred = source, options, barred
        self._checked = check_festival(source, options, barred, fence)
        self._festival = self._checked.festival
        self.name, self.warnings = self._festival.name, self._festival.warnings

    @property
    def _ruleset(self) -> Ruleset:  # type: ignore[override]
        raise not_one_contest(self._source)

    def roster(self, path: Files, *more: File) -> list[Entrant]:
        read = read_roster(files := file_names([*file_names(path), *more]), self._columns)
        given.warn(read.warnings)
        given.warn(starts_out_of_bounds(self._festival, read.entrants, Place(", ".join(files))))
        return given.listed_in(files, read.entrants)

    def entrant(self, name: str, /, **columns: Setting) -> Entrant:
        return given.made(self._festival, name, columns)

    def run(
        self,
        entrants: Iterable[Contestant] | None = None,
        *,
        fill: int | None = None,
        seed: int | None = None,
        progress: Listener | None = None,
    ) -> Tournament:
        festival, seed, named = self._festival, checked_seed(seed), given.as_list(entrants)
        with reporting(progress, "Fighting the bouts"):
            record = hold_festival(festival, listed := self._field(named, fill, seed), seed)
        who = field_words(named or (), len(listed), fill)
        result = Tournament(
            lambda verbose: with_recipe(festival_document(record, verbose), festival, seed, who),
            lambda: data.festival_data(record),
            lambda: data.ranking_rows(record),
        )
        result.seed, result.champion, result._held = seed, record.champion, (record, record.roster)
        return result

    def simulate(
        self,
        *contestants: Contestant,
        entrants: Iterable[Contestant] | None = None,
        fill: int | None = None,
        runs: int | None = None,
        seed: int | None = None,
        progress: Listener | None = None,
    ) -> Odds:
        from tourney.api import odds

        if contestants:
            raise not_one_contest(self._source)
        seed, runs = checked_seed(seed), checked_runs(runs, limits.SIMULATED_TOURNAMENTS)
        with reporting(progress, "Simulating"):
            field = given.by_tactics(self._field(entrants, fill, seed))
            return odds.many_festivals(self._festival, field, runs, seed)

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

    @property
    def _columns(self) -> Columns:
        return self._festival.columns

    def _setup(self, entrants: Sequence[Entrant], seed: int) -> dict[str, Any]:
        from tourney.play.save.setup import festival_setup_data

        return festival_setup_data(self._checked, entrants, seed)

    def _field(
        self, entrants: Iterable[Contestant] | None, fill: int | None, seed: int
    ) -> list[Entrant]:
        listed = None if entrants is None else given.checked(self._festival, entrants, afresh=True)
        return filled(self._festival, listed, fill, seed)
