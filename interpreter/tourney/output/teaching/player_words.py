"""The handout's words, as they are said to one contestant in a bout."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.model import expressions as e
from tourney.model.actions import Ending, SetValue
from tourney.model.expressions import Const, Expr
from tourney.model.modifiers import TOP
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step, walk
from tourney.model.tables import CONTESTANT, Type
from tourney.model.values import Kind, Value
from tourney.output.handout.bout.actions import ending
from tourney.output.handout.expressions.claims import measure
from tourney.output.handout.expressions.dice import is_bare
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.shapes import figure
from tourney.output.handout.expressions.viewpoint import YOU, Viewpoint, possessive
from tourney.output.words import spaced
from tourney.play.teaching.conditions import conjuncts
from tourney.play.teaching.consequences import (
    Says,
)
from tourney.play.teaching.filling import Somebody, gist
from tourney.play.teaching.hindsight import NamedNumber

_BLANK = "…"


class PlayerWords(Prose):
    """The one who is asked is "you", and the others go by their names."""

    def __init__(self, rules: Ruleset, names: Sequence[str], seat: int) -> None:
        super().__init__(rules)
        self._rules, self.seat = rules, seat
        self.origins |= dict.fromkeys(_same_for_all(rules), "bout")
        self._people = [YOU if other == seat else name for other, name in enumerate(names)]
        self._subject: e.Read | None = None
        """What the condition in hand is about. Another's value of that name need not repeat it."""

    def value(self, expr: Expr) -> str:
        if isinstance(expr, Somebody) and isinstance(expr.value, int):
            return self._people[expr.value]
        if isinstance(expr, e.Thrown) and _simply_explodes(expr):
            return f"exploding {super().value(replace(expr, modifiers=()))}"
        match expr, self._subject:
            case e.Read(who=Somebody(value=int(seat))), e.Read(who=Somebody() as first) as subject:
                if expr.column == subject.column and seat != first.value:
                    return "yours" if seat == self.seat else possessive(self._people[seat])
            case e.Arithmetic(operators=("/",), operands=(e.Read() as whole, Const(value=2))), _:
                return f"half of {self.value(whole)}"
        return super().value(expr)

    def enclosed(self, expr: Expr) -> str:
        is_short = isinstance(expr, e.Thrown) and _simply_explodes(expr)
        return self.value(expr) if is_short else super().enclosed(expr)

    def name_of(self, read: e.Read | e.Named) -> str:
        name = super().name_of(read)
        return f"{name} {figure(read.number)}" if isinstance(read, NamedNumber) else name

    def test(self, condition: Expr, seat: int) -> str:
        with self.seen_from(Viewpoint(self._people[seat])):
            return self.condition(self.fold(condition))

    def brief_test(self, condition: Expr, seat: int) -> str:
        """As in "your Speed is more than Bob's"."""
        subjects = [_subject_of(part) for part in conjuncts(condition)]
        if len({each and gist(each) for each in subjects}) == 1:
            self._subject = subjects[0]
        text, self._subject = self.test(condition, seat), None
        return text

    def amount(self, expr: Expr, seat: int) -> str:
        # Folding would put dice of several kinds into the numbers that they are packed as.
        is_mixed = any(isinstance(part, e.Thrown) and part.stored for part in expr.walk())
        with self.seen_from(Viewpoint(self._people[seat])):
            return self.value(expr if is_mixed else self.fold(expr))

    def ending(self, step: Step, seat: int, with_reason: bool = True) -> str:
        assert step.ending
        in_bout, in_teams = step in set(walk(self._rules.bout)), self._rules.per_side > 1
        if not (with_reason or step.ending.skips):
            step = replace(step, actions=(Ending(step.ending.kind),))
        with self.seen_from(Viewpoint(self._people[seat])):
            return ending(step, in_bout, in_teams, self)

    def winner(self) -> str:
        return self.ranking(self._rules.winner) if self._rules.winner else ""

    def said(self, fact: Says, known: Sequence[Expr]) -> str:
        """`known` are conditions that hold. They may tell something of a value that is unknown."""
        words = _without_an_unknown_list(fact.words)
        parts = (x if isinstance(x, str) else self._unknown(x, fact, known) for x in words)
        return "".join(parts).strip()

    def _unknown(self, part: Expr, fact: Says, known: Sequence[Expr]) -> str:
        if not isinstance(part, e.Read | e.Named):
            return _BLANK
        if part.type.kind in (Kind.CONTESTANT, Kind.MULTISET):
            return self.amount(part, fact.seat)
        is_as_tested = not part.who and set(part.names).isdisjoint(fact.step.changes())
        tests = list(_tests_of(part, fact.seat, known)) if is_as_tested else []
        if part.type.kind is Kind.LABEL:
            left = [
                label
                for label in part.type.labels
                if all((label == other.value) == (sign == "==") for sign, other in tests)
            ]
            return " or ".join(map(spaced, left)) if 0 < len(left) < 3 else _BLANK
        return measure(*tests[0], self) if len(tests) == 1 and tests[0][0] != "!=" else _BLANK


def _simply_explodes(dice: e.Thrown) -> bool:
    modifiers = [(each.name, each.test) for each in dice.modifiers]
    return modifiers == [("!", TOP)] and is_bare(replace(dice, modifiers=()))


def _without_an_unknown_list(words: Sequence[str | Expr]) -> Sequence[str | Expr]:
    """`Ann is bust with $hand` is a whole sentence without its end."""
    match [part for part in words if part != ""]:
        case [*start, str(text), Expr(type=Type(kind=Kind.MULTISET))] if text.endswith(" with "):
            return [*start, text.removesuffix(" with ")]
    return words


def _tests_of(
    read: e.Read | e.Named, seat: int, known: Sequence[Expr]
) -> Iterator[tuple[str, Const]]:
    for test in (part for condition in known for part in conjuncts(condition)):
        match test:
            case e.Comparison(
                operators=(sign,),
                operands=(e.Read() | e.Named() as tested, Const() as against),
            ) if gist(tested) == gist(replace(read, who=Somebody(CONTESTANT, read.span, seat))):
                if read.type.kind is Kind.NUMBER or sign in ("==", "!="):
                    yield sign, against


def _same_for_all(rules: Ruleset) -> set[str]:
    """Values such as `sum(everyone.dice)`. They are nobody's, whoever works them out."""
    common, own = set[str](), set(rules.counters)
    for action in (action for step in rules.every_step() for action in step.actions):
        value = action.value if isinstance(action, SetValue) else None
        is_common = isinstance(value, e.Across) and value.crowd is e.Party.EVERYONE
        (common if is_common else own).update(action.gives(), action.adds_to())
    return common - own


def _subject_of(test: Expr) -> e.Read | None:
    match test:
        case e.Comparison(operands=(e.Read() as subject, _)):
            return subject
    return None


def signed(amount: Value) -> str:
    text = figure(amount)
    return text if text.startswith("−") else f"+{text}"


def so_far(name: str, value: Value, words: PlayerWords) -> str:
    return f"So far your {words.called(name)} is {figure(value)}."


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith(tuple(".!?…")) else ".")
