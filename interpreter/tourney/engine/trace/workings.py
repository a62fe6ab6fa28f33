"""An expression with one contestant's numbers filled in, less all that made no difference.

expression                          numbers                    working
die + bonus                         die 5, bonus 1             5+1
die + bonus                         die 5, bonus 0             (none: it is just 5)
max(d12 - armour, 0)                the d12 shows 3, armour 4  d12[3]−4, raised to 0
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from tourney.engine.columns.numbers import COMPARISONS
from tourney.engine.expressions.evaluator import is_constant
from tourney.engine.expressions.functions import FUNCTIONS
from tourney.engine.trace import list_workings
from tourney.engine.trace.faces import SIGNS, among, singled_out
from tourney.engine.trace.reasons import Reason, Weight, deciding
from tourney.engine.trace.usage import Usage
from tourney.model.events import Working
from tourney.model.expressions import (
    Across,
    Apply,
    Arithmetic,
    Comparison,
    Conditional,
    Const,
    EachDie,
    Expr,
    Logic,
    Named,
    Read,
    Thrown,
)
from tourney.model.lists import EachEntry
from tourney.model.steps import Step
from tourney.model.tables import Type
from tourney.model.values import Kind, Number, show
from tourney.spelling import series

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_CHANGES = {
    "floor": "rounded down",
    "ceil": "rounded up",
    "round": "rounded",
    "abs": "without its sign",
}
_ANY_OR_NONE = {(">", 0), (">=", 1), ("!=", 0), ("<=", 0), ("<", 1)}
_ORDERED = (Kind.NUMBER, Kind.RANKING)
_WORDS = ","
"""A mark in `Working.signs` for a working with words in it, which is bracketed when nested."""
_ZERO = Working("0")


@dataclass(frozen=True)
class Workings:
    value: Callable[[Expr], Any]
    faces: Callable[[Thrown], Working]
    pool: Callable[[Expr], list[int]]
    """The faces of a pool or, for a count among them, those that were counted."""
    counted: Callable[[EachEntry], list_workings.Counted]
    usage: Usage
    step: Step

    def of(self, expr: Expr) -> Working | None:
        """`5+1`, `d12[3]−4, raised to 0`; nothing if the expression involves no arithmetic."""
        return self.of_part(expr.value if isinstance(expr, Named) and self._holds(expr) else expr)

    def of_part(self, expr: Expr) -> Working | None:
        """As `of`, for one term of a sum: a formula that cannot change is just its number."""
        term = self._term(expr)
        return None if term.text == self._plain(expr).text else term

    def because(self, condition: Expr, answer: bool = True) -> list[Reason]:
        """The comparisons of numbers that gave a condition its answer."""
        match condition:
            case Logic(operators=(operator, *_)):
                reasons: list[Reason] = []
                for operand in condition.operands:
                    if answer == (operator == "and"):
                        reasons += self.because(operand, answer)
                    elif self.value(operand) == answer:
                        return reasons + self.because(operand, answer)
                    elif _throws(operand):
                        reasons += self.because(operand, not answer)
                return reasons
            case Named() if self._holds(condition):
                return self.because(condition.value, answer)
            case Conditional() if not _throws(condition):
                taken = condition.then if self.value(condition.condition) else condition.otherwise
                return self.because(taken, answer)
            case Apply(function="not"):
                return self.because(condition.arguments[0], not answer)
            case Comparison(operands=(first, *_)) if first.type.kind is Kind.NUMBER:
                return self._comparison(condition, answer)
            case Comparison(operands=(first, *_)) if first.type.kind is Kind.RANKING:
                sides, signs = self._deciding_links(condition, answer)
                terms = list_workings.compared([self.value(side) for side in sides])
                if not signs or _is_itself(sides, terms, signs):
                    return []
                return [Reason(_chain(terms, signs), Weight.DECIDING)]
        if _throws(condition):
            return [Reason(self._term(condition).text, Weight.DECIDING)]
        return []

    def _deciding_links(self, run: Comparison, answer: bool) -> tuple[list[Expr], list[str]]:
        """The sides and signs that are worth telling, of a chain such as `a < b < c`."""
        sides, signs = list(run.operands), list(run.operators)
        if not answer:
            # Show only the first comparison that fails.
            at = next(n for n in range(len(signs)) if not self._link(signs[n], *sides[n : n + 2]))
            at_first = 0 if _throws(run) else at
            sides, signs = sides[at_first : at + 2], [*signs[at_first:at], _OPPOSITES[signs[at]]]
        # A link between two constants is left out, as is `0 < limit` in `0 < limit <= points`.
        while signs and _constant(sides[0]) and _constant(sides[1]):
            del sides[0], signs[0]
        while signs and _constant(sides[-1]) and _constant(sides[-2]):
            del sides[-1], signs[-1]
        return sides, signs

    def _comparison(self, run: Comparison, answer: bool) -> list[Reason]:
        sides, signs = self._deciding_links(run, answer)
        terms = [self._term(side).bracketed(_WORDS).text for side in sides]
        if not signs or (signs == ["=="] and terms[0] == terms[1] and not _throws(run)):
            return []
        text = _chain(terms, signs)
        if self._asks_for_any(sides, signs):
            if not (faces := self.pool(sides[0])):
                return []
            text = f"rolled {' '.join(map(str, faces))}".replace("-", "−")
        if _throws(run):
            return [Reason(text, Weight.DECIDING)]
        if _says_nothing(sides, terms, signs):
            return []
        ends = [(side.span.text, self.value(side)) for side in sides]
        ends = ends[::-1] if signs[0][0] == ">" else ends
        order = (ends[0], ends[1]) if len(signs) == 1 and signs[0][0] in "<>" else None
        return [Reason(text, self._weight(run, signs), order)]

    def _asks_for_any(self, sides: list[Expr], signs: list[str]) -> bool:
        """Whether it only asks if any die of an earlier roll shows a face, which is no secret."""
        count, least = sides[0], sides[-1]
        if not (isinstance(count, EachDie) and len(signs) == 1 and _constant(least)):
            return False
        asks = (signs[0], self.value(least)) in _ANY_OR_NONE
        return asks and not self.usage.reveals_a_secret(count, self.step)

    def _link(self, sign: str, left: Expr, right: Expr) -> bool:
        ends = [self.value(left), self.value(right)]
        if left.type.kind is Kind.RANKING:
            ends = [tuple(map(float, figures)) for figures in ends]
        return bool(COMPARISONS[sign](*ends))

    def _weight(self, run: Comparison, signs: list[str]) -> Weight:
        if signs == ["!="]:
            return Weight.UNEQUAL
        varying = [side for side in run.operands if not _constant(side)]
        if len(varying) > 1:
            return Weight.DECIDING
        is_any = len(run.operands) == 2 and any(
            isinstance(side, Const) and side.value == 0 and not side.option for side in run.operands
        )
        fresh = self.usage.is_fresh(run) and not (is_any and isinstance(varying[0], Read))
        return Weight.DECIDING if fresh else Weight.GUARD

    def _holds(self, formula: Named) -> bool:
        """Whether the formula has its own value, and not one that the GM has ruled."""
        return bool(self.value(formula) == self.value(formula.value))

    def _plain(self, expr: Expr) -> Working:
        text = show(value := self.value(expr)).replace("-", "−")
        return Working(text, "−" if isinstance(value, Number) and value < 0 else "")

    def _term(self, expr: Expr) -> Working:
        match expr:
            case Const() | Read():
                return self._plain(expr)
            case Thrown():
                return self.faces(expr)
            case _ if self.usage.reveals_a_secret(expr, self.step) and not _throws(expr):
                return self._plain(expr)
            # A formula that reads only roster columns is shown as one number, as a column is.
            case Named() if self._holds(expr) and (_throws(expr) or self.usage.changes(expr)):
                return self._term(expr.value)
            case Conditional():
                return self._branch(expr)
            case Arithmetic(operators=("+" | "-", *_)):
                return self._sum(expr)
            case Arithmetic():
                return self._product(expr)
            case Apply(function="-", arguments=(operand,)):
                return self._negated(expr, operand)
            case Apply(type=Type(kind=Kind.RANKING)):
                return self._plain(expr)
            case EachEntry() if not _throws(expr):
                return self._over_entries(expr) or self._plain(expr)
            case Apply(arguments=(EachEntry(function="as dice") as dice, *rest)):
                given, symbols = [self.value(part) for part in rest], self.usage.symbols
                found = list_workings.as_dice(
                    expr.function, self.counted(dice), given, self.value(expr), symbols
                )
                return found or self._plain(expr)
            case Apply(function=name, arguments=(pool, *rest)) if pool.type.kind is Kind.POOL:
                faces, given = self.pool(pool), [self.value(part) for part in rest]
                counted = singled_out(name, faces, given, self.value(expr))
                return among(name.replace("_", " "), counted)
            case EachDie():
                return among("count", self.pool(expr))
            case Apply() if FUNCTIONS[expr.function].in_account:
                return self._call(expr)
            case Comparison() | Logic() if why := self._grounds(expr):
                return Working(why, _WORDS)
            case Logic():
                return self._plain(expr)
        # A table or a function hides its arithmetic, but never its dice.
        thrown = ", ".join(self._term(part).text for part in expr.parts() if _throws(part))
        plain = self._plain(expr)
        return Working(f"{thrown} → {plain.text}", "→", thrown) if thrown else plain

    def _over_entries(self, each: EachEntry) -> Working | None:
        if each.type.kind is not Kind.NUMBER or (each.function == "count" and not each.where):
            return None
        return list_workings.over_entries(each.function, self.counted(each), self.usage.symbols)

    def _negated(self, negation: Expr, operand: Expr) -> Working:
        inner = self._term(operand)
        if inner == self._plain(operand):
            return self._plain(negation)
        inner = inner.bracketed("+−→" + _WORDS)
        return Working(f"−{inner.text}", f"−{inner.signs}")

    def _grounds(self, condition: Expr) -> str:
        if isinstance(condition, Comparison) and condition.operands[0].type.kind not in _ORDERED:
            return ""
        return deciding(self.because(condition, bool(self.value(condition))))

    def _branch(self, choice: Conditional) -> Working:
        term = self._term(choice.then if self.value(choice.condition) else choice.otherwise)
        if not _throws(choice.condition):
            return term
        why = self._term(choice.condition).text
        return Working(f"{why} → {term.bracketed('→').text}", "→")

    def _sum(self, run: Arithmetic) -> Working:
        terms = [
            (operator, term)
            for operator, operand in zip(("+", *run.operators), run.operands, strict=True)
            if (self.value(operand) or _throws(operand)) and (term := self._term(operand)) != _ZERO
        ]
        if len(terms) == 1 and terms[0][0] == "+":
            return terms[0][1]
        text = signs = ""
        for operator, term in terms:
            term = term.bracketed(("+−→" if operator == "-" else "→") + _WORDS)
            plus = "" if not text or term.text[0] == "−" else "+"
            sign = "−" if operator == "-" else plus
            text, signs = text + sign + term.text, signs + sign + term.signs
        return Working(text or "0", signs)

    def _product(self, run: Arithmetic) -> Working:
        if not (self.value(run) or _throws(run)):
            return _ZERO
        factors = [
            (SIGNS.get(operator, operator), self._term(operand))
            for operator, operand in zip(("*", *run.operators), run.operands, strict=True)
        ]
        # Keep the 1 in `3×1` if it is the only factor that is not a constant.
        varying = [at for at, operand in enumerate(run.operands) if not _constant(operand)]
        factors = [f for at, f in enumerate(factors) if f[1].text != "1" or varying == [at]]
        if not factors or factors[0][0] == "/":
            factors.insert(0, ("×", Working("1")))
        if len(factors) == 1:
            return factors[0][1]
        text = "".join(sign + term.bracketed("+−/×→" + _WORDS).text for sign, term in factors)
        return Working(text[1:], "".join(sign for sign, _ in factors[1:]))

    def _call(self, call: Apply) -> Working:
        """A function that left its argument as it was is not mentioned."""
        name, first, result = call.function, call.arguments[0], self.value(call)
        if name == "abs" and isinstance(first, Arithmetic) and first.operators == ("-",):
            # The gap between two numbers is the greater less the lesser.
            low, high = sorted(first.operands, key=self.value)
            return self._sum(replace(first, operands=(high, low)))
        if name in _CHANGES:
            term = self._term(first)
            return term if self.value(first) == result else _remarked(term, _CHANGES[name])
        if name not in ("min", "max", "clamp"):
            arguments = (self._term(part).text for part in call.arguments)
            return Working(f"{name}({', '.join(arguments)})")
        rivals = [first] if name == "clamp" else _rivals(call.arguments)
        term, reached = self._best(rivals, name)
        if reached == result:
            return term
        bound = self._term(next(part for part in call.arguments if self.value(part) == result))
        if len(rivals) == 1 and isinstance(rivals[0], Read):
            # In `min(purse, 5)`, how much more the purse held is no part of the arithmetic.
            return bound
        way = "raised" if reached < result else "lowered"
        return _remarked(term, f"{way} to {bound.bracketed(_WORDS).text}")

    def _best(self, rivals: Sequence[Expr], function: str) -> tuple[Working, Any]:
        terms, values = [self._term(part) for part in rivals], [self.value(part) for part in rivals]
        if len(rivals) == 1 or (len(set(values)) == 1 and not _throws(rivals[0])):
            return terms[0], values[0]
        which = ("low" if function == "min" else "high") + ("er" if len(rivals) == 2 else "est")
        listed = series([term.bracketed("→" + _WORDS).text for term in terms])
        pick = min if function == "min" else max
        return Working(f"{which} of {listed}", _WORDS), pick(values)


def _chain(terms: list[str], signs: list[str]) -> str:
    links = zip(signs, terms[1:], strict=True)
    return terms[0] + "".join(f" {SIGNS.get(sign, sign)} {term}" for sign, term in links)


def _is_itself(sides: list[Expr], terms: list[str], signs: list[str]) -> bool:
    """Whether it only finds a ranking equal to itself, as the best of several always is."""
    of_several = any(isinstance(side, Across | EachEntry) for side in sides)
    return len(set(terms)) == 1 and (of_several or signs == ["=="])


def _says_nothing(sides: list[Expr], terms: list[str], signs: list[str]) -> bool:
    """Whether it only finds that there is some, or none, of something: `5 > 0`, `0 ≤ 0`."""
    zero = sides[-1]
    if not (len(signs) == 1 and isinstance(zero, Const) and zero.value == 0 and not zero.option):
        return False
    return terms[0] == "0" or (terms[0].isdecimal() and signs[0] in (">", "!="))


def _remarked(term: Working, remark: str) -> Working:
    return Working(f"{term.text}, {remark}", _WORDS)


def _rivals(arguments: Sequence[Expr]) -> list[Expr]:
    """The arguments of a `min` or `max` that are being compared. The others are its bounds."""

    def interest(expr: Expr) -> int:
        if _throws(expr):
            return 3
        if _constant(expr):
            return 0
        return 2 if isinstance(expr, Arithmetic | Apply) else 1

    most = max(map(interest, arguments))
    return [argument for argument in arguments if interest(argument) == most]


_constant = lru_cache(maxsize=4096)(is_constant)


@lru_cache(maxsize=4096)
def _throws(expr: Expr) -> bool:
    return any(isinstance(part, Thrown) for part in expr.walk())
