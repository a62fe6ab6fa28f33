"""A live game as far as it has come."""

from collections.abc import Iterable, Iterator

from tourney.engine.tournament.conduct import count_bouts
from tourney.engine.tournament.records import Bout
from tourney.output import festivals
from tourney.output.document import (
    Block,
    Division,
    Gap,
    Paragraph,
    Piece,
    Section,
    reusable,
)
from tourney.output.introductions import title, turned_away
from tourney.output.stage import StageWriter, round_of
from tourney.output.tournament import tournament_document
from tourney.output.verdicts import result_of
from tourney.output.words import counted, meeting, titled
from tourney.play import views
from tourney.play.forecast import players_bouts
from tourney.play.position import Position


def opening_blocks(
    position: Position, seed: int | None, sheets: Iterable[Block], pace: Iterable[Block]
) -> Iterator[Block]:
    """For a viewer who has been told nothing yet."""
    seeded = "" if seed is None else f", seed {seed}"
    if record := position.festival:
        yield festivals.title(record.festival, festivals.size(record) + seeded)
    else:
        yield title(position.game.rules, counted(len(position.game.field), "entrant") + seeded)
    yield from sheets
    yield from contest_opening(
        position if position.latest else [*position.earlier, position][0],
        bool(position.latest),
        pace,
    )


def contest_opening(
    position: Position, going_on: bool = False, pace: Iterable[Block] = ()
) -> Iterator[Block]:
    game = position.game
    if position.contest and position.festival:
        yield festivals.heading(position.contest, position.festival.festival)
        yield from title(game.rules, "").notes
    yield from (*turned_away(game.refused), Gap())
    if going_on:
        done = counted(len(position.bouts), "bout")
        yield Paragraph(f"Going on after {done}. Type help for the commands.")
        return
    total, (sure, most) = count_bouts(game.rules.stages, len(game.starters)), players_bouts(game)
    extra = f", and perhaps {most - sure:,} more if they do well" if most > sure else ""
    told = f"Of about {counted(total, 'bout')}, {sure:,} will involve a player{extra}."
    told = "There is one bout, with a player in it." if total == sure == most == 1 else told
    nobody = "Nobody has the roster's player column filled in, so every bout is fought at once."
    nobody = (
        "No player is in this contest, so it is fought at once." if position.contest else nobody
    )
    waits = f"No player is in the {counted(total, 'bout')} to come."
    told = told if game.players else waits if position.machine.state.stops.pauses else nobody
    yield Paragraph(f"{told} Type help for the commands.", hang=0)
    yield from pace


def closing_blocks(position: Position, viewer: views.Who) -> Iterator[Block]:
    """Once its last bout is over."""
    blocks = tournament_document(views.record(position, viewer), verbose=False).blocks
    if not (position.contest and (record := position.festival)):
        yield from (Gap(), *blocks)
        return
    yield from (
        b
        for b in festivals.as_part(position.contest, record, blocks)
        if not isinstance(b, Division)
    )
    later = record.festival.contests[record.festival.contests.index(position.contest) :]
    for contest in (contest for contest in later if contest in record.not_held):
        yield from festivals.not_held(contest, record)
    yield from festivals.overall(record)


def result_line(bout: Bout, position: Position) -> Paragraph:
    number, told = position.numbers[bout.fixture], result_of(bout, position.referee)
    return Paragraph([Piece(f"{number:>4}  ", "dim"), Piece(told)], hang=6)


def stage_section(
    position: Position, name: str = "", drawn: bool = True, on_page: bool = False
) -> Section:
    """That stage, or else the latest. Unless it is `drawn`, a bracket is given as a table."""
    stages = position.record.outcome.stages
    stage = next((each for each in stages if each.stage.name == name), stages[-1])
    stage = stage if drawn else stage._replace(bracket=(), listed=())
    writer = StageWriter(position.referee, position.bouts, verbose=False)
    return Section(titled(stage.stage.name), reusable(writer.blocks(stage), on_page))


def overview_blocks(verb: str, who: str, position: Position) -> Iterator[Block]:
    """`standings`, `bracket` or `bouts`."""
    stage, over = position.record.outcome.stages[-1], not position.paused
    if verb == "standings" or (verb == "bracket" and (stage.bracket or over)):
        yield stage_section(position, drawn=verb == "bracket" or over)
        if verb == "standings" and position.festival:
            yield from festivals.table(position.festival)
        return
    latest, this_round = None, set(position.fixtures)
    for bout in position.bouts:
        fixture = bout.fixture
        if (verb == "bouts" or fixture in this_round) and who in ("", *fixture.contestants):
            if latest != (latest := round_of(fixture)) and not who:
                yield Paragraph(Piece(latest, "bold"))
            yield result_line(bout, position)
    for at, fixture in enumerate(position.coming):
        if who in ("", *fixture.contestants):
            billing = Piece(
                f"{'to come' if at else 'now'}, {fixture.title}: {meeting(fixture.contestants)}"
            )
            yield Paragraph([Piece(f"{position.numbers[fixture]:>4}  ", "dim"), billing], hang=6)
