"""Which of the wanted steps are inherited ones, so that only their changes need be written.

A step is the inherited one of its name, wherever that was. But some must be written out in full,
with the inherited one removed: such as a step in a new loop that holds nothing new, since there is
then no neighbour to move it beside.
"""

from collections import Counter

from tourney.loader.steps.procedures import plain_name
from tourney.workbench.builder.editing.changes import Freedom
from tourney.workbench.builder.whole_rules import Path, Whole, same
from tourney.workbench.builder.writing.own_lines import as_dict, listed_removals
from tourney.workbench.builder.writing.steps import (
    INNER,
    is_outermost,
    settings_of,
    spelt_in,
    unsigned,
)
from tourney.workbench.builder.writing.written_steps import WrittenSteps


class Lineage:
    def __init__(self, written: WrittenSteps, own: Whole, freedom: Freedom) -> None:
        """`own` is the file as it is to be, in all but its steps."""
        self._written, self._freedom = written, freedom
        self._base, self._new = written.base, written.new
        self.steps: dict[Path, Path] = {}
        """The inherited path of each wanted step that has one."""
        self.lists: dict[Path, Path] = {}
        """The same for each list of steps."""
        self._cut_off = self._inner_lists_removed()
        wanted = {unsigned(top): top for top in self._new.outermost}
        for top in self._base.outermost:
            if unsigned(top) in wanted and not _is_listed(own, top):
                self.lists[wanted[unsigned(top)]] = top
            else:
                self._cut_off.add(top)
        self._has_new_step = {
            holder
            for holder, names in self._new.lists.items()
            if not all(map(self._base.named, names))
        }
        for path in self._new.at:
            if was := self._inherited(path):
                self.steps[path] = was
                inner = (key for key in INNER if key in self._base.at[was])
                kept = (key for key in inner if (*was, key) not in self._cut_off)
                self.lists |= {(*path, key): (*was, key) for key in kept}
        self.heirs = {was: path for path, was in self.steps.items()}
        rest = (was for was in self._base.at if was not in self.heirs and not self._is_cut_off(was))
        self._uses = Counter(path[-1] for path in (*self._new.at, *rest))

    def has_left_its_list(self, path: Path) -> bool:
        return path in self.steps and self.steps[path][:-1] != self.lists.get(path[:-1])

    def is_ambiguous(self, name: str) -> bool:
        """Whether the merge may come upon two steps of that name."""
        return self._uses[name] > 1

    def _inner_lists_removed(self) -> set[Path]:
        """The inherited `steps` and `first` that the file is to remove whole."""
        found = set()
        for was, step in self._base.at.items():
            namesakes = self._new.named(was[-1])
            path = was if was in namesakes or len(namesakes) != 1 else namesakes[0]
            if (wanted := self._new.at.get(path)) is None:
                continue
            line = as_dict(self._written.of[path].settings) if path in self._written.of else {}
            for key in (key for key in INNER if key in step):
                is_replaced = key in line and key in listed_removals(line)
                if key not in wanted or (
                    is_replaced and not same(wanted[key], step[key], (*path, key))
                ):
                    found.add((*was, key))
        return found

    def _is_cut_off(self, was: Path) -> bool:
        return any(was[:n] in self._cut_off for n in range(1, len(was)))

    def _inherited(self, path: Path) -> Path | None:
        holder, name = path[:-1], path[-1]
        in_place = (*self.lists.get(holder, ()), name)
        was = in_place if in_place in self._base.at else self._movable(path)
        if not was or self._is_cut_off(was):
            return None
        is_copy = path in self._written.of and was in self._written.removals
        if is_copy and path not in self._written.change.moved:
            is_as_it_was = was == in_place and same(self._new.at[path], self._base.at[was], path)
            return was if is_as_it_was else None
        return was

    def _movable(self, path: Path) -> Path | None:
        """The inherited step of that name in another list, if a house rule can move it here."""
        holder, namesakes = path[:-1], self._base.named(path[-1])
        if len(namesakes) != 1 or self._new.named(path[-1])[1:] or self._freedom >= Freedom.COPY:
            return None
        was = namesakes[0]
        # To be changed as it moves, it must be written beneath the loop that it was in.
        if self._has_lost_its_loop(was, path) and not same(
            settings_of(self._new.at[path]), settings_of(self._base.at[was]), path
        ):
            return None
        if self.lists.get(holder) in self._base.lists:
            return was
        line = self._written.of.get(path)
        is_written_out = line and line.lies_in(holder) and not line.placement
        return was if holder in self._has_new_step and not is_written_out else None

    def _has_lost_its_loop(self, was: Path, path: Path) -> bool:
        if is_outermost(was[:-1]):
            return False
        loops = self._new.named(was[-3])
        return not loops or (loops == [path[:-2]] and path[:-2] not in self.steps)


def _is_listed(own: Whole, top: Path) -> bool:
    """Whether the file lists that outermost list, or its procedure, under `remove`."""
    lines = own
    for key in top:
        if plain_name(key) in map(plain_name, listed_removals(lines)):
            return True
        lines = as_dict(lines.get(spelt_in(lines, key)))
    return False
