"""Reads a rule file's worked examples."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.chances.figures import Stated
from tourney.analysis.chances.reading import read_chances
from tourney.analysis.solve.best import with_best
from tourney.engine.referee.teams import PARTY
from tourney.loader.blocks import Block, scalars
from tourney.loader.findings import Findings
from tourney.model.actions import Decision, RollOrChoice
from tourney.model.entrants import Entrant, with_defaults
from tourney.model.fields import Field
from tourney.model.keys import LotOf
from tourney.model.lists import read_entries, spellings_of
from tourney.model.offers import Parts
from tourney.model.orders import ORDERS
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step
from tourney.model.tables import NUMBER, YES_NO, Type
from tourney.model.values import Kind, Value, as_number
from tourney.problems import Place, TourneyError, error
from tourney.roster.headings import Headings
from tourney.roster.records import Cell, filled_in
from tourney.spelling import fold, suggest
from tourney.syntax.yaml.tree import KeyValue, Scalar

OUTCOMES = {"won": YES_NO, "drew": YES_NO, "out": YES_NO, "place": NUMBER}
SUCCESS = "success"
_OF_A_CHALLENGE = {SUCCESS: YES_NO, "won": YES_NO, "out": YES_NO}


class Expected(NamedTuple):
    name: str
    about: str
    """`value`, `rule`, `requirement` or `outcome`."""
    value: Value
    place: Place
    kind: Kind = Kind.YES_NO
    parts: tuple[str, ...] = ()
    """For a script, the name of each of its choices."""


@dataclass
class Part:
    """One contestant's share of an example."""

    entrant: Entrant
    has_tactic: bool
    counters: dict[str, Value] = field(default_factory=dict)
    inputs: dict[str, list[Scalar]] = field(default_factory=dict)
    """For each step, the dice or the choice for each time that it is taken."""
    expected: list[Expected] = field(default_factory=list)


@dataclass(frozen=True)
class Example:
    name: str
    place: Place
    options: Mapping[str, str]
    parts: tuple[Part, ...]
    chances: tuple[Stated, ...] = ()
    """What it states in place of dice and results."""


def read_examples(top: Block, rules: Ruleset, findings: Findings) -> list[Example]:
    reader = _Reader(rules, findings)
    found = (findings.attempt(reader.example, block) for block in top.blocks("examples"))
    return [example for example in found if example]


class _Reader:
    def __init__(self, rules: Ruleset, findings: Findings) -> None:
        self.rules, self.findings = rules, findings
        self.named = {rule.name: rule for rule in rules.every_rule()}
        self.types = dict(_types(rules))
        self.headings = Headings(rules.columns)
        self.outcomes = _OF_A_CHALLENGE if rules.challenge else OUTCOMES

    @cached_property
    def _with_best(self) -> "_Reader":
        return _Reader(with_best(self.rules), self.findings)

    def example(self, block: Block) -> Example:
        if block.one_of("expect", "chances") != "chances":
            return self._with_dice(block)
        names_a_tactic = any("tactic" in given for given in block.blocks("given"))
        return (self._with_best if names_a_tactic else self)._with_chances(block)

    def _options(self, block: Block) -> dict[str, str]:
        options = {}
        for key, value in block.lines("options"):
            with self.findings.collecting():
                if key.text not in self.rules.options:
                    message = f"there is no option called '{key.text}'"
                    hint = suggest(key.text, self.rules.options)
                    raise error("unknown-option", message, key.place, hint)
                options[key.text] = _text(KeyValue(key, value))
                self.rules.options[key.text].read(options[key.text], value.place)
        return options

    def _given(self, block: Block) -> list[Block]:
        """The contestants in seat order. One who is called after a seat sits in it."""
        given, seats = block.blocks("given"), self.rules.seat_names
        if len(given) != len(seats):
            return given
        named = {fold(each.name): each for each in given}
        seated = [named.get(fold(seat)) for seat in seats]
        rest = (each for each in given if each not in seated)
        return [each or next(rest) for each in seated]

    def _with_chances(self, block: Block) -> Example:
        options, parts = self._options(block), list(map(self._part, self._given(block)))
        for given, part in zip(self._given(block), parts, strict=True):
            for name in (*part.inputs, *([ORDERS] if part.entrant.orders else [])):
                message = f"'{name}' cannot be given in an example that states chances"
                hint = (
                    "it covers every way that the dice can fall, and a  tactic  makes the choices"
                )
                place = given.at(name) if name in given else given.place
                self.findings.problems += error("bad-example", message, place, hint).problems
        if not block.lines("chances"):
            hint = "under 'chances', write a line such as  Ann: {won: 50% to 70%}"
            raise error("missing", f"the example '{block.name}' states nothing", block.place, hint)
        if self.rules.per_side > 1 and all(part.entrant.team for part in parts):
            teams = [fold(part.entrant.team) for part in parts]
            parts.sort(key=lambda part: teams.index(fold(part.entrant.team)))
        self._check_seats(block, len(parts))
        self._name_sides(parts)
        try:
            matchup = Matchup(self.rules, [part.entrant for part in parts])
        except TourneyError as refusal:
            fault = refusal.problems[0]
            raise error(fault.code, fault.message, block.at("given")) from refusal
        parts.sort(key=lambda part: matchup.names.index(part.entrant.name))
        chances = read_chances(block, matchup, self.findings)
        return Example(block.name, block.place, options, tuple(parts), chances)

    def _with_dice(self, block: Block) -> Example:
        options = self._options(block)
        parts = {given.name: self._part(given) for given in self._given(block)}
        for line in block.lines("expect"):
            with self.findings.collecting():
                if line.key.text == SUCCESS and isinstance(line.value, Scalar) and parts:
                    next(iter(parts.values())).expected.append(self._success(line))
                    continue
                expected = Block.of(line)
                if expected.name not in parts:
                    message = f"nobody called '{expected.name}' is listed under 'given'"
                    hint = suggest(expected.name, parts)
                    raise error("unknown-entrant", message, expected.place, hint)
                for entry in expected.entries.values():
                    with self.findings.collecting():
                        parts[expected.name].expected.append(self._expected(entry))
        if not any(_expects(line) for line in block.lines("expect")):
            hint = "under 'expect', name a contestant and what they end with; or state 'chances'"
            raise error("missing", f"the example '{block.name}' expects nothing", block.place, hint)
        if any(e.about != "requirement" for p in parts.values() for e in p.expected):
            self._check_seats(block, len(parts))
        self._name_sides(list(parts.values()))
        return Example(block.name, block.place, options, tuple(parts.values()))

    def _check_seats(self, block: Block, given: int) -> None:
        sides, over = divmod(given, self.rules.per_side)
        if over or sides not in self.rules.seats:
            what = f"teams of {self.rules.per_side}" if self.rules.per_side > 1 else "contestants"
            message = f"a bout takes {self.rules.seats} {what}, and this example has {given}"
            raise error("wrong-seats", message, block.place, "list each of them under 'given'")

    def _name_sides(self, parts: list[Part]) -> None:
        if self.rules.teams:
            _name_teams(parts, self.rules.per_side)
        for part in parts if self.rules.challenge else ():
            part.entrant = replace(part.entrant, team=PARTY)

    def _part(self, given: Block) -> Part:
        columns, counters = self.rules.columns, self.rules.counters
        part = Part(with_defaults(given.name, columns), "tactic" in given)
        asking = [rule.name for rule in self.rules.every_rule() if _asks(rule)]
        for name, entry in given.entries.items():
            with self.findings.collecting():
                column = self.headings.column(name)
                if name in asking:
                    part.inputs[name] = scalars(entry.value)
                elif name in counters:
                    part.counters[name] = _value(entry, counters[name].type)
                elif column and column != "name":
                    cell = Cell(_text(entry), entry.value.place)
                    part.entrant = filled_in(part.entrant, {column: cell}, columns)
                else:
                    message = f"'{name}' is no roster column, counter, roll, draw or decision"
                    hint = suggest(name, [*asking, *counters, *self.headings.names])
                    raise error("unknown-name", message, entry.key.place, hint)
        return part

    def _success(self, entry: KeyValue) -> Expected:
        """`success` straight under `expect` is the party's, even if a step has that name."""
        if not self.rules.challenge:
            message = f"only a challenge ends in '{SUCCESS}'"
            hint = "under a contestant's name, expect  won: yes"
            raise error("unknown-name", message, entry.key.place, hint)
        return Expected(SUCCESS, "outcome", _value(entry, YES_NO), entry.value.place)

    def _expected(self, entry: KeyValue) -> Expected:
        name, place = entry.key.text, entry.value.place
        if re.search(r"\d ?%", _text(entry)) and name not in self.types:
            message = f"'{_text(entry)}' is a chance, and 'expect' is for one bout's result"
            raise error("bad-example", message, place, "write 'chances' in place of 'expect'")
        requirements = [requirement.name for requirement in self.rules.requirements]
        if script := _script(self.named.get(name)):
            held = script.type
            picks = read_entries(_text(entry), spellings_of(held.labels, None)) or []
            if len(picks) != len(script.names):
                message = f"'{name}' is {len(script.names)} choices in order, not '{_text(entry)}'"
                raise error("bad-example", message, place, suggest(_text(entry), held.labels))
            return Expected(name, "value", ", ".join(picks), place, held.kind, script.names)
        if name in self.types:
            held = self.types[name]
            return Expected(name, "value", _value(entry, held), place, held.kind)
        if name in self.named:
            type = YES_NO if as_number(_text(entry)) is None else NUMBER
            return Expected(name, "rule", _value(entry, type), place)
        if name in requirements:
            return Expected(name, "requirement", _value(entry, YES_NO), place)
        if name in self.outcomes:
            return Expected(name, "outcome", _value(entry, self.outcomes[name]), place)
        message = f"'{name}' is no value, counter, step, case or requirement"
        hint = suggest(name, [*self.types, *self.named, *requirements, *self.outcomes])
        raise error("unknown-name", message, entry.key.place, hint)


def _asks(rule: Rule) -> bool:
    """Whether it rolls, draws or decides. Turns at random draw each contestant's place."""
    if isinstance(rule, Step):
        return any(isinstance(action, RollOrChoice) for action in rule.actions)
    return any(LotOf(rule.name) in test.of.names for test in rule.turns or ())


def _script(rule: Rule | None) -> Decision | None:
    decision = rule.decision if isinstance(rule, Step) else None
    is_script = decision and isinstance(decision.offer, Parts) and decision.offer.script
    return decision if is_script else None


def _expects(line: KeyValue) -> bool:
    return bool(line.value.text if isinstance(line.value, Scalar) else Block.of(line).entries)


def _name_teams(parts: list[Part], size: int) -> None:
    """A side is called what the example calls it, or else after its first member."""
    for at in range(0, len(parts), size):
        side = parts[at : at + size]
        given = (part.entrant.team for part in side if part.entrant.team)
        team = next(given, f"Team {side[0].entrant.name}")
        for part in side:
            part.entrant = replace(part.entrant, team=part.entrant.team or team)


def _types(rules: Ruleset) -> Iterator[tuple[str, Type]]:
    for rule in rules.every_rule():
        if isinstance(rule, Group) and rule.loops:
            yield rule.name, rule.through.entry.type if rule.through else NUMBER
    yield from (
        (name, formula.value.type)
        for name, formula in rules.formulas.items()
        if not formula.parameters
    )
    set_by_steps = {change.name for step in rules.every_step() for change in step.sets}
    for name, type in rules.value_types().items():
        # Several steps may each give a value labels of their own.
        wider = type.kind is Kind.LABEL and name in set_by_steps and name not in rules.counters
        yield name, Type(type.kind, rules.labels) if wider else type


def _text(entry: KeyValue) -> str:
    # An empty list is typed as a lone comma, since an empty cell takes the default.
    return ", ".join(item.text for item in scalars(entry.value)) if scalars(entry.value) else ","


def _value(entry: KeyValue, type: Type) -> Value:
    if type.kind is Kind.MULTISET:
        # A list is typed as a draw is: with or without commas.
        entries = read_entries(_text(entry), spellings_of(type.labels, None))
        if entries is not None:
            return tuple(entries)
    kind = Kind.TEXT if type.kind is Kind.CONTESTANT else type.kind
    holder = Field(entry.key.text, kind, "", entry.key.place, labels=type.labels)
    return holder.read(_text(entry), entry.value.place)
