"""A stage of the tournament in words."""

from collections.abc import Iterator

from tourney.handout.parts import Item, titled
from tourney.handout.prose import spaced
from tourney.model.stages import Format, Measure, Stage
from tourney.model.values import show


def _measure(measure: Measure) -> str:
    among = " among those tied" * measure.among_tied
    return f"{'fewest' if measure.fewest else 'most'} {spaced(measure.of)}{among}"


def stage_item(stage: Stage, last: bool) -> Item:
    return Item(stage.name, titled(stage.name), " ".join(_staging(stage, last)))


def _staging(stage: Stage, last: bool) -> Iterator[str]:
    lots = f"at most {stage.deciders} times, then lots are drawn."
    if stage.format is Format.KNOCKOUT:
        yield f"a knockout. A drawn bout is fought again, {lots}"
    else:
        order = ", then ".join(map(_measure, (stage.rank_by, *stage.tie_breaks)))
        yield f"everyone meets everyone else, and is ranked by {order}."
        yield f"A tie that matters is played off, {lots}"
        if stage.leavers_count:
            worth = show(stage.walkover_points)
            yield f"If someone leaves, their results stand, and a walkover is worth {worth}."
        else:
            yield "If someone leaves, their bouts count for nobody."
    yield (
        "The winner is champion."
        if last
        else f"The best {stage.advance} go on."
        if stage.advance
        else "All go on."
    )
