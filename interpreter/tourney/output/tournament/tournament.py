"""A tournament, or a single bout, as a document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby

from tourney.engine.referee.bouts import Referee, legs_of
from tourney.engine.referee.contest import BoutRecord, TournamentRecord
from tourney.engine.tournament.formats.registry import FORMATS
from tourney.engine.tournament.records import Bout, Fixture, StageRecord
from tourney.engine.tournament.series import series_in
from tourney.model.events import Event
from tourney.output.batched import Batched
from tourney.output.bout.account import account
from tourney.output.bout.verdicts import outcome_of, verdict
from tourney.output.document import Banner, Block, Document, Gap, OnPage, Paragraph, Piece, Section
from tourney.output.introductions import (
    introduced,
    named,
    own_options,
    teams,
    title,
    turned_away,
)
from tourney.output.tournament.appendix import careers, name_links
from tourney.output.tournament.series import after_bout, bout_title, which_bout, with_part
from tourney.output.tournament.stage import StageWriter, occasion_of
from tourney.output.words import meeting, titled
from tourney.spelling import counted

_FINALS_TOLD = 3


def tournament_document(
    record: TournamentRecord, verbose: bool, more: Iterable[Block] = ()
) -> Document:
    if record.referee.rules.challenge:
        names = dict.fromkeys((entrant.name for entrant in record.referee.entrants), "")
        return Document(chain(_challenge_blocks(record), more), "page", names=names)
    writer = writer_for(record, verbose)
    return linked(chain(tournament_blocks(record, writer), more), [writer])


def writer_for(record: TournamentRecord, verbose: bool, prefix: str = "") -> StageWriter:
    bouts = [bout for stage in record.outcome.stages for bout in stage.bouts]
    return StageWriter(record.referee, bouts, verbose, prefix)


def linked(blocks: Iterable[Block], writers: Sequence[StageWriter]) -> Document:
    """With an appendix of each one's bouts, and of every bout's account."""
    links = name_links(writers)
    accounts = (Batched(writer.bouts, partial(_accounts, writer)) for writer in writers)
    return Document(blocks, "page", chain(careers(writers, links), accounts), links)


def _accounts(writer: StageWriter, bouts: Sequence[Bout]) -> Iterator[Section]:
    for bout, told in stories(bouts, writer.referee, outcome=writer.outcome):
        fixture = bout.fixture
        yield Section(meeting(fixture.contestants), told, occasion_of(fixture), writer.link(bout))


def tournament_blocks(record: TournamentRecord, writer: StageWriter) -> Iterator[Block]:
    referee, outcome = record.referee, record.outcome
    rules, entrants = referee.rules, referee.entrants
    # With the seed, a player could work out the dice that are still to come.
    state = f"seed {referee.seed}" if outcome.finished else "not yet finished"
    yield title(rules, f"{len(entrants):,} entrants, {state}")
    yield from turned_away(record.refused)
    if rules.teams:
        yield Section("Teams", teams(entrants))
    # A tactic gives away the secret choices that are still to come.
    field = Section("Entrants", introduced(entrants, rules, tactics=outcome.finished), folded=True)
    yield field if writer.verbose else OnPage([field])
    stages = [stage for stage in outcome.stages if stage.bouts or len(stage.field) > 1]
    for stage in stages:
        name, bouts = titled(stage.stage.name), counted(len(stage.bouts), "bout")
        extent = bouts if name.lower() == stage.stage.format else f"{stage.stage.format}, {bouts}"
        best_of = f"best of {stage.stage.best_of}" if stage.stage.best_of > 1 else ""
        detail = ", ".join(filter(None, (extent, best_of, own_options(rules, stage.stage.name))))
        yield Section(name, _stage(stage, writer), detail)
    if (closing := account(record.ceremony, over=True)).lines:
        yield Section("Ceremony", [closing])
    yield from reports(referee, "After the tournament" if outcome.finished else "So far")
    if rules.credit:
        yield OnPage([Paragraph(Piece(" ".join(rules.credit.split()), "dim"))])
    if outcome.champion:
        last = [b for s in stages[-1:] for b in _finals(s)[-1:] if b.winner == outcome.champion]
        links = [writer.button(bout_title(bout.fixture), bout) for bout in last]
        yield Banner(outcome.champion, "Champion", links)
    elif outcome.finished:
        yield Banner("There is no champion.")
    else:
        yield OnPage([Banner("Not yet finished")])


def _challenge_blocks(record: TournamentRecord) -> Iterator[Block]:
    """A challenge has one bout, which is told in full, and no standings."""
    referee, finished = record.referee, record.outcome.finished
    rules, bouts = referee.rules, record.outcome.stages[-1].bouts
    yield title(rules, f"seed {referee.seed}" if finished else "not yet finished")
    yield from turned_away(record.refused)
    yield Section("Taking part", introduced(referee.entrants, rules, finished, seated=True))
    for events in referee.tell(bouts).values():
        yield Section("The challenge", [account(events, over=True)])
    if (closing := account(record.ceremony, over=True)).lines:
        yield Section("Ceremony", [closing])
    yield from reports(referee, "After the challenge" if finished else "So far")
    if rules.credit:
        yield OnPage([Paragraph(Piece(" ".join(rules.credit.split()), "dim"))])
    if finished:
        yield Banner(str(outcome_of(bouts[-1], referee)))
    else:
        yield OnPage([Banner("Not yet finished")])


def bout_document(record: BoutRecord) -> Document:
    referee, rules = record.referee, record.referee.rules
    result = verdict(referee.arena.seats(legs_of(record.bout)[0]), rules)
    opening = [
        title(rules, f"seed {referee.seed}"),
        *introduced(referee.entrants, rules, seated=True),
    ]
    closing = [*reports(referee, "After the bout"), Gap(), Paragraph(Piece(str(result), "result"))]
    names = dict.fromkeys((entrant.name for entrant in referee.entrants), "")
    return Document([*opening, Gap(), account(record.events, over=True), *closing], names=names)


def _stage(stage: StageRecord, writer: StageWriter) -> Iterator[Block]:
    if writer.verbose:
        every = Batched(stage.bouts, lambda some: _told(some, writer.referee))
        yield from (OnPage((), [every]), Gap())
    yield from writer.blocks(stage)
    rounds = (
        Section(name, [writer.button(_billing(b.fixture), b) for b in fought], folded=True)
        for name, fought in groupby(stage.bouts, lambda bout: bout.fixture.title)
    )
    index = [Section("Every bout, in order", rounds, folded=True)] if stage.bouts else []
    yield OnPage(index, _told([] if writer.verbose else _finals(stage), writer.referee))


def _billing(fixture: Fixture) -> str:
    return with_part(meeting(fixture.contestants), which_bout(fixture))


def _finals(stage: StageRecord) -> list[Bout]:
    """The bouts that decided the title.

    If the table decided it, the last meeting of the top two. A series is told whole.
    """
    top = {line.name for line in stage.standings[:2]} if stage.last else set()
    if FORMATS[stage.stage.format].solo:
        top = {line.name for line in stage.standings[:1] if stage.last}
    meetings = [bout for bout in stage.bouts if set(bout.fixture.contestants) == top]
    finals = [bout for bout in stage.bouts if bout.fixture.final]
    if deciding := series_in(finals or meetings):
        return list(deciding[-1].bouts)
    return finals[-_FINALS_TOLD:] or meetings[-1:]


def _told(bouts: Sequence[Bout], referee: Referee) -> Iterator[Block]:
    for bout, told in stories(bouts, referee):
        yield Gap()
        yield Section(f"{bout_title(bout.fixture)}: {meeting(bout.fixture.contestants)}", told)


def stories(
    bouts: Sequence[Bout],
    referee: Referee,
    part: Callable[[Fixture, Sequence[Event]], Sequence[Event]] = lambda _, events: events,
    outcome: Callable[[Bout], str] | None = None,
) -> Iterator[tuple[Bout, list[Block]]]:
    """Each bout with its account and verdict.

    `part` selects the events to tell. Teams that fight in pairs get an account for each pair.
    `outcome` gives the verdict, if the caller has it already.
    """
    rules, events = referee.rules, referee.tell(bouts)
    in_pairs = rules.teams and not rules.teams.together
    for bout in bouts:
        told = list[Block]()
        for leg in legs_of(bout):
            seats = referee.arena.seats(leg) if rules.teams else []
            if in_pairs:
                told.append(Paragraph(Piece(meeting([s.entrant.name for s in seats]), "bold")))
            elif rules.teams:
                told += teams([seat.entrant for seat in seats])
            told.append(account(part(bout.fixture, events[leg]), over=True))
            if in_pairs:
                told.append(Paragraph(Piece(str(verdict(seats, rules)), "result")))
        result = outcome(bout) if outcome else str(outcome_of(bout, referee))
        told.append(Paragraph(Piece(result, "result")))
        if standing := after_bout(bout):
            told.append(Paragraph(Piece(standing, "result")))
        yield bout, told


def reports(referee: Referee, when: str) -> Iterator[Block]:
    if found := referee.arena.reports():
        yield Section(when, [named(name, "; ".join(notes)) for name, notes in found.items()])
