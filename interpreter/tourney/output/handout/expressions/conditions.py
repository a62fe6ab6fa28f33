"""A condition in words. A `not` is carried inward, to the verb.

not (aim >= 15)               Aim is less than 15
aim == 1 or aim == 2          Aim is 1 or 2
"""

from collections.abc import Callable
from dataclasses import replace

from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr, Party
from tourney.model.lists import EachEntry
from tourney.model.tables import CONTESTANT
from tourney.model.values import NOBODY, Kind
from tourney.output.handout.expressions.claims import (
    Claim,
    Members,
    ProseProtocol,
    measure,
    operand,
    owned,
    throws,
    to_be,
)
from tourney.output.handout.expressions.english import is_plural, state
from tourney.output.handout.expressions.states import named_state
from tourney.output.handout.expressions.viewpoint import as_subject, verb_for
from tourney.output.words import spaced, titled
from tourney.spelling import series

_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
# "Roll is less than 3 or 5" would not say that it may be 5.
_SHARED_VERBS = (
    *((be, (f"{be}less than ", f"{be}more than ", f"{be}at ")) for be in ("is ", "are ")),
    ("includes ", ("includes ",)),
)
_PLURAL_VERBS = {"is": "are", "has": "have", "does": "do"}
_FEW = 6
"""The most entries of a fixed list that are named as alternatives."""


def condition(expr: Expr, words: ProseProtocol, holds: bool = True) -> str:
    return str(_claim(expr, words, holds))


def narrowing(
    expr: Expr, words: ProseProtocol, members: Members, plural: bool, holds: bool = True
) -> str:
    """A condition on each of the members, to follow their name."""
    if plural and holds:
        text = _all_or_none(expr, words, lambda part: narrowing(part, words, members, plural))
        if text:
            return text
    if isinstance(expr, e.Logic) and not _tests_of_one(expr, holds):
        word = "and" if (expr.operators[0] == "and") == holds else "or"
        if not any(map(_compound, expr.operands)):
            parts = [narrowing(part, words, members, plural, holds) for part in expr.operands]
            return _listed(parts, word)
    subject, rest = claim = _claim(expr, words, holds, plural)
    if subject == members.that:
        verb, space, rest = rest.partition(" ")
        verb = _PLURAL_VERBS.get(verb, verb) if plural else verb
        return f"{'that' if members.within else 'who'} {verb}{space}{rest}"
    if subject.startswith(f"{members.that}'s "):
        return "whose " + str(claim).removeprefix(f"{members.that}'s ")
    return f"for {'which' if members.within else 'whom'} {claim}"


def showing(expr: Expr, words: ProseProtocol) -> str:
    """A condition on each die, to follow "dice"."""
    if text := _all_or_none(expr, words, lambda part: showing(part, words)):
        return text
    subject, rest = claim = _claim(expr, words, True)
    if subject == "the face":
        return f"whose face {rest}"
    return f"for which {claim}"


def _all_or_none(expr: Expr, words: ProseProtocol, narrowed: Callable[[Expr], str]) -> str:
    """For a condition with parts that are the same for every member, and so are said apart.

    `pool > 3 or not weary` is "whose face is more than 3, or all of them if you are not weary".
    """
    if not isinstance(expr, e.Logic):
        return ""
    own = [part for part in expr.operands if any(map(_is_a_member, part.walk()))]
    common = [part for part in expr.operands if part not in own]
    if not (own and common):
        return ""
    each, proviso = (
        replace(expr, operators=expr.operators[: len(x) - 1], operands=tuple(x)) if x[1:] else x[0]
        for x in (own, common)
    )
    if expr.operators[0] == "or":
        return f"{narrowed(each)}, or all of them if {condition(proviso, words)}"
    return f"{narrowed(each)}, but none of them if {condition(proviso, words, False)}"


def _is_a_member(expr: Expr) -> bool:
    return isinstance(expr, e.Element) or (isinstance(expr, e.Who) and expr.party in e.CROWDS)


def _claim(expr: Expr, words: ProseProtocol, holds: bool, plural: bool = False) -> Claim:
    match expr:
        case e.Apply(function="not", arguments=(inner,)):
            return _claim(inner, words, not holds, plural)
        case e.Apply(function="in", arguments=(item, among)):
            return _is_in(item, among, words, holds)
        case e.Apply(function="holds all", arguments=(among, several)):
            return _includes(among, f"all of {words.value(several)}", words, holds)
        case e.Comparison():
            return _compared(expr, words, holds)
        case e.Logic():
            return _joined(expr, words, holds)
        case e.Read() | e.Named():
            return _named(expr, words, holds, plural)
        case e.Across():
            return _of_crowd(expr, words, holds)
        case EachEntry():
            return _of_list(expr, words, holds)
        case e.Lookup(table=table, keys=(entry,)) if "." in table.name:
            yes, no = state(table.name.partition(".")[2], "", False)
            return Claim(words.enclosed(entry), yes if holds else no)
        case e.Conditional():
            then, otherwise = (_apart(x, words, holds) for x in (expr.then, expr.otherwise))
            return Claim(
                "", f"{then} when {_apart(expr.condition, words)}, and when not, {otherwise}"
            )
        case Const(value=answer):
            return Claim("", "the options allow it" if answer == holds else "the options forbid it")
    return Claim(words.enclosed(expr), "is yes" if holds else "is no")


def _compared(test: e.Comparison, words: ProseProtocol, holds: bool) -> Claim:
    left, sign, right = _test(test, holds)
    if left.type.kind is Kind.YES_NO:
        return _agreement(left, right, words, sign == "==")
    if left.type == CONTESTANT and isinstance(right, Const) and right.value == NOBODY:
        anyone = "nobody" if sign == "==" else "somebody"
        return Claim("", f"{anyone} is {words.enclosed(left)}")
    if idiom := _emptiness(left, sign, right, words) or _parity(left, sign, right, words):
        return idiom
    subject = as_subject(operand(left, words))
    right = owned(right, left, words)
    claim = Claim(subject, f"{to_be(left, subject)} {measure(sign, right, words)}")
    # Dice that are named twice are thrown twice, so the next claim cannot share them.
    return Claim("", str(claim)) if throws(left) else claim


def _named(expr: e.Read | e.Named, words: ProseProtocol, holds: bool, plural: bool) -> Claim:
    match expr:
        case e.Read() if words.origins.get(expr.name) == "success":
            return Claim("the challenge", "succeeded" if holds else "failed")
        case e.Read() if words.origins.get(expr.name) == "option":
            return Claim(f"the option “{spaced(expr.name)}”", "is on" if holds else "is off")
        case e.NamedWith():
            whose = f", as worked out for {words.enclosed(expr.who)}" if expr.who else ""
            verb = "holds" if holds else "does not hold"
            return Claim("", f"{titled(expr.name)} {verb} for {words.given(expr)}{whose}")
    return named_state(expr, words, holds, plural)


def _of_crowd(across: e.Across, words: ProseProtocol, holds: bool) -> Claim:
    match across:
        case e.InCrowd(value=e.Comparison(operands=(_, who))):
            person = as_subject(words.enclosed(who))
            one_of = f"{'' if holds else 'not '}one of {words.crowd(across.crowd).all}"
            return Claim(person, f"{verb_for(person, 'are')} {one_of}")
    return _among(across, words.crowd(across.crowd), words, holds)


def _of_list(each: EachEntry, words: ProseProtocol, holds: bool) -> Claim:
    if sought := _sought(each):
        return _is_in(sought, each.source, words, holds)
    with words.going_through(each) as members:
        if other := _overlapped(each):
            return _includes(other, f"any {members.one}{members.within}", words, holds)
        return _among(each, members, words, holds)


def _is_in(item: Expr, among: Expr, words: ProseProtocol, holds: bool) -> Claim:
    """A short list that never changes is told as alternatives: "Line is wit or logic"."""
    fixed = among.value if isinstance(among, Const) and isinstance(among.value, tuple) else ()
    labels = [spaced(label) for label in dict.fromkeys(fixed)]
    if not 0 < len(labels) <= _FEW:
        return _includes(among, words.enclosed(item), words, holds)
    denied = f"neither {' nor '.join(labels)}" if labels[1:] else f"not {labels[0]}"
    return Claim(words.enclosed(item), f"is {series(labels, 'or') if holds else denied}")


def _overlapped(each: EachEntry) -> Expr | None:
    """The `wanted` of `any(hand in wanted)`."""
    match each.value:
        case e.Apply(function="in", arguments=(e.Element() as item, other)):
            pass
        case EachEntry(source=other) if isinstance(sought := _sought(each.value), e.Element):
            item = sought
        case _:
            return None
    is_plain = each.function == "any" and not each.where and item.variable == each.variable
    is_apart = not (isinstance(other, Const) or any(map(_is_a_member, other.walk())))
    return other if is_plain and is_apart else None


def _parity(left: Expr, sign: str, right: Expr, words: ProseProtocol) -> Claim | None:
    """`remainder(round, 2) == 1` as "the Round number is odd"."""
    match left, sign, right:
        case (
            e.Apply(function="remainder", arguments=(number, Const(value=int(by)) as divisor)),
            "==" | "!=",
            Const(value=rest),
        ) if rest == 0 or (by, rest) == (2, 1):
            pass
        case _:
            return None
    kind = f"a multiple of {words.value(divisor)}" if by != 2 else "odd" if rest else "even"
    if sign == "!=":
        # A fraction is neither odd nor even.
        is_whole = isinstance(number, e.Read) and (
            number.name == e.SEAT or words.origins.get(number.name) == "loop"
        )
        kind = ("even" if rest else "odd") if by == 2 and is_whole else f"not {kind}"
    subject = operand(number, words)
    claim = Claim(subject, f"{to_be(number, subject)} {kind}")
    return Claim("", str(claim)) if throws(number) else claim


def _includes(among: Expr, what: str, words: ProseProtocol, holds: bool) -> Claim:
    subject = words.enclosed(among)
    many = isinstance(among, e.Read) and (is_plural(subject) or among.type.kind is Kind.POOL)
    verbs = ("include", "do not include") if many else ("includes", "does not include")
    return Claim(subject, f"{verbs[not holds]} {what}")


def _emptiness(left: Expr, sign: str, right: Expr, words: ProseProtocol) -> Claim | None:
    """`count(hand) == 0` as "there is no card in your Hand"."""
    counts = isinstance(left, EachEntry) and left.function == "count" and not left.where
    if not (counts and isinstance(left, EachEntry) and isinstance(right, Const)):
        return None
    test = sign, right.value
    is_empty = test in (("==", 0), ("<=", 0), ("<", 1))
    if not (is_empty or test in (("!=", 0), (">", 0), (">=", 1))):
        return None
    with words.going_through(left) as members:
        return Claim(
            "", f"there is {'no' if is_empty else 'at least one'} {members.one}{members.within}"
        )


def _sought(each: EachEntry) -> Expr | None:
    """The `ace` of `ace in hand`."""
    match each.function, each.value, each.where:
        case "any", e.Comparison(operators=("==",), operands=(e.Element() as item, other)), None:
            own = (
                x for x in other.walk() if isinstance(x, e.Element) and x.variable == each.variable
            )
            return other if item.variable == each.variable and not any(own) else None
    return None


def _apart(expr: Expr, words: ProseProtocol, holds: bool = True) -> str:
    text = condition(expr, words, holds)
    return words.bracketed(text, "condition") if _compound(expr) else text


def _compound(expr: Expr) -> bool:
    if isinstance(expr, e.Apply) and expr.function == "not":
        return _compound(expr.arguments[0])
    agreement = isinstance(expr, e.Comparison) and expr.operands[0].type.kind is Kind.YES_NO
    searches = isinstance(expr, EachEntry) and (bool(expr.where) or _compound(expr.value))
    return agreement or searches or isinstance(expr, e.Logic | e.Conditional | e.Across)


def _test(test: e.Comparison, holds: bool) -> tuple[Expr, str, Expr]:
    (left, right), (sign,) = test.operands, test.operators
    is_me = isinstance(right, e.Who) and right.party is Party.ME and not isinstance(left, e.Who)
    if is_me or (isinstance(left, Const) and not isinstance(right, Const)):
        left, sign, right = right, _MIRRORED.get(sign, sign), left
    return left, sign if holds else _OPPOSITE[sign], right


def _agreement(left: Expr, right: Expr, words: ProseProtocol, same: bool) -> Claim:
    if isinstance(right, Const):
        return _claim(left, words, same == right.value)
    if not any(_compound(side) or throws(side) for side in (left, right)):
        one, other = (
            f"{condition(left, words, way)} and {condition(right, words, way == same)}"
            for way in (True, False)
        )
        return Claim("", f"either {one}, or {other}")
    pair = words.bracketed(f"{_apart(left, words)}; {_apart(right, words)}", "pair of conditions")
    return Claim("", f"both or neither of {pair} hold" if same else f"just one of {pair} holds")


def _joined(logic: e.Logic, words: ProseProtocol, holds: bool) -> Claim:
    word = "and" if (logic.operators[0] == "and") == holds else "or"
    if short := _of_one_subject(logic, words, holds, word):
        return short
    claims = []
    for part in _flattened(logic):
        claim = _claim(part, words, holds)
        last = part is logic.operands[-1] and isinstance(part, e.Across | EachEntry)
        if _compound(part) and not (last or _is_short(part)):
            claim = Claim("", _set_apart(str(claim), part, word, words))
        claims.append(claim)
    if len({claim.subject for claim in claims}) == 1 and claims[0].subject:
        return Claim(claims[0].subject, _listed(_one_verb([c.rest for c in claims]), word))
    texts = [
        claim.rest if number and claim.subject == claims[number - 1].subject else str(claim)
        for number, claim in enumerate(claims)
    ]
    return Claim("", _listed(texts, word))


def _set_apart(text: str, part: Expr, outer: str, words: ProseProtocol) -> str:
    """One part of an `and` or an `or`. If it has brackets, "either" or "both" saves more."""
    if "(" in text and isinstance(part, e.Logic) and len(_flattened(part)) == 2:
        return f"{'either' if outer == 'and' else 'both'} {text}"
    return words.bracketed(text, "condition")


def _listed(texts: list[str], word: str) -> str:
    """Commas keep the "or" of "3 or more" apart from the word that joins the parts."""
    crowded = texts[2:] or any(" or " in text or " and " in text for text in texts)
    return (f", {word} " if crowded else f" {word} ").join(texts)


def _one_verb(rests: list[str]) -> list[str]:
    for verb, openings in _SHARED_VERBS:
        if all(rest.startswith(openings) for rest in rests):
            return [rests[0], *(rest.removeprefix(verb) for rest in rests[1:])]
    return rests


def _flattened(logic: e.Logic) -> list[Expr]:
    """`a and (b and c)` has three parts."""
    parts: list[Expr] = []
    for part in logic.operands:
        same = isinstance(part, e.Logic) and part.operators[0] == logic.operators[0]
        parts += _flattened(part) if isinstance(part, e.Logic) and same else [part]
    return parts


def _tests_of_one(logic: e.Logic, holds: bool) -> list[tuple[Expr, str, Expr]]:
    """Its comparisons, if each compares the same value with a constant. Otherwise empty."""
    tests = [_test(part, holds) for part in logic.operands if isinstance(part, e.Comparison)]
    subjects = {(left.spelling, *throws(left)) for left, _, _ in tests}
    alike = len(tests) == len(logic.operands) and len(subjects) == 1
    figures = all(isinstance(t[2], Const) and t[2].type.kind is not Kind.YES_NO for t in tests)
    return tests if alike and figures else []


def _is_short(expr: Expr) -> bool:
    """Whether it is worded as a list of figures, whose "or" cannot be misread."""
    tests = _tests_of_one(expr, True) if isinstance(expr, e.Logic) else []
    listed = isinstance(expr, e.Logic) and expr.operators[0] == "or"
    return listed and {sign for _, sign, _ in tests} == {"=="}


def _of_one_subject(logic: e.Logic, words: ProseProtocol, holds: bool, word: str) -> Claim | None:
    tests = _tests_of_one(logic, holds)
    signs, figures = [t[1] for t in tests], [words.value(t[2]) for t in tests]
    if word == "or" and set(signs) == {"=="}:
        rest = series(figures, "or")
    elif word == "and" and set(signs) == {"!="}:
        rest = f"neither {' nor '.join(figures)}"
    elif word == "and" and signs == [">=", "<="]:
        rest = "from {} to {}".format(*figures)
    else:
        return None
    subject = as_subject(operand(tests[0][0], words))
    return Claim(subject, f"{to_be(tests[0][0], subject)} {rest}")


def _among(
    across: e.Across | EachEntry, members: Members, words: ProseProtocol, holds: bool
) -> Claim:
    """`all` is worded as there being none that fails."""
    one, some = members.one + members.within, across.function == "any"
    if not (some or across.where) and holds:
        subject, rest = claim = _claim(across.value, words, True)
        if subject == members.that or (subject.startswith(members.that) and not members.within):
            return Claim("", f"every {one}{subject.removeprefix(members.that)} {rest}")
        return Claim("", f"for every {one}, {claim}")
    among = ""
    if across.where:
        among = f", among those {narrowing(across.where, words, members, True)},"
    such = narrowing(across.value, words, members, False, some)
    return Claim("", f"there is {'some' if some == holds else 'no'} {one}{among} {such}")
