"""Which of the comparisons behind a condition are worth telling."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

Side = tuple[str, Any]
"""One side of a comparison, as written and as it came out."""


class Weight(IntEnum):
    UNEQUAL = 0
    """`3 ≠ 2`."""
    GUARD = 1
    """A precondition, such as `arrows > 0` or `round < 3`."""
    DECIDING = 2


class Reason(NamedTuple):
    """`7 > 3×2`."""

    text: str
    weight: Weight
    order: tuple[Side, Side] | None = None
    """For a single `<`, `<=`, `>` or `>=`: the lesser side and the greater."""

    def follows_from(self, other: "Reason") -> bool:
        """As `1 < 6` does from `1 < 6/2`, where the 1 is the same value in both."""
        if not (self.order and other.order):
            return False
        (low, high), (other_low, other_high) = self.order, other.order
        return bool(
            (low == other_low and other_high[1] < high[1])
            or (high == other_high and other_low[1] > low[1])
        )


def deciding(reasons: Sequence[Reason]) -> str:
    """The reasons of the highest weight, leaving out any that another implies."""
    if len(reasons) == 1:
        return reasons[0].text
    most = max((reason.weight for reason in reasons), default=0)
    weighty = [reason for reason in reasons if reason.weight == most]
    needed = (reason.text for reason in weighty if not any(map(reason.follows_from, weighty)))
    return ", ".join(dict.fromkeys(needed))
