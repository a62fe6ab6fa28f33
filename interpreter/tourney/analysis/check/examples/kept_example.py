"""Writes a bout that was fought as a worked example.

    given:  {Ann: {aim: [high, low], blow: [4, 6]}, Bob: {aim: [low, low], blow: [2, 1]}}
    expect: {Ann: {won: yes, points: 2, hit: 2}, Bob: {won: no, points: 0}}

The bout is fought again with the same dice, by a driver that notes each answer in the form in which
`ExampleDriver` will ask for it. The example is then played, so one that would fail is never kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.check.examples.example_driver import PLACED_AS
from tourney.analysis.check.examples.read_examples import SUCCESS, read_examples
from tourney.analysis.check.examples.run_example import run_example
from tourney.engine.columns.batch import OUT, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Handful, Throw
from tourney.engine.drivers.orders import OrdersDriver, spelt
from tourney.engine.instructions.instruction import Deal, Fire, Instruction
from tourney.engine.instructions.questions import Question, hand
from tourney.engine.referee.arena import Leg
from tourney.engine.runtime.program import compile_bout
from tourney.engine.trace.reader import Reader
from tourney.loader.blocks import Block
from tourney.loader.findings import Findings
from tourney.loader.survey.reading import node_of
from tourney.model.entrants import Entrant
from tourney.model.expressions import DREW, PLACE, TACTIC, VICTOR, Read
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.steps import Group, Step, walk
from tourney.model.values import typed
from tourney.problems import Place, TourneyError, error
from tourney.syntax.yaml.tree import KeyValue, Scalar

Data = dict[str, Any]
_MOST_ANSWERS = 1_000


def example_of(leg: Leg) -> Data:
    """As the dicts, lists and text of a rule file. Raises a TourneyError if it cannot be kept."""
    fought, row = leg
    machine, rules, own = fought.machine, fought.machine.rules, slice(row, row + 1)
    entrants = [machine.entrants[number] for number in fought.seating[:, row]]
    carried = {name: column[:, own] for name, column in fought.carried.items()}
    start = machine.seat(fought.seating[:, own], fought.keys[own], carried, fought.sides)
    sheets = [_sheet(entrant, rules) for entrant in entrants]
    recording = _RecordingDriver(["tactic" in sheet for sheet in sheets])
    end = machine.run(compile_bout(rules), start.copy(), recording, recording.watch)
    if sum(len(items) for seat in recording.answers for items in seat.values()) > _MOST_ANSWERS:
        raise _refusal(f"it has more than {_MOST_ANSWERS:,} rolls and choices")
    outcome = _Outcome(Matchup(rules, entrants), Reader(machine, start), Reader(machine, end))
    given, expect = {}, dict[str, Any]()
    if rules.challenge:
        expect[SUCCESS] = typed(outcome.has(VICTOR, 0))
    for seat, entrant in enumerate(entrants):
        given[entrant.name] = sheets[seat] | recording.given(seat)
        if expected := outcome.of(seat, recording.taken[seat]):
            expect[entrant.name] = expected
    example = {"given": given, "expect": expect}
    _try_out(example, rules)
    return example


def _reads_tactics(rules: Ruleset) -> bool:
    """Every choice is written out, so a tactic is given only if the rules ask who has which."""
    exprs = [expr for rule in rules.every_rule() for expr in rule.expressions()]
    exprs += [*(c.start for c in rules.counters.values()), *(test.of for test in rules.winner)]
    return any(isinstance(e, Read) and e.name == TACTIC for expr in exprs for e in expr.walk())


def _sheet(entrant: Entrant, rules: Ruleset) -> Data:
    """What sets a contestant apart from one with the defaults."""
    sheet: Data = {"player": entrant.player} if entrant.player else {}
    if rules.teams:
        sheet["team"] = entrant.team
    if entrant.tactic != rules.columns.tactic.default and _reads_tactics(rules):
        sheet["tactic"] = entrant.tactic
    for name, value in entrant.attributes.items():
        column = rules.columns.attributes[name]
        if column.optional or value != column.default:
            sheet[column.key] = typed(value)
    return sheet | {name: typed(value) for name, value in entrant.counters.items()}


class _RecordingDriver(OrdersDriver):
    def __init__(self, has_tactic: list[bool]) -> None:
        self.has_tactic, seats = has_tactic, len(has_tactic)
        self.answers = [defaultdict[str, list[list[str]]](list) for _ in range(seats)]
        """For each seat and step, the words of each roll, draw or choice."""
        self.taken = [Counter[str]() for _ in range(seats)]
        self._rolls: dict[tuple[int, str], tuple[object, list[str]]] = {}
        """The latest roll of each seat at each step, and on which turn."""
        self._is_plain = False
        """Whether the last handful was a whole roll, with every die counting as it fell."""

    def given(self, seat: int) -> Data:
        texts = {step: list(map(" ".join, items)) for step, items in self.answers[seat].items()}
        return {step: items if items[1:] else items[0] for step, items in texts.items()}

    def watch(self, instruction: Instruction, _: Batch, after: Batch) -> None:
        if isinstance(instruction, Fire) and instruction.rule:
            for seat in np.flatnonzero(after.full(after.columns[instruction.mask])):
                self.taken[seat][instruction.rule.name] += 1

    def throw(self, batch: Batch, throw: Throw) -> tuple[Batch, Handful]:
        self._is_plain = not throw.index and not throw.term.modifiers and throw.edge is None
        return super().throw(batch, throw)

    def draw(self, batch: Batch, throw: Throw, number: int, mask: Column) -> Column:
        faces, step = super().draw(batch, throw, number, mask), throw.step.name
        turn = tuple(count.item() for count in throw.loops)
        for die, seat, _ in np.argwhere(batch.full(mask)).tolist():
            if (seat, step) not in self._rolls or self._rolls[seat, step][0] != turn:
                words: list[str] = []
                self.answers[seat][step].append(words)
                self._rolls[seat, step] = turn, words
            self._rolls[seat, step][1].append(str(faces[die, seat, 0] + throw.shift))
        return faces

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        batch, drawn = super().deal(batch, deal)
        if entries := np.repeat(deal.type.labels, drawn[0]).tolist():
            self.answers[deal.seat][deal.rule.name].append(entries)
        return batch, drawn

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        batch, picks = super().decide(batch, question)
        step = question.step
        for seat in np.flatnonzero(batch.full(question.mask)).tolist():
            words = spelt(question, seat)[batch.full(picks)[seat, 0]].split()
            if hand(step):
                self._place(seat, self._rolls[seat, step.name][1], words)
            elif not (step.roll and self.has_tactic[seat]):
                self.answers[seat][step.name].append(words)
        return batch, picks

    def _place(self, seat: int, faces: list[str], placed: list[str]) -> None:
        """Dice are placed in the order written, if they can be written in any order."""
        if self._is_plain and not self.has_tactic[seat] and sorted(faces) == sorted(placed):
            faces[:] = placed
        else:
            faces += [PLACED_AS, *placed]


class _Outcome:
    """What is expected of each contestant: their result, their counters and their steps."""

    def __init__(self, matchup: Matchup, start: Reader, end: Reader) -> None:
        self.matchup, self.rules, self.start, self.end = matchup, matchup.rules, start, end
        loops = (r.name for r in self.rules.every_rule() if isinstance(r, Group) and r.loops)
        self.values = {*self.rules.value_types(), *self.rules.formulas, *loops}
        """Under `expect`, a value's name hides a step's, and both hide a result's."""

    def has(self, column: str, seat: int) -> bool:
        return bool(self.end.cell(self.end.batch.columns[column], (seat, 0)))

    def of(self, seat: int, taken: Counter[str]) -> Data:
        own = {
            *self.values,
            *(r.name for r in (*self.rules.every_rule(), *self.rules.requirements)),
        }
        results = {name: value for name, value in self._results(seat) if name not in own}
        steps = (name for name in self.matchup.watched() if taken[name] and name not in self.values)
        return results | dict(self._counters(seat)) | {name: str(taken[name]) for name in steps}

    def _results(self, seat: int) -> Iterator[tuple[str, str]]:
        if not self.rules.challenge:
            yield (
                ("drew", "yes") if self.has(DREW, seat) else ("won", typed(self.has(VICTOR, seat)))
            )
        if len(self.matchup.side_names) > 2:
            yield "place", str(self.end.cell(self.end.batch.columns[PLACE], (seat, 0)))
        if self.has(OUT, seat):
            yield "out", "yes"

    def _counters(self, seat: int) -> Iterator[tuple[str, str]]:
        """Those that have changed. An example goes on to the ceremony, which may change more."""
        closing = (step for step in walk(self.rules.ceremony) if isinstance(step, Step))
        left_out = {*self.rules.packs, *(name for step in closing for name in step.changes())}
        for name, counter in self.rules.counters.items():
            first, last = (
                read.decode(read.batch.columns[name], counter.type.kind, (seat, 0))
                for read in (self.start, self.end)
            )
            is_told = counter.shared == "bout" and seat > 0
            if (first != last or name == POINTS) and name not in left_out and not is_told:
                yield name, typed(last) or ","


def _try_out(example: Data, rules: Ruleset) -> None:
    key, findings = Scalar("examples", Place("")), Findings()
    top = Block(key, {key.text: KeyValue(key, node_of({"sample": example}, key.place))})
    found = read_examples(top, rules, findings)
    if problems := findings.problems or run_example(found[0], rules).problems:
        raise _refusal(problems[0].message)


def _refusal(why: str) -> TourneyError:
    message = f"this bout cannot be kept as an example: {why}"
    return error("bad-example", message, Place(""), "try another")
