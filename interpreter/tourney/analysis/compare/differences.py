"""Pairs up the figures of two playtests, and says how far each has moved."""

from collections.abc import Sequence
from dataclasses import dataclass

from tourney.analysis.compare.figures import Figure

GROUPS = (
    "bout",
    "rule",
    "attribute",
    "tactic",
    "player",
    "tournament",
    "champion",
    "best play",
    "given away",
)
_TOO_SMALL = 0.0005


@dataclass(frozen=True)
class Difference:
    group: str
    of: tuple[str, ...]
    name: str
    is_chance: bool
    before: float | None
    after: float | None
    noise: float
    runs: int | None
    """How many trials it comes from, if either side is not exact."""

    @property
    def difference(self) -> float | None:
        if self.before is None or self.after is None:
            return None
        return self.after - self.before

    @property
    def size(self) -> float:
        """A measure for ranking changes: a chance's difference, or half a number's relative one.

        It is 0 for a change that is too small to print, or is within the noise.
        """
        moved = abs(self.difference or 0)
        if moved <= self.noise or moved < _TOO_SMALL:
            return 0
        if self.is_chance:
            return moved
        return moved / max(abs(self.before or 0), abs(self.after or 0)) / 2


def differences(before: Sequence[Figure], after: Sequence[Figure]) -> list[Difference]:
    old, new = ({(f.group, f.of): f for f in figures} for figures in (before, after))
    found = []
    for key, figure in (old | new).items():
        # A rule that one side lacks never happens there.
        missing = 0.0 if figure.group in ("rule", "best play") else None
        was, now = (side[key].value if key in side else missing for side in (old, new))
        noise = sum(side[key].noise ** 2 for side in (old, new) if key in side) ** 0.5
        runs = max(side[key].runs or 0 for side in (old, new) if key in side) or None
        found.append(Difference(*key, figure.name, figure.is_chance, was, now, noise, runs))
    return sorted(found, key=lambda change: GROUPS.index(change.group))
