"""What a bye or a walkover is worth in a stage's table."""

from tourney.loader.blocks import Block
from tourney.loader.expressions.scope import Scope
from tourney.loader.findings import AlreadyReported
from tourney.loader.sections.measures import number_counters
from tourney.model.ruleset import POINTS
from tourney.model.stages import DRAWS, OPPONENTS_WINS, Measure, Worth
from tourney.model.values import Number
from tourney.problems import error
from tourney.spelling import suggest


def read_walkover(
    block: Block, amount: Number | None, measures: tuple[Measure, ...], scope: Scope, teams: bool
) -> dict[str, Worth]:
    """What it adds to points, and to other `measures`. `amount` is `walkover_points`, if given."""
    block.only_with(amount is not None, "'walkover_points'", "walkover_adds_to")
    if "walkover_adds_to" in block:
        named = _figures(block, scope)
        counted = dict.fromkeys(measure.of for measure in measures if measure.of in named)
        return dict.fromkeys(counted, amount) | {POINTS: amount if POINTS in named else 0}
    rank_by, in_points = measures[0], amount or 0
    if rank_by.of in ("wins", DRAWS):
        return {POINTS: in_points}
    if rank_by.of == POINTS:
        if amount is None and POINTS not in number_counters(scope):
            # Where bouts keep no score, a win is a point.
            return {POINTS: None if teams else 1}
        return {POINTS: in_points}
    # Points are a reward, so they are never added to something like `fewest fouls`.
    takes_points = not rank_by.fewest and rank_by.of != OPPONENTS_WINS
    return {rank_by.of: amount if takes_points else None, POINTS: in_points}


def _figures(block: Block, scope: Scope) -> list[str]:
    known = [POINTS, *number_counters(scope)]
    for word in block.words("walkover_adds_to"):
        if word.text in scope.findings.doubtful:
            raise AlreadyReported
        if word.text not in known:
            message = f"'{word.text}' is not points or a counter of numbers"
            raise error("unknown-name", message, word.place, suggest(word.text, known))
    return [word.text for word in block.words("walkover_adds_to")]
