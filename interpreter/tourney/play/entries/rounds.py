"""How an entry names the round from which it holds.

A correction can add a decider, or take one away. Counting rounds from the start would then point
at another round, so an entry names its round by a key:

    the bouts             key           number
    the semi-finals       (0, 1, 0)     0
    one is fought again   (0, 1, 1)     1
    the final             (0, 2, 0)     2, or 1 if a correction settles the semi-final
"""

from typing import NamedTuple


class RoundKey(NamedTuple):
    stage: int
    """Counted from 0."""
    round: int
    """As the stage numbers its rounds."""
    extra: int
    """From 1 for the round's deciders, or the later bouts of its series."""

    @property
    def just_after(self) -> "RoundKey":
        """The earliest that the next round's key can be."""
        return self._replace(extra=self.extra + 1)


RoundName = RoundKey | int
"""A round's key or its number. Saves before format 4 have numbers."""


class Round(NamedTuple):
    """Bouts that are drawn together."""

    number: int
    key: RoundKey

    def is_called(self, name: RoundName | None) -> bool:
        return name in (self.number, self.key)

    def has_reached(self, name: RoundName | None) -> bool:
        """Whether this is that round, or a later one."""
        if isinstance(name, RoundKey):
            return self.key >= name
        return name is not None and self.number >= name

    def followed_by(self, stage: int, round: int) -> "Round":
        return Round(self.number + 1, max(RoundKey(stage, round, 0), self.key.just_after))


BEFORE_THE_FIRST = Round(-1, RoundKey(-1, 0, 0))


def read_round(saved: list[int] | int) -> RoundName:
    return RoundKey(*saved) if isinstance(saved, list) else saved


def write_round(name: RoundName | None) -> list[int] | int | None:
    return list(name) if isinstance(name, RoundKey) else name
