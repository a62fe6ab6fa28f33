"""How a stage came out: its table or its bracket, and the steward's notes."""

from collections.abc import Iterator

from rich.text import Text

from tourney.report.bracket import bracket
from tourney.report.standings import standings_table
from tourney.report.text import wrapped
from tourney.tournament.records import StageRecord

_LARGEST_BRACKET = 32


def stage_lines(stage: StageRecord, width: int, scored: bool, whole: bool) -> Iterator[Text]:
    """`scored` is whether bouts have points. Unless `whole`, a large stage is cut short."""
    if stage.bracket:
        yield from _bracket(stage, width, scored, whole)
    else:
        yield from standings_table(stage, width, scored)
    for note in stage.notes:
        yield from wrapped(note, width)


def _bracket(stage: StageRecord, width: int, scored: bool, whole: bool) -> Iterator[Text]:
    rounds = tuple(r for r in stage.bracket if whole or 2 * len(r.matches) <= _LARGEST_BRACKET)
    if len(rounds) < len(stage.bracket):
        yield from wrapped(Text("Only the last rounds are drawn; -v shows them all.", "dim"), width)
    yield from bracket(stage._replace(bracket=rounds), width, scored)
