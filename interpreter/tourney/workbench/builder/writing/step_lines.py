"""Works out what a file must say of its steps and cases: the reverse of `by_name.py`.

    inherited                   wanted                      house rule
    tilt:                       tilt:                       bout:
      steps: {aim, strike}        steps: {strike, bow}        bow: {after: strike, say: Bows}
                                                              aim: {remove: yes}

The lines of the steps that have changed get new settings, a `before` or an `after`, and a home in
the file. All other lines stay as they were written.
"""

from tourney.syntax.yaml.editing import CannotEdit
from tourney.workbench.builder.editing.changes import Freedom
from tourney.workbench.builder.whole_rules import Path, identical
from tourney.workbench.builder.writing import placing
from tourney.workbench.builder.writing.lineage import Lineage
from tourney.workbench.builder.writing.own_lines import OwnLines, Versions, as_dict
from tourney.workbench.builder.writing.steps import is_outermost, outermost, settings_of
from tourney.workbench.builder.writing.written_steps import LineHome, StepLine, WrittenSteps


class StepLines:
    def __init__(self, writer: OwnLines, written: WrittenSteps, lineage: Lineage) -> None:
        self.writer, self.written, self.lineage = writer, written, lineage
        self.freedom, self.change = writer.freedom, writer.change
        self.base, self.old, self.new = written.base, written.old, written.new
        self.homeless: set[Path] = set()
        """The steps whose lines cannot stay where they are."""
        self.in_long_form: set[Path] = set()
        """The steps that are written in order in their own list, and so need no neighbour."""
        self.anchors: set[Path] = set()
        """The inherited steps that must stay in their list until others are put beside them."""

    def rewrite(self) -> None:
        """Changes the `written` lines. Raises CannotEdit if that needs more freedom."""
        for line in self.written.spare:
            line.is_dropped = self.freedom >= Freedom.WRITE_AGAIN or line.step in self.change.moved
        for path in self.new.at:
            self._write_settings(path)
        for holder, names in self.new.lists.items():
            if self.freedom >= Freedom.WRITE_AGAIN or self._has_changed(holder, names):
                self._put_in_order(holder, names)
        self._remove_the_rest()
        self._find_homes()
        if self.freedom > Freedom.KEEP:
            self._rank_ways_down()

    def _write_settings(self, path: Path) -> None:
        old_path, was = self.change.old_path(path), self.lineage.steps.get(path)
        old, new, line = self.old.at.get(old_path), self.new.at[path], self.written.of.get(path)
        afresh = (
            self.freedom >= Freedom.WRITE_AGAIN
            or old_path != path
            or self._may_start_or_stop_inheriting(path)
        )
        if afresh or old is None or not identical(settings_of(old), settings_of(new)):
            base = self.base.at[was] if was else None
            settings = self.writer.of(
                path, Versions(line and line.settings, base, old, new), afresh
            )
            if line or settings is not None:
                self.written.line(path).settings = settings or {}
        if self.freedom >= Freedom.WRITE_AGAIN or old_path[:-1] != self.change.old_path(path[:-1]):
            self.homeless.add(path)

    def _may_start_or_stop_inheriting(self, path: Path) -> bool:
        removals = self.written.removals
        if was := self.lineage.steps.get(path):
            return was in removals or (
                not self.lineage.has_left_its_list(path)
                and self.new.at[path] == self.base.at[was] != self.old.at.get(path)
            )
        return any(was not in removals for was in self.base.named(path[-1]))

    def _has_changed(self, holder: Path, names: list[str]) -> bool:
        if self.change.old_path(holder) != holder or self.old.lists.get(holder) != names:
            return True
        paths = ((*holder, name) for name in names)
        lines = (self.written.line(path) for path in paths if path not in self.lineage.steps)
        is_add_on = bool(self.written.contest)
        return not all(
            line.written_at and (line.placement or line.lies_in(holder) or is_add_on)
            for line in lines
        )

    def _put_in_order(self, holder: Path, names: list[str]) -> None:
        written = {name: self.written.placement((*holder, name)) for name in names}
        old = set(self.old.lists.get(self.change.old_path(holder), ()))
        moved = {name for name in names if (*holder, name) in self.change.moved or name not in old}
        kept = {
            name
            for name in (names if self.freedom is Freedom.KEEP else ())
            if name not in moved and all(other in written for other in written[name].values())
        }
        placed = {name for name in names if written[name]}
        fixed = self._unmoved(holder, names, moved | placed) or self._anchor(holder)
        fixed = fixed or self._written_in_order(
            holder, [n for n in names if n not in placed & kept]
        )
        wanted = placing.placements(names, fixed, written)
        for name in names:
            path, placement = (*holder, name), wanted.get(name, {})
            is_new = path not in self.lineage.steps
            # An add-on's new step may go last without saying so.
            says_enough = name in placed or (is_new and self.written.contest)
            if (placement and name in kept and says_enough) or not (placement or name in placed):
                continue
            line = self.written.line(path)
            line.settings = placing.with_placement(as_dict(line.settings), placement)
            if placement and (name in moved or self.freedom > Freedom.KEEP):
                self.written.put_last(line)
            if is_new and name not in placed:
                self.homeless.add(path)

    def _inherited_paths(self, holder: Path) -> list[Path]:
        was = self.lineage.lists.get(holder, ())
        return [(*was, name) for name in self.base.lists.get(was, ())]

    def _unmoved(self, holder: Path, names: list[str], moved: set[str]) -> list[str]:
        heirs = map(self.lineage.heirs.get, self._inherited_paths(holder))
        stayed = [heir[-1] for heir in heirs if heir and heir[:-1] == holder]
        return placing.unmoved(stayed, names, moved)

    def _anchor(self, holder: Path) -> list[str]:
        """An inherited step that is on its way out, for a list in which none stays."""
        for was in self._inherited_paths(holder):
            if was in self.lineage.heirs or not self.new.named(was[-1]):
                self.anchors.add(was)
                return [was[-1]]
        return []

    def _written_in_order(self, holder: Path, names: list[str]) -> list[str]:
        own = [name for name in names if (*holder, name) not in self.lineage.steps]
        if not own:
            raise CannotEdit
        for name in own:
            self.in_long_form.add((*holder, name))
            self.written.put_last(self.written.line((*holder, name)))
        return own

    def _remove_the_rest(self) -> None:
        """Removals go last, so that other lines can still name what is removed."""
        holders = {was: holder for holder, was in self.lineage.lists.items()}
        for was in self.base.at:
            line, heir = self.written.removals.get(was), self.lineage.heirs.get(was)
            if heir and was in self.anchors:
                self.written.put_last(self.written.line(heir))
            is_needed = was[:-1] in holders and not heir
            if line and is_needed and self._still_serves(line, was):
                if was in self.anchors or self.freedom > Freedom.KEEP:
                    self.written.put_last(line)
                continue
            if line:
                line.is_dropped = True
            if is_needed:
                self._add_removal(was[-1], holders[was[:-1]], line)

    def _still_serves(self, removal: StepLine, was: Path) -> bool:
        """A list under `remove` takes effect first, and a step's own line only in its turn."""
        is_in_time = was not in self.anchors if removal.is_listed else not self.new.named(was[-1])
        may_stay = self.freedom < Freedom.WRITE_AGAIN
        return may_stay and is_in_time and self.written.is_standing(removal.home)

    def _add_removal(self, name: str, holder: Path, earlier: StepLine | None) -> None:
        copies = self.new.named(name)
        is_near = all(outermost(path) == outermost(holder) for path in copies)
        is_clear = is_near and len(self.base.named(name)) == 1
        home = self.written.home_in(outermost(holder) if is_clear else holder)
        line = self.written.add(name, {"remove": "yes"}, home)
        line.is_listed = bool(copies)
        line.written_at = earlier.written_at if earlier and not copies else None

    def _find_homes(self) -> None:
        """A home may need a line of its own, and a line that becomes a home may have to move."""
        lines = self.written.lines
        while True:
            homes = [line.home for line in lines]
            owners = {line.home.above for line in lines if not line.is_dropped}
            for line in list(lines):
                if line.step and not line.is_dropped:
                    line.home = self._home(line, line.step, line in owners)
            if homes == [line.home for line in lines]:
                return
            self.homeless.clear()

    def _home(self, line: StepLine, path: Path, has_lines_within: bool) -> LineHome:
        if path in self.in_long_form:
            return self.written.home_in(path[:-1])
        is_settled = path not in self.homeless and self.written.is_standing(line.home)
        has_left = self.lineage.has_left_its_list(path)
        if has_left and self.written.of[path] is line:
            source = self.lineage.steps[path][:-1]
            if has_lines_within or line.says.keys() - line.placement.keys():
                return self._home_in_inherited(source)
            if not is_settled and outermost(source) != outermost(path):
                return LineHome(None, ("bout",))
        names = [*line.placement.values(), *([line.name] if path in self.lineage.steps else [])]
        is_ambiguous = any(map(self.lineage.is_ambiguous, names))
        if is_settled and not (is_ambiguous and self.freedom > Freedom.KEEP):
            return line.home
        if is_ambiguous and not has_left:
            return self.written.home_in(path[:-1])
        # Only `bout` reaches into a list that is new, or that has come from another section.
        top, lists = outermost(path), self.lineage.lists
        is_in_reach = lists.get(top) == outermost(lists.get(path[:-1], lists.get(top, top)))
        return LineHome(None, top if is_in_reach else ("bout",))

    def _home_in_inherited(self, holder: Path) -> LineHome:
        """Only in its long form can a step be both changed and moved to another list."""
        if is_outermost(holder):
            return LineHome(None, holder)
        if not (owner := self.lineage.heirs.get(holder[:-1])):
            raise CannotEdit
        return self.written.home_in((*owner, holder[-1]))

    def _rank_ways_down(self) -> None:
        """A line takes effect when the one above it does, so that one goes where it must."""
        placed = (line for line in self.written.lines if line.placement and not line.is_dropped)
        for line in sorted(placed, key=lambda each: each.rank):
            above = line.home.above
            while above and above.step in self.lineage.steps and not above.placement:
                above.rank, above = line.rank, above.home.above
