"""What an edit does to the whole rules, and how freely a file may be rewritten to say so."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from tourney.syntax.yaml.editing import CannotEdit
from tourney.workbench.builder.whole_rules import Path, Whole

GONE = "it is no longer there"


@dataclass(frozen=True)
class WholeChange:
    wanted: Whole
    made: Path | None = None
    """What was added, moved or renamed."""
    moved: Mapping[Path, Path] = field(default_factory=dict)
    """The old path of each thing that was moved or renamed, by its new one."""
    removed: tuple[Path, ...] = ()
    """These may take their comments with them."""

    def old_path(self, path: Path) -> Path:
        for n in range(len(path), 0, -1):
            if path[:n] in self.moved:
                return (*self.moved[path[:n]], *path[n:])
        return path


class Freedom(IntEnum):
    """Each is tried only if the merge does not give the wanted rules with those above it."""

    KEEP = 0
    """Only lines for what has changed are touched."""
    PLACE_AGAIN = 1
    """In a list whose order has changed, each `before` and `after` is chosen afresh."""
    WRITE_AGAIN = 2
    """The line of every step is written afresh."""
    COPY = 3
    """A step that has left its loop is removed there, and written out where it now is."""
    REPLACE = 4
    """Each section that has changed is removed, and written out."""


def with_member(holder: Whole, name: str, value: object, before: str | None) -> None:
    """Puts `name` into the `holder`, ahead of its sibling `before`, or else last."""
    if before is not None and before not in holder:
        raise CannotEdit(f"'{before}', which it was to go before, is no longer there")
    names = list(holder)
    following = names[names.index(before) :] if before is not None else []
    holder[name] = value
    for each in following:
        holder[each] = holder.pop(each)
