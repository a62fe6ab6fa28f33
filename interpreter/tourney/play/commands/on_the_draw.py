"""Rulings on who is in the draw, and whom they meet: `enter` and `meet`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from tourney.engine.referee.contest import check_names
from tourney.engine.referee.festivals import as_entered
from tourney.engine.referee.field import admit
from tourney.engine.tournament.formats.registry import FORMATS
from tourney.model.entrants import Columns, Entrant
from tourney.model.ruleset import Ruleset
from tourney.model.values import Kind
from tourney.play.commands.command import Blank, Form, FormGroup, PickList, RulingCommand, blank
from tourney.play.commands.locator import AGAINST, Locator, picked
from tourney.play.commands.which_contests import Which, means_all, split_which, which_contests
from tourney.play.entries.rulings import DrawnTogether, LateEntry, Ruling
from tourney.play.replay.position import Position
from tourney.play.replay.roster_rows import row_of
from tourney.problems import Refused, TourneyError
from tourney.roster.records import names_no_player, tidy
from tourney.roster.typed import typed_entrant
from tourney.spelling import fold, series

_QUOTED = r"""\s*(?:["“”]([^"“”]*)["“”]|'(.*?)'(?=\s*(?:$|['"]|: ))),?"""


@dataclass(frozen=True, kw_only=True)
class Meet(RulingCommand):
    verb, help = "meet", "Draw two rivals together in a stage"
    needs_tournament = True
    form = Form(
        "meet",
        FormGroup.ENTRANT,
        "Draw two rivals together",
        "They meet at once, in the next stage that has a draw.",
    )

    who: str = blank("One side", PickList.SIDES, usage="NAME")
    other: str = blank("The other", PickList.SIDES, usage="against NAME")

    @classmethod
    def parse_words(cls, text: str, game: Locator) -> Self | None:
        rivals = re.split(AGAINST, text)
        return cls(who=rivals[0], other=rivals[1]) if len(rivals) == 2 else None

    def ruling(self, game: Locator) -> Ruling:
        position, stages = game.position, game.position.game.rules.stages
        one, other = (picked(n, position.game.names, "an entrant") for n in (self.who, self.other))
        if one == other or not position.paused:
            raise Refused("Name two rivals, while there is still a stage to come.")
        current, field = game.stage
        if gone := next((name for name in (one, other) if name not in field), None):
            raise Refused(f"{gone} has no bouts left.")
        fought = [bout.fixture for bout in position.bouts if bout.fixture.stage == current.name]
        played = not position.played().isdisjoint(fought)
        for stage in stages[stages.index(current) + played :]:
            if FORMATS[stage.format].seeded:
                return DrawnTogether(who=one, rival=other, stage=stage.name)
        raise Refused(
            "No draw is left to set: it is fixed once a player has fought in the stage, "
            "and a round robin has none."
        )


class Latecomer(NamedTuple):
    typed: str
    """As on the command line: `Ann:str=13`. From a form, it has only the other columns."""
    name: str = ""
    player: str = ""
    team: str = ""

    def entrant(self, columns: Columns) -> Entrant:
        if not self.name:
            return typed_entrant(self.typed, columns, ())
        if self.typed and "=" not in self.typed.partition(",")[0]:
            raise Refused("Give each of the other columns as its name, an = and its value.")
        entrant = typed_entrant(f"latecomer:{self.typed}", columns, ())
        player, team = tidy(self.player) or entrant.player, tidy(self.team) or entrant.team
        return replace(entrant, name=tidy(self.name), player=player, team=team)


@dataclass(frozen=True, kw_only=True)
class EnterLate(RulingCommand):
    verb, help = "enter", "Add an entrant late"
    needs_tournament = True
    form = Form("enter", FormGroup.ENTRANT, "Enter a latecomer", "You are told where they join.")

    latecomers: tuple[Latecomer, ...] = ()
    which: str = which_contests()

    @classmethod
    def usage(cls) -> str:
        return 'enter "NAME:COLUMN=VALUE,..."'

    @classmethod
    def parse(cls, text: str, game: Locator) -> Self | None:
        text, which = split_which(text, game, Which.ALL)
        texts, note = _split(text)
        latecomers = tuple(map(Latecomer, texts))
        return cls(latecomers=latecomers, which=which, note=note) if texts else None

    @classmethod
    def blanks(cls, rules: Ruleset) -> dict[str, Blank]:
        """The form's blanks, repeated for each member of a team."""
        columns = rules.columns.attributes.items()
        figures = [f"{n}={c.default}" for n, c in columns if c.kind is Kind.NUMBER]
        example = ", ".join(figures[:2]).replace("_", " ")
        found = {"team": Blank("Team")} if rules.teams else {}
        for n in range(rules.teams.size if rules.teams else 1):
            which = f"Member {n + 1}: " if rules.teams else ""
            found[f"name{n}"] = Blank(f"{which}Name")
            found[f"player{n}"] = Blank(f"{which}Player", optional=True)
            found[f"more{n}"] = Blank(f"{which}Other columns", example=example, optional=True)
        return found | super().blanks(rules)

    @classmethod
    def filled_in(cls, values: Mapping[str, str], rules: Ruleset) -> Self:
        team = values.get("team", "")
        latecomers = (
            Latecomer(values[f"more{n}"], values[f"name{n}"], values[f"player{n}"], team)
            for n in range(rules.teams.size if rules.teams else 1)
        )
        return cls(latecomers=tuple(latecomers), which=values["which"])

    def ruling(self, game: Locator) -> Ruling:
        position = game.position
        if not position.paused:
            raise Refused("Every bout is over, so it is too late to enter.")
        late = self._entrants(game)
        rows = tuple(tuple(row_of(entrant, whole=False).items()) for entrant in late)
        entry = LateEntry(who=_admitted(late, position), rows=rows)
        later = position.whole.later_than(position.contest) if position.contest else ()
        for placed in _places(entry, position):
            if _fits(placed, position, game.after(placed)):
                stays = means_all(self.which, later, f"Enter {entry.who} for")
                return replace(placed, one_contest=bool(later) and not stays)
        instead = f" Enter them when {later[0].rules.title} begins." if later else ""
        raise Refused(
            f"It is too late for {entry.who}: there is no place without undoing a bout.{instead}"
        )

    def _entrants(self, game: Locator) -> list[Entrant]:
        columns = game.position.whole.festival.columns
        try:
            late = [each.entrant(columns) for each in self.latecomers]
        except TourneyError:
            if self.secret and game.shared_screen:
                raise Refused("One of those columns or figures is not allowed.") from None
            raise
        late = [replace(e, player="") if names_no_player(e.player) else e for e in late]
        team = late[0].team
        return [replace(e, team=team) if fold(e.team) == fold(team) else e for e in late]


def _split(line: str) -> tuple[list[str], str]:
    """The entrants as typed, and the note. One who is alone needs no quotes."""
    if found := re.fullmatch(f"((?:{_QUOTED})+)\\s*(?::(.*))?", line):
        quoted = re.findall(_QUOTED, found[1])
        return [double or single for double, single in quoted], (found[4] or "").strip()
    noted = re.fullmatch(r"(.*): ([^=]*)", line)
    text, note = noted.groups() if noted else (line, "")
    if re.search(r",|\band\b", text.partition(":")[0]):
        raise Refused("Enter one at a time.", f'If that is one name, put quotes round it: "{text}"')
    return [text] if text.strip() else [], note


def _admitted(late: Sequence[Entrant], position: Position) -> str:
    """The name that they will go by in fixtures."""
    game, teams = position.game, position.game.rules.teams
    check_names([*(position.festival.roster if position.festival else game.field), *late])
    own = as_entered(position.contest, late) if position.contest else late
    if refused := admit(game.rules, own)[1]:
        raise Refused(f"{refused[0].name} {series(refused[0].reasons)}.")
    if not teams:
        if late[1:]:
            raise Refused("Enter one at a time.")
        return late[0].name
    if len(late) != teams.size or len({entrant.team for entrant in late}) > 1 or not late[0].team:
        example = 'enter "Ann:team=Owls" "Bo:team=Owls"'
        raise Refused(
            f"Enter all {teams.size} of one team at once.", f"Put each in quotes: {example}"
        )
    if fold(late[0].team) in map(fold, game.names):
        raise Refused(f"There is a team called {late[0].team} already. Only a new one can enter.")
    return late[0].team


def _places(entry: LateEntry, position: Position) -> Iterator[LateEntry]:
    """The ways in: join the stage as it stands, draw it again, or wait for the next."""
    assert position.stage is not None
    stage, stages = position.stage[0], position.game.rules.stages
    played = any(fixture.stage == stage.name for fixture in position.played())
    if played or any(bout.fixture.stage == stage.name for bout in position.bouts):
        yield replace(entry, stage=stage.name, after_round=max(f.round for f in position.fixtures))
    if not played:
        yield replace(entry, stage=stage.name)
    for following in stages[stages.index(stage) + 1 :][:1]:
        yield replace(entry, stage=following.name)


def _fits(entry: LateEntry, before: Position, after: Position) -> bool:
    """Whether they are in, with every bout that is over or begun still as it was."""
    after = next(p for p in (after, *after.earlier) if p.contest == before.contest)
    fields = (s.field for s in after.record.outcome.stages if s.stage.name == entry.stage)
    kept = {bout.fixture.key for bout in after.bouts} | {fixture.key for fixture in after.open}
    had = (*(bout.fixture for bout in before.bouts), *before.played())
    return not entry.after_round or (
        any(entry.who in field for field in fields) and all(f.key in kept for f in had)
    )
