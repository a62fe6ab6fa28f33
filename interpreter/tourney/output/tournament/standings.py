"""A stage's standings, with the figures that rank them."""

from collections.abc import Mapping
from dataclasses import replace

from tourney.engine.tournament.formats.registry import FORMATS
from tourney.engine.tournament.records import Score, StageRecord, Standing
from tourney.engine.tournament.wording import spoken
from tourney.model.stages import DRAWS, LAST_HOLDER, Measure
from tourney.model.values import show
from tourney.output.document import Piece, Ranked, Standings, Style


def standings(record: StageRecord, scored: bool, endings: Mapping[str, str]) -> Standings:
    """`scored` is whether bouts have points; `endings` says why some did not finish theirs."""
    columns, stage = _columns(record, scored), record.stage
    struck_out = FORMATS[stage.format].tabled and not stage.leavers_count
    lines = [
        Ranked(
            line.rank,
            line.name,
            [] if struck_out and line.out else [column[row] for column in columns],
            _remark(line, endings.get(line.name, "")),
            _style(line, record.last),
            line.advanced,
        )
        for row, line in enumerate(record.standings, 1)
    ]
    return Standings([column[0] for column in columns], lines)


def _columns(record: StageRecord, scored: bool) -> list[list[str]]:
    """Each column of figures, its heading first."""
    stage, lines, format = record.stage, record.standings, FORMATS[record.stage.format]

    def figure(number: Score) -> str:
        # The averages of series run to many decimals.
        return show(round(float(number), 2)) if stage.best_of > 1 else show(number)

    columns = [["Points", *(figure(line.points) for line in lines)]] if scored else []
    if format.duels:
        first = stage.rank_by.of == "wins" and bool(format.measures)
        cells = [f"{line.wins}-{line.draws}-{line.losses}" for line in lines]
        columns.insert(0 if first else len(columns), ["W-D-L", *cells])
    if not format.tabled:
        return columns
    # Where bouts score nothing a win is a point, but a bye or a walkover need not be.
    as_wins = format.duels and all(line.points == line.wins for line in lines)
    shown = {"points": scored or as_wins, "wins": format.duels}

    def heading(measure: Measure) -> str:
        fought = measure.of == "points" and not scored and stage.walkover.get("points", 0) == 0
        won = "series won" if stage.best_of > 1 else "bouts won"
        return _heading(replace(measure, of=won) if fought else measure)

    if not shown.get(ranked := stage.rank_by.of):
        columns.insert(0, [heading(stage.rank_by), *(figure(line.total(ranked)) for line in lines)])
        shown[ranked] = True
    for index, measure in enumerate(stage.tie_breaks):
        figures = [line.tie_breaks[index] for line in lines]
        cells = ["" if each is None else figure(each) for each in figures]
        if any(cells) and (measure.among_tied or not shown.get(measure.of)):
            columns.append([heading(measure), *cells])
    return columns


def _heading(measure: Measure) -> str:
    words = {DRAWS: "draws", LAST_HOLDER: "held until"}.get(measure.of, spoken(measure.of))
    return words.capitalize() + (" in tie" if measure.among_tied else "")


def _remark(line: Standing, ending: str) -> Piece:
    if line.out:
        return Piece(line.out, "bad")
    return Piece(", ".join(filter(None, (ending, line.decided))), "bad" if ending else "name")


def _style(line: Standing, last: bool) -> Style:
    if line.out is not None:
        return "dim"
    if last and line.rank == 1:
        return "result"
    return "good" if line.advanced else ""
