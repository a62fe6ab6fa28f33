"""A file's lines for steps, each tied to the step that it means.

    bout:
      unhorsed: {say: Down!}      means ("bout", "tilt", "steps", "strike", "first", "unhorsed")
      remove: [aim]               removes ("bout", "tilt", "steps", "aim")

`step_lines.py` changes these lines, and `assembly.py` makes a file of them again.
"""

from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from tourney.syntax.yaml.editing import value_in
from tourney.workbench.builder.editing.changes import WholeChange
from tourney.workbench.builder.whole_rules import Path, Whole
from tourney.workbench.builder.writing import placing
from tourney.workbench.builder.writing.own_lines import (
    Versions,
    as_dict,
    is_removal,
    listed_removals,
)
from tourney.workbench.builder.writing.steps import (
    INNER,
    StepIndex,
    is_outermost,
    outermost_lists,
    unsigned,
)


class LineHome(NamedTuple):
    """The list in the file that a line is written in."""

    above: "StepLine | None"
    keys: Path
    """`("steps",)` or `("first",)` beneath the line `above`, or the path of an outermost list."""


@dataclass(eq=False)
class StepLine:
    name: str
    settings: Any
    home: LineHome
    rank: int
    """Lines that share a home are written in this order."""
    written_at: Path | None = None
    step: Path | None = None
    """The wanted step that it speaks of. None for a removal, or a line that is not understood."""
    is_listed: bool = False
    """Whether it is only a name under `remove`."""
    is_dropped: bool = False
    was_empty: bool = False

    @property
    def placement(self) -> placing.Placement:
        return placing.placement_in(self.settings)

    @property
    def says(self) -> Whole:
        """Its settings, less the lists within it."""
        return {key: value for key, value in as_dict(self.settings).items() if key not in INNER}

    def lies_in(self, holder: Path) -> bool:
        above, keys = self.home
        return (*(above.step or () if above else ()), *keys) == holder


NO_HOME = LineHome(None, ())


class WrittenSteps:
    def __init__(self, file: Versions, change: WholeChange, contest: str) -> None:
        """`contest` is what an add-on is laid on. Its lines `for` others are left alone."""
        self.change, self.contest = change, contest
        self.base, self.old, self.new = map(StepIndex, (file.base, file.old, file.new))
        self.lines: list[StepLine] = []
        self.of: dict[Path, StepLine] = {}
        """By the wanted path of its step."""
        self.spare: list[StepLine] = []
        """A step can have a second line, as when one only leads to the steps within it."""
        self.removals: dict[Path, StepLine] = {}
        """By the inherited path of what it removes."""
        self.gone: list[Path] = []
        """Where the file had the lines of the steps that the change removes."""
        self._ranks = count()
        self._new_path = {change.old_path(path): path for path in self.new.at}
        known = {unsigned(top): top for top in (*self.base.outermost, *self.old.outermost)}
        renamed = {change.old_path(top): top for top in self.new.outermost}
        for top in outermost_lists(file.own):
            holder = known.get(unsigned(top), top)
            home = LineHome(None, renamed.get(holder, holder))
            self._read_list(value_in(file.own, top), home, top, holder)

    def add(self, name: str, settings: Any, home: LineHome) -> StepLine:
        self.lines.append(StepLine(name, settings, home, next(self._ranks)))
        return self.lines[-1]

    def line(self, path: Path) -> StepLine:
        """The line of a wanted step, which is made if it has none."""
        if path not in self.of:
            self.of[path] = self.add(path[-1], {}, NO_HOME)
            self.of[path].step = path
        return self.of[path]

    def put_last(self, line: StepLine) -> None:
        line.rank = next(self._ranks)

    def placement(self, path: Path) -> placing.Placement:
        return self.of[path].placement if path in self.of else {}

    def home_in(self, holder: Path) -> LineHome:
        """Where the long form of a step in that list is written."""
        if is_outermost(holder):
            return LineHome(None, holder)
        return LineHome(self.line(holder[:-1]), holder[-1:])

    def is_standing(self, home: LineHome) -> bool:
        """Whether the file will still have that list."""
        above, keys = home
        if not above:
            return keys in self.new.outermost
        return not above.is_dropped and (not above.step or keys[0] in self.new.at[above.step])

    def _read_list(self, lines: Any, home: LineHome, at: Path, holder: Path) -> None:
        for name in listed_removals(lines):
            line = self.add(name, None, home)
            line.is_listed = True
            self._read_removal(line, holder)
        for name, settings in as_dict(lines).items():
            if name == "remove":
                continue
            line = self.add(name, settings, home)
            line.written_at, line.was_empty = (*at, name), not settings
            contests = as_dict(settings).get("for") or self.contest
            if self.contest not in ([contests] if isinstance(contests, str) else contests):
                continue
            if is_removal(settings):
                self._read_removal(line, holder)
            elif path := self.old.meant(name, holder):
                self._read_step(line, (*at, name), path)

    def _read_removal(self, line: StepLine, holder: Path) -> None:
        if path := self.base.meant(line.name, holder):
            self.removals[path] = line

    def _read_step(self, line: StepLine, at: Path, old_path: Path) -> None:
        for key in INNER:
            lines = as_dict(line.settings).get(key)
            self._read_list(lines, LineHome(line, (key,)), (*at, key), (*old_path, key))
        if not (path := self._new_path.get(old_path)):
            line.is_dropped = True
            if any(old_path[: len(each)] == each for each in self.change.removed):
                self.gone.append(at)
            return
        line.step, line.name = path, path[-1]
        if other := self.of.get(path):
            spare, line = sorted((other, line), key=lambda each: len(each.says))
            self.spare.append(spare)
        self.of[path] = line
