"""A live game as far as it has come."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tourney.engine.tournament.conduct import count_bouts
from tourney.engine.tournament.records import Bout
from tourney.output import festivals
from tourney.output.document import (
    Bar,
    Block,
    Cell,
    Division,
    Gap,
    Grid,
    Paragraph,
    Piece,
    Section,
    note,
    reusable,
)
from tourney.output.introductions import title, turned_away
from tourney.output.odds import MARGIN, margin
from tourney.output.stage import StageWriter
from tourney.output.tournament import round_of, tournament_document
from tourney.output.verdicts import result_of
from tourney.output.words import betting, counted, meeting, percent, titled, undecided
from tourney.play import views
from tourney.play.chances import Quote
from tourney.play.forecast import Length, players_bouts
from tourney.play.position import Position

_SECONDS = 10
_LONG = 60
"""An evening of more prompts than this is worth shortening."""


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


def pace_blocks(
    usual: Length, stops: float, settings: Iterable[tuple[str, float]]
) -> Iterator[Block]:
    """`stops` are those before bouts. `settings` are for --set, each with its prompts."""
    if usual.prompts < 1:
        return
    minutes = (usual.prompts + stops) * _SECONDS / 60
    time = f"{minutes / 60:.1f} hours" if minutes >= 100 else counted(_roughly(minutes), "minute")
    asked = counted(_roughly(usual.prompts + stops), "prompt")
    told = f"Expect about {asked}: {time}, at {_SECONDS} seconds each."
    if usual.longest >= _LONG / 2:
        told += f" That is an average: one bout in ten takes over {_roughly(usual.longest)}."
    yield Paragraph(told, hang=0)
    if usual.prompts > _LONG:
        yield Paragraph("To shorten it:")
        if usual.rolls and usual.choices:
            yield Paragraph(
                f"auto dice all leaves only the choices: about {_roughly(usual.choices + stops):,} prompts",
                1,
            )
        yield Paragraph("skip plays on for one player until something happens", 1)
        for setting, prompts in settings:
            if prompts < 0.8 * usual.prompts:
                yield Paragraph(
                    f"A new game with --set {setting} takes about {_roughly(prompts + stops):,}", 1
                )


def _roughly(number: float) -> int:
    return max(1, int(float(f"{number:.2g}")) if number >= 10 else round(number))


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


def stage_section(position: Position, name: str = "", drawn: bool = True) -> Section:
    """That stage, or else the latest. Unless it is `drawn`, a bracket is given as a table."""
    stages = position.record.outcome.stages
    stage = next((each for each in stages if each.stage.name == name), stages[-1])
    stage = stage if drawn else stage._replace(bracket=(), listed=())
    writer = StageWriter(position.referee, position.bouts, verbose=False)
    return Section(titled(stage.stage.name), reusable(writer.blocks(stage)))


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


def chance_blocks(bouts: Sequence[Quote]) -> Iterator[Block]:
    for at, (wins, runs, _) in enumerate(bouts):
        shares = {f"{name} wins": p for name, p in wins.items()}
        shares[undecided(wins)] = max(0, 1 - sum(wins.values()))
        yield from [Gap()] * bool(at)
        yield _shares(shares, runs)
    how = (
        "from the last point at which nothing was secret"
        if any(b.midway for b in bouts)
        else "from the start of the bout"
    )
    trials = max(each.runs or 0 for each in bouts)
    yield note(f"If all follow their tactics, {how}{f', in {trials:,} trials' * bool(trials)}.", 1)


def title_blocks(chances: Quote, position: Position) -> Iterator[Block]:
    ranked = sorted(chances.wins.items(), key=lambda pair: -pair[1])
    shares = {name: p for name, p in ranked if p} | {"Nobody": 1 - sum(chances.wins.values())}
    what = f"To win {position.game.rules.name}" if position.contest else "For the title"
    yield Section(
        what, [_shares({name: p for name, p in shares.items() if p > 1e-9}, chances.runs)]
    )
    rest = " Nobody else won any." * (not all(chances.wins.values()))
    yield from (
        note(f"The rest was played out {chances.runs:,} times, by tactics.{rest}", 1),
        MARGIN,
    )


def _shares(shares: Mapping[str, float], runs: int | None) -> Grid:
    rows: list[list[Cell]] = [
        [name, percent(p), margin(p, runs), Bar(p, 20), betting(p)] for name, p in shares.items()
    ]
    return Grid(rows, "<><<<")
