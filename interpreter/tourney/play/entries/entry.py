"""What every entry has, and how one is saved. `schemas/save.schema.json` describes each kind.

A class gives its `kind`, and the key that each of its own fields is saved under. So

    Skip(bout="5f…", step="charge", who="Ann", order="reckless")

is the line {"kind": "skip", "bout": "5f…", "step": "charge", "who": "Ann", "value": "reckless"}.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from tourney.model.ruleset import Ruleset
from tourney.play.entries.rounds import RoundName, read_round, write_round
from tourney.play.entries.ruled_bout import RuledBout

FORMAT = 4
"""The version of the save format. `migrations` reads the earlier ones."""
END = "@end"
"""In place of a step: once the bout's steps are over, and before it is judged."""
CUT = "@cut"
"""In place of a step: between the last bout of a stage, and the next stage."""

Spot = tuple[str, tuple[int, ...]]
"""A step, and the iteration of each loop around it."""
T = TypeVar("T")


class _Saved(NamedTuple):
    key: str
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]
    always: bool = False


def _same(value: T) -> T:
    return value


def saved_as(
    key: str,
    default: T,
    write: Callable[[T], Any] = _same,
    read: Callable[[Any], T] = _same,
    always: bool = False,
) -> T:
    """Declares a field. With no `key` it is never saved, nor is its `default` unless `always`."""
    return field(default=default, metadata={"saved": _Saved(key, write, read, always)})


def saved_word(key: str, word: str) -> bool:
    """Declares a field of yes or no, which is saved as a word if it is yes."""
    return saved_as(key, False, write=lambda _: word, read=lambda saved: saved == word)


@dataclass(frozen=True, kw_only=True)
class Entry:
    kind: ClassVar[str]
    """Its name in a save."""
    begins_bout: ClassVar[bool] = False
    """Whether it shows that somebody has begun its bout."""
    is_carried_out: ClassVar[bool] = False
    """Whether a bout takes it in: at its `spot` or, with `from_round`, as the bout opens."""

    bout: str = ""
    """The bout's dice key in hex. It stays the same when other bouts are corrected."""
    step: str = ""
    counts: tuple[int, ...] = saved_as("counts", (), list, tuple)
    """The iteration of each loop around the step."""
    who: str = ""
    from_round: RoundName | None = saved_as("from_round", None, write_round, read_round)
    """For one that waits for its contestant's next bout, the first round that may be."""
    note: str = ""
    contest: str = ""
    """In a festival, the contest that it was typed in."""
    secret: bool = False

    @property
    def spot(self) -> Spot:
        return self.step, self.counts

    def apply(self, bout: RuledBout) -> None:
        """What it does to the contestants and their figures, if it `is_carried_out`."""

    def lasts(self, rules: Ruleset) -> bool:
        """Whether it holds for every later bout, and is not spent on the next."""
        return False

    def describe(self) -> str:
        """As it is told, or named when it is undone."""
        raise NotImplementedError

    def data(self) -> dict[str, Any]:
        found = {"kind": self.kind}
        for name, default, saved in self._fields():
            if (value := getattr(self, name)) != default or saved.always:
                found[saved.key] = saved.write(value)
        return found

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        given = ((name, saved) for name, _, saved in cls._fields() if saved.key in data)
        return cls(**{name: saved.read(data[saved.key]) for name, saved in given})

    @classmethod
    def _fields(cls) -> list[tuple[str, Any, _Saved]]:
        """The name, the default and the saved form of each that is saved."""
        found = (
            (each.name, each.default, each.metadata.get("saved", _Saved(each.name, _same, _same)))
            for each in fields(cls)
        )
        return [(name, default, saved) for name, default, saved in found if saved.key]


class Recorded(Entry):
    """An entry that is listed in the game's report, with its note."""

    def told(self) -> str:
        """The entry in words, without its note."""
        raise NotImplementedError

    def describe(self) -> str:
        return f"{self.told()}: {self.note}" if self.note else self.told()
