"""A tournament or a bout as text."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from tourney.model.entrants import Entrant
from tourney.model.events import Event
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.values import Value, show
from tourney.referee.bouts import Referee, sheet_of
from tourney.referee.contest import BoutRecord, TournamentRecord
from tourney.report.account import account
from tourney.report.stage import stage_lines
from tourney.report.text import counted, safe, words, wrapped
from tourney.spelling import series
from tourney.tournament.records import Bout, StageRecord

NARROWEST = 40
_FINALS_TOLD = 3


def tournament_lines(record: TournamentRecord, width: int, every_bout: bool) -> Iterator[Text]:
    referee, outcome = record.referee, record.outcome
    rules, entrants = referee.rules, referee.machine.entrants
    yield from _title(rules, f"{len(entrants):,} entrants, seed {referee.seed}", width)
    if record.refused:
        yield from _heading("Turned away", width)
        for refusal in record.refused:
            yield from wrapped(f"{refusal.name} {series(refusal.reasons)}.", width, 2)
    if every_bout:
        yield from _heading("Entrants", width)
        yield from (line for entrant in entrants for line in _introduced(entrant, rules, width))
    for stage in outcome.stages:
        if stage.bouts or len(stage.field) > 1:
            yield from _stage(stage, referee, width, every_bout)
    if closing := account(record.ceremony, width):
        yield from _heading("Ceremony", width)
        yield from closing
    yield from _reports(referee, "After the tournament", width)
    yield Text()
    verdict = f"Champion: {safe(outcome.champion)}" if outcome.champion else "There is no champion."
    yield from wrapped(Text(verdict, "bold yellow"), width)


def bout_lines(record: BoutRecord, width: int) -> Iterator[Text]:
    referee = record.referee
    yield from _title(referee.rules, f"seed {referee.seed}", width)
    for entrant in referee.machine.entrants:
        yield from _introduced(entrant, referee.rules, width)
    yield Text()
    yield from account(record.events, width)
    yield from _reports(referee, "After the bout", width)
    yield Text()
    yield from wrapped(Text(verdict(record.bout, referee.rules), "bold yellow"), width)


def verdict(bout: Bout, rules: Ruleset) -> str:
    """`Alys wins, 10 to 4.`"""
    names, result = bout.fixture.contestants, bout.result
    order = sorted(range(len(names)), key=lambda seat: result.places[seat])
    level = [names[seat] for seat in order if result.places[seat] == 1]
    text = f"{bout.winner} wins" if bout.winner else "A draw"
    if not bout.winner and all(result.out):
        text = "Nobody wins"
    elif not bout.winner and len(level) < len(names):
        text += f" between {series(level)}"
    how = zip(names, sheet_of(bout).how, strict=True)
    if reasons := "; ".join(f"{name}: {reason}" for name, reason in how if reason):
        text += f" ({reasons})"
    if POINTS in rules.counters and rules.winner:
        scores = [show(result.points[seat]) for seat in order]
        each = (f"{names[seat]} {score}" for seat, score in zip(order, scores, strict=True))
        # Where an ending settled it, the winner may be behind on points.
        lead = "; points " if reasons else ", " if len(names) == 2 else ": "
        text += lead + (" to ".join(scores) if len(names) == 2 else ", ".join(each))
    return safe(f"{text}.")


def _title(rules: Ruleset, detail: str, width: int) -> Iterator[Text]:
    yield from wrapped(Text.assemble((safe(rules.name), "bold"), f": {detail}"), width)
    changed = [
        f"{name}={show(value)}"
        for name, value in rules.settings.items()
        if value != rules.options[name].default
    ]
    if changed:
        yield from wrapped(f"With {', '.join(changed)}", width)


def _heading(text: str, width: int) -> Iterator[Text]:
    yield Text()
    yield from wrapped(Text(text, "bold underline"), width)


def _introduced(entrant: Entrant, rules: Ruleset, width: int) -> list[Text]:
    """The entrant, with every number and whatever else is not the default."""
    facts = [
        _fact(name.replace("_", " "), value)
        for name, value in entrant.attributes.items()
        if value != (field := rules.columns.attributes[name]).default or (field.range and value)
    ]
    facts += [f"tactic {entrant.tactic.replace('_', ' ')}"] * bool(rules.tactics)
    facts += [f"played by {entrant.player}"] * bool(entrant.player)
    line = Text.assemble((safe(entrant.name), "cyan"), safe(f": {', '.join(facts)}") * bool(facts))
    return wrapped(line, width, 2)


def _fact(column: str, value: Value) -> str:
    if isinstance(value, bool):
        return column if value else f"not {column}"
    if isinstance(value, tuple):
        return f"{column} ({show(value) or 'none'})"
    return f"{column} {show(value)}"


def _stage(stage: StageRecord, referee: Referee, width: int, every_bout: bool) -> Iterator[Text]:
    count, scored = len(stage.bouts), POINTS in referee.rules.counters
    name, format = words(stage.stage.name), stage.stage.format
    kind = f"{name}:" if name.lower() == format else f"{name}: {format},"
    yield from _heading(f"{kind} {counted(count, 'bout')}", width)
    if every_bout:
        yield from _told(stage.bouts, referee, width)
        yield Text()
    yield from stage_lines(stage, width, scored, every_bout)
    if not every_bout:
        yield from _told(_finals(stage), referee, width)


def _finals(stage: StageRecord) -> list[Bout]:
    """The bouts that settled the title or, if the table did, that of the top two."""
    top = {line.name for line in stage.standings[:2]} if stage.last else set()
    meetings = [bout for bout in stage.bouts if set(bout.fixture.contestants) == top]
    return [bout for bout in stage.bouts if bout.fixture.final][-_FINALS_TOLD:] or meetings[-1:]


def _told(bouts: Sequence[Bout], referee: Referee, width: int) -> Iterator[Text]:
    events: Sequence[Event]
    for bout, events in zip(bouts, referee.tell(bouts), strict=True):
        fixture = bout.fixture
        names = fixture.contestants
        who = " against ".join(names) if len(names) == 2 else series(names)
        yield Text()
        yield from wrapped(Text(safe(f"{fixture.title}: {who}"), "bold"), width)
        yield from account(events, width)
        yield from wrapped(Text(verdict(bout, referee.rules), "yellow"), width)


def _reports(referee: Referee, heading: str, width: int) -> Iterator[Text]:
    if reports := referee.reports():
        yield from _heading(heading, width)
    for name, notes in reports.items():
        line = Text.assemble((safe(name), "cyan"), safe(f": {'; '.join(notes)}"))
        yield from wrapped(line, width, 2)
