"""What a ruling can do to a bout. It uses the same instructions as a rule would."""

from collections.abc import Sequence
from dataclasses import dataclass

from tourney.engine.columns.batch import HOW, LEFT, NO, OUT, PLAYING, WON, YES, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.instructions.changes import Add, Set, within_bounds
from tourney.engine.instructions.endings import End, Settle
from tourney.engine.instructions.instruction import Context, Instruction
from tourney.engine.instructions.lists import ChangeList
from tourney.model.expressions import IS_PLAYER, NAME, PLAYER, TACTIC, Const, Read, given, overruled
from tourney.model.fields import Field
from tourney.model.keys import RuleMask
from tourney.model.list_actions import AddToList, Holder
from tourney.model.ruleset import Ruleset
from tourney.model.steps import AddToValue, Ending, SetValue, Step
from tourney.model.tables import Type
from tourney.model.values import NOBODY, Kind, Value
from tourney.play.entries.circulation import circulation_of
from tourney.play.entries.ruled_cards import CardsMoved, RuledCards
from tourney.problems import Place
from tourney.syntax.expression.ast import Span
from tourney.syntax.yaml.tree import Scalar

PLACE = Place("ruling")
RULED = "@ruled"
"""The column that marks who is being ruled on."""
_STEP = Step("ruling", PLACE)


def field_for(rules: Ruleset, name: str) -> Field | None:
    """What reads a typed value for the roster column, counter or value of that name."""
    if name in (PLAYER, TACTIC):
        return rules.columns.tactic if name == TACTIC else Field("player", Kind.TEXT, "", PLACE)
    type = rules.value_types().get(name)
    if type is None or (type.kind is Kind.CONTESTANT and name not in rules.counters):
        return rules.columns.by_key.get(name)
    return Field(name, type.kind, "", PLACE, labels=type.labels)


@dataclass
class RuledBout:
    rules: Ruleset
    context: Context
    batch: Batch
    """It is changed in place."""
    seats: Column
    """Marks those who are ruled on."""
    start: Batch | None = None
    """The bout before any step or ruling. None if it has not begun."""
    pardoned: bool = False
    """Whether the one whom this ruling puts out is reinstated later."""
    cards_moved: CardsMoved | None = None
    """What has followed from changing something that is dealt from a pack."""

    def put(self, column: str, value: Value, kind: Kind = Kind.TEXT) -> None:
        """Writes a column as it stands. For a counter use `change`, which keeps to its rules."""
        self.batch.put(column, self.context.codec.encode([value], kind)[None], self.seats)

    def end(self, ending: Ending) -> None:
        columns = self.batch.columns
        masks = tuple(name for name in columns if isinstance(name, RuleMask) or name == PLAYING)
        end = End(_STEP, RULED, ending, ())
        self._run(end)
        self._run(Settle(_STEP, RULED, (end,), masks, in_bout=True))

    def leave_afterwards(self, reason: str) -> None:
        """They are out of the tournament, and the bout keeps its result."""
        self.put(OUT, reason)
        self.put(HOW, reason)

    def let_back_in(self) -> None:
        columns = self.batch.columns
        if self.start and (columns[OUT] * self.seats).any():
            # Otherwise the same rule would put them out again in their next bout.
            for name in self._grounds_for_leaving():
                self.batch.put(name, self.start.columns[name], self.seats)
        columns[OUT] = columns[OUT] * ~self.seats

    def clear_result(self) -> None:
        """They are in the bout again, and nobody has won it."""
        columns = self.batch.columns
        columns[HOW] = columns[HOW] * (columns[LEFT] > 0)
        columns[LEFT] = columns[LEFT] * ~self.seats
        columns[WON] = columns[WON] & False

    def set_column(self, name: str, text: str) -> None:
        if not (field := field_for(self.rules, name)):
            return
        self.put(name, field.read(text, PLACE), field.kind)
        if field.optional:
            self.batch.put(given(name), YES, self.seats)
        if name == PLAYER:
            self.batch.put(IS_PLAYER, YES if text else NO, self.seats)
        if not self.start:
            self._restart_counters()

    def change(self, how: type[Set] | type[Add], name: str, text: str) -> None:
        """Sets or adds to a counter or a value. Adding to a missing value does nothing."""
        field, unmade = field_for(self.rules, name), self.batch.missing(name) & self.seats
        if not field or (how is Add and unmade.any()):
            return
        span = Span.of(Scalar(text, PLACE))
        amount = Const(Type(field.kind), span, field.read(text, PLACE))
        if field.kind is Kind.CONTESTANT:
            amount = Const(amount.type, span, self._seat_of(text))
        if how is Add:
            self._run(Add(_STEP, RULED, AddToValue(name, amount)))
        else:
            self._run_with_cards(Set(_STEP, RULED, SetValue(name, amount)), name)
        changes = (change for step in self.rules.every_step() for change in step.sets)
        if any(change.formula and change.name == name for change in changes):
            # A formula is worked out afresh wherever it is read, so the GM's value is kept apart.
            value, whose = overruled(name)
            self._run(Set(_STEP, RULED, SetValue(value, Read(amount.type, span, name))))
            self.batch.columns[whose] = self.batch.columns.get(whose, NO) | self.seats

    def move(self, holder: Holder, type: Type, entries: Sequence[str], away: bool = False) -> None:
        """Puts entries into a list, or takes away those of them that it holds."""
        moved = Const(type, Span.of(Scalar(holder.name, PLACE)), tuple(entries))
        self._run_with_cards(ChangeList(_STEP, RULED, AddToList(holder, moved, away)), holder.name)

    def _seat_of(self, name: str) -> int:
        codes = self.batch.full(self.batch.columns[NAME])[:, 0].tolist()
        seats = (seat for seat, code in enumerate(codes) if self.context.codec.words[code] == name)
        return next(seats, NOBODY)

    def _run(self, instruction: Instruction) -> None:
        self.batch.columns[RULED] = self.seats
        instruction.run(self.batch, self.context)

    def _run_with_cards(self, change: Instruction, name: str) -> None:
        """If `name` is dealt from a pack, its cards come from somewhere, and go somewhere."""
        before = self.batch.copy()
        self._run(change)
        if circulation := circulation_of(self.rules, name):
            seat = int(self.batch.full(self.seats).any(axis=1).argmax())
            cards = RuledCards(self.rules, circulation, self.batch, self.context.codec, seat)
            hand = cards.own(name)
            self.cards_moved = cards.follow_change(hand, cards.counts(hand, before))

    def _restart_counters(self) -> None:
        """A counter may start from the column that has been changed."""
        for name, counter in self.rules.counters.items():
            if not counter.carry:
                evaluate = Evaluator(self.batch, self.context.codec)
                first = within_bounds(evaluate(counter.start, YES), counter, evaluate, YES)
                self.batch.put(name, first, YES)

    def _grounds_for_leaving(self) -> set[str]:
        """The carried counters that can put someone out."""
        steps = (step for step in self.rules.every_step() if step.ending)
        tests = (s.when for s in steps if s.when and s.ending and s.ending.kind == "out")
        read = {part.name for test in tests for part in test.walk() if isinstance(part, Read)}
        return {name for name, c in self.rules.counters.items() if c.carry and name in read}
