"""Remembers workings and events, since the same ones come up in bout after bout.

Of 16,000 rolls of `d20 + bonus`, only a few dozen differ. A working is made from nothing but the
numbers behind it, so those are its key, and `d20[14]+5` is written once. Likewise an event's key is
its fields, so all the bouts in which Ann chooses 9 for her Force share one event.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tourney.engine.columns.numbers import Column
from tourney.engine.trace.reader import Reader, Spot
from tourney.model.events import Event
from tourney.model.expressions import Const, Iteration, Thrown
from tourney.model.steps import Rule

Found = TypeVar("Found")
Made = TypeVar("Made", bound=Event)

_MOST_KEPT = 40_000
_MISSING: Any = object()


@dataclass
class _Memo:
    results: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    asked: int = 0

    def worth(self) -> float:
        """How often each of its results has been wanted."""
        return self.asked / len(self.results) if self.results else math.inf


class EventCache:
    """For the bouts of one machine, whose codes the keys are in."""

    def __init__(self) -> None:
        self._memos: dict[Hashable, _Memo] = {}
        self._kept = 0
        """How many results the memos hold."""

    def each(
        self,
        topic: Hashable,
        readers: Sequence[Reader],
        spots: Sequence[Spot],
        find: Callable[[Spot], Found],
    ) -> list[Found]:
        """`find` for each spot. It may use only the `topic`, and what `readers` have worked out."""
        # The working of a `where` is not in the trace, but is found entry by entry.
        if readers[0].batch.size == 1 or any(
            isinstance(part, Iteration) for read in readers for part in read.trace
        ):
            return list(map(find, spots))
        numbers = [(read, *each) for read in readers for each in _numbers(read)]
        columns = [read.cells(column, spots) for read, _, column in numbers]
        keys = _lines(columns, len(spots))
        topic = topic, *(meaning for _, meaning, _ in numbers)
        return self._look_up(topic, keys, lambda at: find(spots[at]))

    def events(
        self,
        rule: Rule,
        kind: type[Made],
        count: int,
        fields: Mapping[str, Any],
        symbols: Mapping[str, str],
    ) -> list[Made]:
        """A field that is a list has an item for each event. Any other is the same for all."""
        varying = {name: each for name, each in fields.items() if type(each) is list}
        alike = {name: value for name, value in fields.items() if name not in varying}
        keys = _lines(list(varying.values()), count)
        given = {**alike, "rule": rule.name, "symbols": symbols}

        def make(at: int) -> Made:
            for name, column in varying.items():
                given[name] = column[at]
            return kind(**given)

        topic = rule, kind.__name__, tuple(varying), tuple(alike.items())
        return self._look_up(topic, keys, make)

    def _look_up(
        self, topic: Hashable, keys: list[tuple[Any, ...]], find: Callable[[int], Found]
    ) -> list[Found]:
        """For a key that is new, `find` is given its place among the keys."""
        while self._kept > _MOST_KEPT:
            poorest = min(self._memos, key=lambda topic: self._memos[topic].worth())
            self._kept -= len(self._memos.pop(poorest).results)
        memo = self._memos.setdefault(topic, _Memo())
        memo.asked += len(keys)
        results, found = memo.results, []
        for at, key in enumerate(keys):
            if (result := results.get(key, _MISSING)) is _MISSING:
                result = results[key] = find(at)
                self._kept += 1
            found.append(result)
        return found


def _lines(columns: Sequence[Sequence[Any]], count: int) -> list[tuple[Any, ...]]:
    return list(zip(*columns, strict=True)) if columns else [()] * count


def _numbers(read: Reader) -> Iterator[tuple[Hashable, Column]]:
    """Each column that a working can read, with what it stands for."""
    for part, column in read.trace.items():
        if not isinstance(part, Const):
            yield part, column
        notes = read.batch.notes.get(part.column, ()) if isinstance(part, Thrown) else ()
        for sign, throw, handful in notes:
            # The most dice that anyone throws decides where a die's further throws lie.
            yield (sign, throw.term, int(throw.count.max())), throw.count
            for name in ("mask", "sides", "edge", "target"):
                if (asked := getattr(throw, name)) is not None:
                    yield name, asked
            for name in ("faces", "drawn", "values", "showing", "kept"):
                yield from ((name, die) for die in getattr(handful, name))
