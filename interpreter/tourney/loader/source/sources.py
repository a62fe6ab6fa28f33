"""`Source`: a rule file laid over those that it extends, or several such files mixed."""

from collections.abc import Mapping
from dataclasses import field
from functools import cached_property

from tourney.loader.blocks import Block
from tourney.loader.source.added_names import AddedName
from tourney.loader.source.mix_trees import Clash
from tourney.model.origins import Origin
from tourney.problems import Place, Problem
from tourney.syntax.frozen import frozen


@frozen(eq=False)
class Source:
    """A rule file laid over those that it extends. Its names and types are not yet checked."""

    top: Block
    problems: tuple[Problem, ...]
    doubtful: frozenset[str]
    """Names whose definitions are faulty."""
    parent: "Source | None" = None
    """What a house rule extends, which may be a mix. For a mix, what all of its `parts` share."""
    newcomers: tuple[AddedName, ...] = ()
    touched: Mapping[str, Place] = field(default_factory=dict)
    common_loop_counts: bool = False
    """Whether a loop's count is the same for everyone, as it is in the oldest saves."""
    origin: Origin | None = None
    """Set only for a saved game, which keeps this in place of the files that were extended."""
    own: "Source | None" = None
    """A house rule as it was written, before it was laid over its `parent`."""
    parts: tuple["Source", ...] = ()
    """Set only for a mix, which is no file: the rules that were listed, in that order."""
    clashes: tuple[Clash, ...] = ()
    """What the `parts` disagree on, for the file that joins them to settle."""
    add_ons: tuple[str, ...] = ()
    """What `--with` gave, as it was typed. A festival hands these on to its contests."""
    trusted: bool = False
    """Whether it is a shipped contest alone and unedited, which need not be checked to be used."""

    @property
    def file(self) -> str:
        return self.top.place.file

    @cached_property
    def layers(self) -> tuple["Source", ...]:
        """Each file that went into it, once, and after all that the file builds on."""
        beneath = self.parts or ((self.parent,) if self.parent else ())
        found = dict.fromkeys(layer for each in beneath for layer in each.layers)
        return (*found, *(() if self.parts else (self,)))

    @property
    def is_mixed(self) -> bool:
        return bool(self.parts) or bool(self.parent and self.parent.is_mixed)

    @property
    def before(self) -> "Source | None":
        """What to compare it with: the rules without `--with`, or without a house rule's list."""
        if self.add_ons and self.parts:
            return self.parts[0]
        return self.parent.parent if self.parent and self.parent.parts else self.parent
