"""`enter`: who comes late, and where the tournament still has room for them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.engine.referee.contest import check_names
from tourney.engine.referee.festivals import as_entered
from tourney.engine.referee.field import admit
from tourney.model.entrants import Entrant
from tourney.play.commands.locator import Locator
from tourney.play.entries.entry import Entry
from tourney.play.replay.position import Position
from tourney.play.replay.roster_rows import row_of
from tourney.problems import Refused
from tourney.roster.records import names_no_player
from tourney.roster.typed import typed_entrant
from tourney.spelling import fold, series

_QUOTED = r"""\s*(?:["“”]([^"“”]*)["“”]|'(.*?)'(?=\s*(?:$|['"]|: ))),?"""


def arrival(line: str, locator: Locator) -> Entry:
    position, (texts, note) = locator.position, _split(line)
    if not texts:
        raise Refused(advice='Type it as: enter "NAME:COLUMN=VALUE,...": a note')
    if not position.paused:
        raise Refused("Every bout is over, so it is too late to enter.")
    whole = position.festival.festival if position.festival else position.game.rules
    late = [typed_entrant(text, whole.columns, ()) for text in texts]
    late = [replace(e, player="") if names_no_player(e.player) else e for e in late]
    late = [
        replace(e, team=late[0].team) if fold(e.team) == fold(late[0].team) else e for e in late
    ]
    rows = tuple(tuple(row_of(entrant, whole=False).items()) for entrant in late)
    entry = Entry("enter", who=_admitted(late, position), note=note, rows=rows)
    for placed in _places(entry, position):
        if _fits(placed, position, locator.after(placed)):
            return placed
    raise Refused(f"It is too late for {entry.who}: there is no place without undoing a bout.")


def _split(line: str) -> tuple[list[str], str]:
    """The entrants as typed, and the note. One who is alone needs no quotes."""
    if found := re.fullmatch(f"((?:{_QUOTED})+)\\s*(?::(.*))?", line):
        quoted = re.findall(_QUOTED, found[1])
        return [double or single for double, single in quoted], (found[4] or "").strip()
    noted = re.fullmatch(r"(.*): ([^=]*)", line)
    text, note = noted.groups() if noted else (line, "")
    if re.search(r",|\band\b", text.partition(":")[0]):
        raise Refused(f'Enter one at a time. If that is one name, put quotes round it: "{text}"')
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
        raise Refused(f"Enter all {teams.size} of one team at once, each in quotes: {example}")
    if fold(late[0].team) in map(fold, game.names):
        raise Refused(f"There is a team called {late[0].team} already. Only a new one can enter.")
    return late[0].team


def _places(entry: Entry, position: Position) -> Iterator[Entry]:
    """Joining the stage as it stands, having it drawn again, or waiting for the next."""
    assert position.stage is not None
    stage, stages = position.stage[0], position.game.rules.stages
    played = any(fixture.stage == stage.name for fixture in position.played())
    if played or any(bout.fixture.stage == stage.name for bout in position.bouts):
        yield replace(entry, what=stage.name, number=max(f.round for f in position.fixtures))
    if not played:
        yield replace(entry, what=stage.name)
    for following in stages[stages.index(stage) + 1 :][:1]:
        yield replace(entry, what=following.name)


def _fits(entry: Entry, before: Position, after: Position) -> bool:
    """Whether they are in, with every bout that is over or begun still as it was."""
    after = next(p for p in (after, *after.earlier) if p.contest == before.contest)
    fields = (s.field for s in after.record.outcome.stages if s.stage.name == entry.what)
    kept = {bout.fixture[:4] for bout in after.bouts} | {fixture[:4] for fixture in after.open}
    had = (*(bout.fixture for bout in before.bouts), *before.played())
    return not entry.number or (
        any(entry.who in field for field in fields) and all(f[:4] in kept for f in had)
    )
