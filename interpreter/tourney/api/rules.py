"""A checked rule file, and all that can be done with one.

What only some commands need is imported when it is used, so that the others start quickly.
"""

import operator
import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from tourney import limits
from tourney.analysis.solve.best import with_best
from tourney.api import entrants as given
from tourney.api.results import Bout, File, Odds, Result, Tournament
from tourney.api.single_bouts import at_the_table, own_player, with_players
from tourney.engine.faults_in_play import giving_the_seed
from tourney.engine.referee import contest, festivals, field
from tourney.engine.referee.bouts import success_of
from tourney.loader.reading import not_one_contest, original, read
from tourney.loader.source.files import Source, read_source
from tourney.model.entrants import Columns, Entrant
from tourney.model.festivals import Festival
from tourney.model.ruleset import Ruleset
from tourney.output.data import bouts as data
from tourney.output.tournament.recipes import field_words
from tourney.output.tournament.tournament import bout_document
from tourney.problems import Place, Problem, WrongCall, error
from tourney.progress import Listener, reporting
from tourney.roster.files import Files, file_names

if TYPE_CHECKING:
    from tourney.api.game import Game

__all__ = ["Entrant", "Rules"]

Setting = str | int | float | Fraction | bool | Sequence[str]
"""A value as it might be typed, or the Python value that it stands for."""
Contestant = Entrant | str
"""A plain name stands for an entrant with every default."""


class Rules:
    """A checked rule file. `load` makes one."""

    def __init__(
        self,
        source: Source,
        options: Mapping[str, str],
        barred: Sequence[str] = (),
        model: Ruleset | Festival | None = None,
    ) -> None:
        """`model` is what the file says, if it has been read and checked already."""
        if model is None and source.trusted and not options:
            model = read(source)
        elif model is None:
            from tourney.analysis.check.rule_file import check

            checked = check(source, options)
            source, model = checked.source, checked.rules
        self._source, self._options, self._barred = source, options, barred
        # Each of a festival's contests is given the tactic `best` as it is checked.
        self._model = with_best(model, barred) if isinstance(model, Ruleset) else model
        self.name: str = self._model.name
        self.challenge: bool = isinstance(self._model, Ruleset) and self._model.challenge
        """Whether all who take part are one party, which succeeds or fails."""
        self.warnings: tuple[Problem, ...] = self._model.warnings

    def roster(self, path: Files, *more: File) -> list[Entrant]:
        """The entrants in one or more files. Anything ignored is mentioned in a warning."""
        return given.from_file(self._model, [*file_names(path), *more])

    def entrant(self, name: str, /, **columns: Setting) -> Entrant:
        """One entrant, with the default for each roster column that is not given."""
        return given.made(self._model, name, columns)

    def pick(
        self, *texts: str, roster: Files | None = None, playing: bool = False
    ) -> list[Entrant]:
        """Contestants as a command line names them: `Alys`, `Alys:str=13`, or a team.

        With `playing`, each is their own player, unless the roster or their text says who plays.
        """
        files = file_names(roster)
        listed = given.from_file(self._ruleset, files, texts)
        found = given.picked(self._ruleset, texts, listed)
        found = at_the_table(texts, found, listed, self._columns) if playing else found
        given.admitted(self._ruleset, found, Place(", ".join(files) or "command line"))
        return found

    def run(
        self,
        entrants: Iterable[Contestant] | None = None,
        *,
        fill: int | None = None,
        seed: int | None = None,
        progress: Listener | None = None,
    ) -> Tournament:
        """A whole tournament. With no `entrants` and no `fill`, twelve are generated.

        A challenge is held once, with the entrants as its party, or else a generated one.
        """
        from tourney.output.data.records import record_data, record_rows
        from tourney.output.tournament.records import record_document

        typed, seed, named = seed, checked_seed(seed), given.as_list(entrants)
        with reporting(progress, "Fighting the bouts"), giving_the_seed(seed, typed):
            record = festivals.hold(self._model, self._field(named, fill, seed), seed)
        who = field_words(named or (), len(record.roster), fill)
        result = Tournament(
            lambda verbose: record_document(record, verbose, seed, who, self._options),
            lambda: record_data(record),
            lambda: record_rows(record),
        )
        result.seed, result.champion, result._record = seed, record.champion, record
        result.success = record.latest.success if self.challenge else None
        return result

    def bout(
        self,
        *contestants: Contestant,
        seed: int | None = None,
        fill: bool = False,
        progress: Listener | None = None,
    ) -> Bout:
        """One bout, without the entry requirements. `fill` generates entrants for empty seats."""
        rules, typed, seed = self._ruleset, seed, checked_seed(seed)
        named = given.checked(rules, contestants)
        with reporting(progress, "Fighting the bout"), giving_the_seed(seed, typed):
            seated = field.seated(rules, named, seed) if fill else named
            record = contest.hold_bout(rules, seated, seed)
        result = Bout(lambda _: bout_document(record), lambda: data.bout_data(record))
        result.seed, result.success = seed, success_of(record.bout, rules)
        result.winner = None if rules.challenge else record.bout.winner
        return result

    def odds(
        self, *contestants: Contestant, exact: bool = False, progress: Listener | None = None
    ) -> Odds:
        """The odds of a bout. Any empty seat goes to a contestant with the defaults.

        Where exact odds do not fit, they are an estimate, which has `runs`. With `exact`, more
        time and memory are allowed, and what still does not fit raises a TourneyError.
        """
        from tourney.api import odds

        with reporting(progress, "Working out the odds"):
            return odds.one_bout(self._ruleset, self._seated(contestants), exact)

    def party(self, entrants: Iterable[Contestant]) -> list[Entrant]:
        """Those of `entrants` who would take a challenge. The rest are mentioned in a warning."""
        if not self.challenge:
            raise WrongCall("only a challenge has a party")
        return given.party_of(self._ruleset, given.checked(self._ruleset, entrants))

    def pairings(
        self,
        entrants: Iterable[Contestant],
        *,
        exact: bool = False,
        progress: Listener | None = None,
    ) -> Result:
        """The odds of every pairing among those who meet the requirements, each as for `odds`."""
        from tourney.api import odds

        listed = given.by_tactics(given.checked(self._ruleset, entrants))
        fit = given.admitted(self._ruleset, listed, Place("--roster"))
        with reporting(progress, "Working out the odds"):
            return odds.every_pairing(self._ruleset, fit, exact)

    def simulate(
        self,
        *contestants: Contestant,
        entrants: Iterable[Contestant] | None = None,
        fill: int | None = None,
        runs: int | None = None,
        seed: int | None = None,
        progress: Listener | None = None,
    ) -> Odds:
        """Many bouts between `contestants` or, with none, many tournaments as `run` holds them.

        A challenge is always one bout, and `entrants` and `fill` give its party.
        """
        from tourney.api import odds

        has_field, typed = fill is not None or entrants is not None, seed
        if contestants or self.challenge:
            rules = self._ruleset
            if contestants and has_field:
                raise WrongCall("a field is for tournaments: leave out the contestants")
            seed, runs = checked_seed(seed), checked_runs(runs, limits.SIMULATED_BOUTS)
            if has_field:
                contestants = tuple(self.party(self._field(entrants, fill, seed)))
            with reporting(progress, "Simulating"), giving_the_seed(seed, typed):
                return odds.many_bouts(rules, self._seated(contestants), runs, seed)
        seed, runs = checked_seed(seed), checked_runs(runs, limits.SIMULATED_TOURNAMENTS)
        with reporting(progress, "Simulating"), giving_the_seed(seed, typed):
            listed = given.by_tactics(self._field(entrants, fill, seed))
            return odds.many_games(self._model, listed, runs, seed)

    def solve(
        self, *contestants: Contestant, advise: str | None = None, progress: Listener | None = None
    ) -> Result:
        """Best play in a duel, or in one situation of it. One who was given a tactic keeps it."""
        from tourney.api.solving import solved

        with reporting(progress, "Solving"):
            return solved(self._ruleset, self._seated(contestants, afresh=True), advise)

    def compare(
        self,
        other: "Rules | File | None" = None,
        *contestants: Contestant,
        runs: int | None = None,
        best: bool = False,
        entrants: Iterable[Contestant] | None = None,
        progress: Listener | None = None,
    ) -> Result:
        """What `other` changes; with none, what these rules' options, or house rule, change."""
        from tourney.analysis.compare.figures import Playtest
        from tourney.api import comparing

        if other is not None:
            if not isinstance(other, Rules):
                other = Rules(read_source(os.fspath(other)), {}, self._barred)
            both = self, other
        elif self._options:
            both = Rules(self._source, {}, self._barred), self
        elif before := self._source.before:
            both = Rules(before, {}, self._barred), self
        else:
            raise WrongCall("say what to compare it with: another rule file, --set or --sweep")
        runs = None if runs is None else checked_runs(runs, limits.COMPARED_BOUTS)
        if both[1].challenge and entrants is not None and not contestants:
            contestants, entrants = tuple(both[1].party(entrants)), None
        sides = [Playtest(r._ruleset, r._seated(contestants, True), runs) for r in both]
        with reporting(progress, "Working out the odds"):
            return comparing.compared(
                sides, both[1]._options, best, comparing.same_field(both[1]._ruleset, entrants)
            )

    def sweep(
        self,
        name: str,
        values: str | Iterable[Setting],
        *contestants: Contestant,
        runs: int | None = None,
        progress: Listener | None = None,
    ) -> Result:
        """A bout's figures for each value of an option, or of the first contestant's column."""
        from tourney.analysis.compare.figures import Playtest
        from tourney.api import comparing

        def varied(option: str, value: str) -> Ruleset:
            rules = Rules(self._source, {**self._options, option: value}, self._barred)._ruleset
            given.require_known(rules, usual.contestants)
            return rules

        runs = None if runs is None else checked_runs(runs, limits.COMPARED_BOUTS)
        usual = Playtest(self._ruleset, self._seated(contestants), runs)
        with reporting(progress, "Working out the odds"):
            return comparing.swept(usual, name, values, varied)

    def explain(self) -> Result:
        """The players' handout, with whatever a house rule or an option has changed marked."""
        from tourney.output.handout.layout import handout_data, handout_document
        from tourney.output.handout.sections import handout

        changed = self._options or self._source.parent
        sheet = handout(self._ruleset, original(self._source) if changed else None)
        setting = data.setting(self._ruleset)
        return Result(lambda _: handout_document(sheet), lambda: setting | handout_data(sheet))

    def play(
        self,
        entrants: Iterable[Contestant] | None = None,
        *,
        fill: int | None = None,
        seed: int | None = None,
        save: File | None = None,
        pause: bool = False,
        progress: Listener | None = None,
    ) -> "Game":
        """A live game among a field as for `run`. It is kept in the new file `save`, if given.

        With `pause`, every bout waits for the GM. A challenge is a single bout of the whole party,
        and if none of `entrants` has a player, each is their own.
        """
        from tourney.api.game import started

        seed, named = _game_seed(seed), given.as_list(entrants)
        if self.challenge:
            playing = named and with_players(given.checked(self._ruleset, named))
            party = self.party(self._field(playing, fill, seed))
            return self.play_bout(*party, seed=seed, save=save, pause=pause, progress=progress)
        listed = given.with_one_spelling(self._field(named, fill, seed))
        setup, read = self._setup(listed, seed), (listed[: len(named or ())], self._columns)
        with reporting(progress, "Starting the game"):
            setup |= {"pause": True} if pause else {}
            return started(setup, None if save is None else os.fspath(save), read)

    def play_bout(
        self,
        *contestants: Contestant,
        seed: int | None = None,
        fill: bool = False,
        save: File | None = None,
        pause: bool = False,
        progress: Listener | None = None,
    ) -> "Game":
        """A live game of one bout, seated as for `bout`. A plain name is its own player."""
        from tourney.api.game import started

        rules, seed = self._ruleset, _game_seed(seed)
        sheets = [own_player(self.entrant(c)) if isinstance(c, str) else c for c in contestants]
        named = given.with_one_spelling(given.checked(rules, sheets))
        seated = field.seated(rules, named, seed) if fill else named
        setup = self._setup(seated, seed) | {"single_bout": True, "pause": pause}
        with reporting(progress, "Starting the game"):
            return started(setup, None if save is None else os.fspath(save))

    @property
    def _ruleset(self) -> Ruleset:
        """The rules of the one contest. Raises a TourneyError for a festival."""
        if isinstance(self._model, Festival):
            raise not_one_contest(self._source)
        return self._model

    @property
    def _columns(self) -> Columns:
        return self._model.columns

    def _setup(self, entrants: Sequence[Entrant], seed: int) -> dict[str, Any]:
        from tourney.analysis.check.festivals import Loaded
        from tourney.play.save.setup import setup_data

        return setup_data(Loaded(self._source, self._options, self._barred), entrants, seed)

    def _field(
        self, entrants: Iterable[Contestant] | None, fill: int | None, seed: int
    ) -> list[Entrant]:
        listed = None if entrants is None else given.checked(self._ruleset, entrants)
        return field.fill(self._ruleset, listed, fill, seed)

    def _seated(self, contestants: Iterable[Contestant], afresh: bool = False) -> list[Entrant]:
        named = given.by_tactics(given.checked(self._ruleset, contestants, afresh))
        return field.plain(self._ruleset, named)


def checked_seed(seed: int | None) -> int:
    if seed is None:
        return contest.draw_seed()
    if not 0 <= (number := operator.index(seed)) <= limits.SEED:
        raise error("limit", f"a seed is from 0 to {limits.SEED:,}, not {number}", Place("seed"))
    return number


def _game_seed(seed: int | None) -> int:
    # A short seed could be guessed from the first few dice.
    return checked_seed(secrets.randbelow(limits.SEED + 1) if seed is None else seed)


def checked_runs(runs: int | None, usual: int) -> int:
    if runs is not None and operator.index(runs) < 1:
        raise WrongCall("runs must be 1 or more")
    return runs or usual
