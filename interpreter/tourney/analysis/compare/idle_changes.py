"""Why a change to the rules may leave a bout's odds as they were."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from tourney.analysis.compare.changes import Part
from tourney.analysis.compare.unpicked import ChangeTrial
from tourney.analysis.exact.pairings import names_read
from tourney.engine.instructions.effects import Assumptions
from tourney.model.actions import Saying
from tourney.model.expressions import Const
from tourney.model.ruleset import POINTS
from tourney.model.steps import Group, Rule, Step, walk
from tourney.spelling import fold


class Why(Enum):
    NOT_TAKEN = auto()
    """Nobody took the step in the trial bouts."""
    SWITCHED_OFF = auto()
    """By the options in `names`."""
    ONLY_IN_UNTAKEN = auto()
    """It is used only by the steps in `names`, which nobody took."""
    TOURNAMENT_ONLY = auto()
    AFTERWARDS = auto()
    UNREAD = auto()
    """Nothing reads it or, for a step, the values in `names` that it changes."""
    ONLY_SAYS = auto()
    NOT_FOLLOWED = auto()
    AT_DEFAULT = auto()
    """Every contestant has the column's default."""
    NO_PLAYER = auto()
    """The rules ask who is a player's character, and nobody is."""


class IdleChange(NamedTuple):
    why: Why
    kind: str
    name: str
    names: tuple[str, ...] = ()


def idle_changes(trial: ChangeTrial, any_moved: bool) -> list[IdleChange]:
    """If some figure has moved, only the steps that never happen are worth a word."""
    finder = _Finder(trial)
    found = [each for part in trial.changes.parts if (each := finder.reason(part))]
    if any_moved:
        return [each for each in found if each.why in (Why.NOT_TAKEN, Why.SWITCHED_OFF)]
    found = [each for each in found if not any(_covers(other, each) for other in found)]
    return [*found, *finder.columns_at_default({(each.kind, each.name) for each in found})]


def _covers(reason: IdleChange, other: IdleChange) -> bool:
    """Whether a reason that is given for a step says all that the other one would."""
    if reason.kind != "step" or other.kind == "step":
        return False
    if other.why is Why.ONLY_IN_UNTAKEN:
        return other.names == (reason.name,)
    return other.why is reason.why is Why.UNREAD and other.name in reason.names


class _Finder:
    def __init__(self, trial: ChangeTrial) -> None:
        self.trial, self.changes, self.rules = trial, trial.changes, trial.after.rules
        self.named = {rule.name: rule for rule in self.rules.every_rule()}
        self.closing = {rule.name for rule in walk(self.rules.ceremony)}

    @cached_property
    def read(self) -> set[str]:
        return {POINTS, *names_read(self.rules)}

    def reason(self, part: Part) -> IdleChange | None:
        kind, name = part
        if self._is_of_the_tournament(part):
            return IdleChange(Why.TOURNAMENT_ONLY, *part)
        if kind == "step":
            return self._of_step(self.named[name]) if name in self.named else None
        if kind == "tactic":
            # The default tactic makes the choices that the others do not mention.
            used = {*self.trial.matchup.tactics, self.rules.columns.tactic.default}
            return None if name in used else IdleChange(Why.NOT_FOLLOWED, *part)
        if kind == "counter" and name not in self.read:
            return IdleChange(Why.UNREAD, *part)
        if kind == "rule" or part in (("counter", POINTS), ("column", "tactic")):
            return None
        return self._by_its_users(part)

    def _is_of_the_tournament(self, part: Part) -> bool:
        kind, name = part
        is_closing = kind == "step" and name in self.closing
        return is_closing or kind in ("stage", "requirement") or part == ("column", "name")

    def _by_its_users(self, part: Part) -> IdleChange | None:
        users = self.changes.users(part[1])
        if not users:
            return IdleChange(Why.UNREAD, *part)
        if not (users := [user for user in users if not self._is_of_the_tournament(user)]):
            return IdleChange(Why.TOURNAMENT_ONLY, *part)
        if all(kind == "step" and self._is_untaken(name) for kind, name in users):
            return IdleChange(Why.ONLY_IN_UNTAKEN, *part, tuple(name for _, name in users))
        return None

    def _is_untaken(self, name: str) -> bool:
        return name in self.named and name not in self.trial.usage.taken

    def _of_step(self, rule: Rule) -> IdleChange | None:
        part = "step", rule.name
        if isinstance(rule, Group):
            inner = [step for step in walk(rule.steps) if isinstance(step, Step)]
            is_untaken = inner and all(self._is_untaken(step.name) for step in inner)
            return self._untaken(rule) if is_untaken else None
        if self._is_untaken(rule.name):
            return self._untaken(rule)
        if rule in walk(self.rules.afterwards):
            return IdleChange(Why.AFTERWARDS, *part)
        if not self.changes.is_new(part) or rule.ending or rule.cases:
            return None
        if all(isinstance(action, Saying) for action in rule.actions):
            # A case that does nothing still keeps the later ones from being taken.
            is_case = any(rule in step.cases for step in self.rules.every_step())
            return None if is_case else IdleChange(Why.ONLY_SAYS, *part)
        values = tuple(dict.fromkeys(rule.changes()))
        is_unread = values and not any(self._is_read(value, rule) for value in values)
        return IdleChange(Why.UNREAD, *part, values) if is_unread else None

    def _is_read(self, value: str, by_other_than: Rule) -> bool:
        """A formula, a script or a pool is read under other names, so any mention counts."""
        if value in self.read or value in self.rules.counters:
            return value in self.read
        return any(name != by_other_than.name for _, name in self.changes.users(value))

    def _untaken(self, rule: Rule) -> IdleChange | None:
        """What lies inside a changed step that nobody takes needs no word of its own."""
        around = [r for r in self.named.values() if r is not rule and rule in walk([r])]
        changed = self.changes.named("step")
        if any(r.name in changed and self._is_all_untaken(r) for r in around):
            return None
        off = Assumptions(self.rules).off
        tests = (r.when for r in (*around, rule) if r in off and r.when)
        terms = (term for test in tests for term in test.walk() if isinstance(term, Const))
        if options := tuple(dict.fromkeys(term.option for term in terms if term.option)):
            return IdleChange(Why.SWITCHED_OFF, "step", rule.name, options)
        return IdleChange(Why.NOT_TAKEN, "step", rule.name)

    def _is_all_untaken(self, rule: Rule) -> bool:
        return all(self._is_untaken(r.name) for r in walk([rule]) if isinstance(r, Step))

    def columns_at_default(self, explained: set[Part]) -> Iterator[IdleChange]:
        """Those that are changed, or are read where something was changed."""
        parts = [part for part in self.changes.parts if part[0] in ("step", "formula", "counter")]
        parts += [user for n in self.changes.named("option") for user in self.changes.users(n)]
        words = {word for part in parts for word in self.changes.words_in(part)}
        if self.trial.after.favours_players and words & {"is_player", "player"}:
            yield IdleChange(Why.NO_PLAYER, "column", "player")
        seated = self.trial.after.contestants
        for name, column in self.rules.columns.attributes.items():
            part = "column", column.key
            bears = part in self.changes.parts or fold(column.key) in words
            is_usual = all(e.attributes.get(name, column.default) == column.default for e in seated)
            if bears and is_usual and column.key in self.read and part not in explained:
                yield IdleChange(Why.AT_DEFAULT, "column", name)
