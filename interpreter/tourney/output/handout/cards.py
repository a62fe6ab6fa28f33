"""Every rule's words, each on its own, for an editor to show on the rule's card.

A handout leaves out what the options switch off, and what no bout can reach. Here those are worded
too, naming the options: "If the option “mercy” is on and Swing is less than 5, you lose the bout."
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import NamedTuple

from tourney.model.actions import RollOrChoice
from tourney.model.expressions import Const, Expr, Narration, Preference
from tourney.model.fields import Field
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step
from tourney.model.tables import YES_NO, Menu, MenuEntry, Table
from tourney.model.values import Kind, Value
from tourney.output.handout import sheets
from tourney.output.handout.bout import outcome
from tourney.output.handout.bout.actions import StepWording, clause
from tourney.output.handout.bout.people import taking
from tourney.output.handout.bout.steps import StepWriter
from tourney.output.handout.bout.tactics import plans_in_words
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.quoting import quoted
from tourney.output.handout.expressions.shapes import figure
from tourney.output.handout.parts import Item, sentence, worded
from tourney.output.handout.sections import formula_item, requirement_item, stage_in_words
from tourney.output.words import spaced, titled
from tourney.problems import Place
from tourney.spelling import series

_FEW = 6
"""The most rows or entries that a sentence names."""


class _Placed(NamedTuple):
    rule: Rule
    around: tuple[Rule, ...]
    """The rules that it lies in, whose `who` settles who "you" are. The outermost is first."""
    after_a_case: bool


class CardWriter:
    """Each method gives None for a name that the rules do not have."""

    def __init__(self, rules: Ruleset, in_force: Sequence[Rule]) -> None:
        """`in_force` are those of the bout's steps that count towards who can win."""
        self.rules, self.prose = rules, Prose(rules)
        self._writer = writer = StepWriter(rules, self.prose)
        items = list(writer.items(in_force))
        self._taken = set(writer.taken)
        items += [*writer.items(rules.afterwards), *writer.items(rules.ceremony)]
        items += [item for written in writer.procedures.values() for item in written]
        self._items = {item.key: item for item in items}
        self._placed = {each.rule.name: each for each in reversed([*_placed(rules.sections, ())])}

    @cached_property
    def _by_name(self) -> StepWriter:
        return StepWriter(self.rules, Prose(self.rules, naming_options=True))

    def rule(self, name: str) -> Item | None:
        """A step, a case or a group."""
        if name in self._items or name not in self._placed:
            return self._items.get(name)
        rule, around, after_a_case = self._placed[name]
        is_settled = rule.when is not None and self.prose.answer(rule.when) is not None
        for writer in (self._by_name,) if is_settled else (self._writer, self._by_name):
            with _seen_inside(around, writer.prose):
                if item := writer.alone(rule, after_a_case):
                    return item
        return worded(name, "", "Does nothing yet.", rule.explain)

    def procedure(self, name: str) -> Item | None:
        for group in self.rules.every_rule():
            if isinstance(group, Group) and group.procedure and group.procedure.name == name:
                text = "Steps to take when a rule says so."
                if given := series(map(titled, group.procedure.parameters)):
                    text += f" The rule that sends you here gives {given}."
                return worded(name, "", text, group.explain)
        return None

    def option(self, name: str) -> Item | None:
        field = self.rules.options.get(name)
        return _plain(_option(field, self.rules.settings[name])) if field else None

    def column(self, name: str) -> Item | None:
        columns = self.rules.columns
        if name == "name":
            pattern = self.rules.npc_name.replace("$name", "…")
            return _plain(f"Made-up entrants are called “{pattern}”." if pattern else "Their name.")
        if name == "tactic":
            return _plain(f"How they decide. A blank means {figure(columns.tactic.default)}.")
        return next((sheets.column(f) for f in columns.attributes.values() if f.key == name), None)

    def requirement(self, name: str) -> Item | None:
        need = next((each for each in self.rules.requirements if each.name == name), None)
        return requirement_item(need, self._prose_for(need.need)) if need else None

    def counter(self, name: str) -> Item | None:
        counter = self.rules.counters.get(name)
        return sheets.counter(counter, (), self.rules, self.prose) if counter else None

    def formula(self, name: str) -> Item | None:
        formula = self.rules.formulas.get(name)
        return formula_item(formula, self._prose_for(formula.value)) if formula else None

    def table(self, name: str) -> Item | None:
        table = self.rules.tables.get(name)
        return _plain(_table(table)) if table else None

    def menu(self, name: str) -> Item | None:
        menu = self.rules.menus.get(name)
        labels = [spaced(entry.label) for entry in menu.entries] if menu else []
        return _plain(f"A choice of {_some(labels, 'or')}.") if labels else None

    def entry(self, menu_name: str, label: str) -> Item | None:
        if not (menu := self.rules.menus.get(menu_name)):
            return None
        return next((_plain(_entry(menu, e)) for e in menu.entries if e.label == label), None)

    def tactic(self, name: str) -> Item | None:
        if not (tactic := self.rules.tactics.get(name)):
            return None
        plans = (self.plan(name, step) for step in tactic.decisions)
        plain = " ".join(item.text for item in plans if item) or "Has no ways of its own."
        is_default = name == self.rules.columns.tactic.default and len(self.rules.tactics) > 1
        note = " The default." if is_default else ""
        own = sentence(tactic.about)
        return Item(name, "", (own or plain) + note, plain=plain + note, own=own)

    def plan(self, tactic: str | None, decision: str, case: Place | None = None) -> Item | None:
        """What a tactic does at a decision, or just its plan that is written at `case`."""
        step = self._placed[decision].rule if decision in self._placed else None
        if not (isinstance(step, Step) and step.decision):
            return None
        by_tactic = step.decision.plans
        plans = [p for name in by_tactic if tactic in (name, None) for p in by_tactic[name]]
        prose = self.prose
        if case:
            plans = [plan for plan in plans if plan.place == case][:1]
            prose = self._prose_for(plans[0].when) if plans and plans[0].when else prose
        return _plain(plans_in_words(step, plans, prose)) if plans else None

    def stage(self, name: str) -> Item | None:
        stage = next((each for each in self.rules.stages if each.name == name), None)
        return _plain(sentence(stage_in_words(stage, self.rules))) if stage else None

    def seats(self) -> Item:
        return outcome.seats(self.rules)

    def winner(self) -> Item:
        return outcome.winner(self.rules, self._taken, self.prose)

    def meaning(self, reading: Expr | Narration | Preference, rule: str = "") -> str:
        """One setting in words. `rule` is the step or group that it belongs to, if any."""
        prose = self._prose_for(reading) if isinstance(reading, Expr) else self.prose
        with _seen_inside(self._down_to(rule), prose):
            if isinstance(reading, Narration):
                return quoted(reading, prose)
            if isinstance(reading, Preference) and reading.of.type != YES_NO:
                return prose.ranking((reading,)) + _after_a_stop(prose.asides())
            holds = not (isinstance(reading, Preference) and reading.lowest)
            expr = prose.fold(reading.of if isinstance(reading, Preference) else reading)
            is_test = expr.type == YES_NO and not isinstance(expr, Const)
            text = prose.condition(expr, holds) if is_test else prose.value(expr)
            return text + _after_a_stop(prose.asides())

    def picking(self, name: str) -> str:
        """What a step chooses, takes, draws or throws again."""
        step = self._placed[name].rule if name in self._placed else None
        if not (isinstance(step, Step) and (action := step.find(RollOrChoice))):  # type: ignore[type-abstract]
            return ""
        with _seen_inside(self._down_to(name), self.prose):
            text = clause(action, StepWording(self.prose, None, step))
            return text + _after_a_stop(self.prose.asides())

    def _down_to(self, name: str) -> tuple[Rule, ...]:
        placed = self._placed.get(name)
        return (*placed.around, placed.rule) if placed else ()

    def _prose_for(self, expr: Expr) -> Prose:
        """If the options make it a plain yes, no or 0, it says more to name them."""
        folded = self.prose.fold(expr)
        says_little = isinstance(folded, Const) and (expr.type == YES_NO or not folded.value)
        return self._by_name.prose if says_little and expr.names else self.prose


def _placed(rules: Sequence[Rule], around: tuple[Rule, ...]) -> Iterator[_Placed]:
    are_cases = bool(around) and isinstance(around[-1], Step)
    for number, rule in enumerate(rules):
        yield _Placed(rule, around, are_cases and number > 0)
        if isinstance(rule, Step):
            yield from _placed(rule.cases, (*around, rule))
        else:
            # In a procedure, "you" are whoever was sent there.
            yield from _placed(rule.steps, () if rule.procedure else (*around, rule))


@contextmanager
def _seen_inside(rules: Sequence[Rule], prose: Prose) -> Iterator[None]:
    with ExitStack() as views:
        for rule in rules:
            views.enter_context(taking(rule, prose))
        yield


def _plain(text: str) -> Item:
    return Item("", "", text)


def _after_a_stop(asides: str) -> str:
    return f".{asides}" if asides else ""


def _some(words: Sequence[str], conjunction: str) -> str:
    if len(words) > _FEW:
        words = [*words[: _FEW - 1], f"{len(words) - _FEW + 1} more"]
    return series(words, conjunction)


def _option(field: Field, value: Value) -> str:
    text = f"Set to {figure(value) or 'none'}."
    if field.kind is Kind.YES_NO:
        text = "Switched on." if value else "Switched off."
    elif field.labels and field.kind is not Kind.LIST:
        text += f" It can be {series(map(spaced, field.labels), 'or')}."
    elif field.range:
        text += f" It can be {figure(field.range)}."
    return f"{sentence(field.about)} {text}".lstrip()


def _table(table: Table) -> str:
    rows, *columns = ([figure(key) for key in axis.keys] for axis in table.axes)
    if columns:
        return f"A row for {_some(rows, 'and')}. A column for {_some(columns[0], 'and')}."
    cells = (figure(cell) or "nothing" for cell in table.cells)
    gives = [f"{row} gives {cell}" for row, cell in zip(rows, cells, strict=True)]
    return sentence(_some(gives, "and"))


def _entry(menu: Menu, entry: MenuEntry) -> str:
    at = menu.entries.index(entry)
    cells = {name: data.cells[at] for name, data in menu.data.items()}
    facts = [
        spaced(name) if cell is True else f"{spaced(name)} {figure(cell)}"
        for name, cell in cells.items()
        if cell and figure(cell) != "0"
    ]
    also = f"also called {series(entry.also, 'or')}" if entry.also else ""
    said = filter(None, (entry.about, ", ".join(facts), also))
    return " ".join(map(sentence, said)) or f"One of the {titled(menu.name)}."
