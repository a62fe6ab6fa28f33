"""Works through an account's arithmetic as a reader would, from the printed text alone."""

import math
import operator
import re
from fractions import Fraction

_NUMBER = r"<(-?\d+(?:/\d+)?)>"
_TESTS = {
    "<": operator.lt,
    ">": operator.gt,
    "≤": operator.le,
    "≥": operator.ge,
    "=": operator.eq,
    "≠": operator.ne,
}
_REMARKS = {
    "rounded down": math.floor,
    "rounded up": math.ceil,
    "rounded": lambda number: math.floor(number + Fraction(1, 2)),
    "without its sign": abs,
}
_LOOKS = {
    "largest set": len,
    "longest run": len,
    "sets": lambda faces: len(set(faces)),
    "set face": max,
    "highest die": max,
    "lowest die": max,
}


class Uncheckable(Exception):
    """The working needs a table, or holds a fraction that was rounded for printing."""


def value_of(working):
    """A number, or whether every comparison in it is true."""
    if re.search(r" → |\.\d{6}", working):
        raise Uncheckable(working)
    text = re.sub(r"(\d*)d(\d+|F)\[(.*?)\]", _dice, working)
    text = re.sub(r"(\d+) (?:die|dice)\[(.*?)\]", _counted, text)
    text = re.sub(rf"({'|'.join(_LOOKS)})\[(.*?)\]", _look, text)
    while (inner := re.sub(r"(remainder)?\(([^()]*)\)", _bracket, text)) != text:
        text = inner
    return _flat(text)


def _bracket(found):
    if found[1]:
        return _held(operator.mod(*map(_flat, found[2].split(", "))))
    return _held(_flat(found[2]))


def _held(number):
    return f"<{Fraction(number)}>"


def _counted(found):
    assert int(found[1]) == len(found[2].split()), found[0]
    return _held(int(found[1]))


def _look(found):
    return _held(_LOOKS[found[1]]([int(face) for face in found[2].replace("−", "-").split()]))


def _dice(found):
    count, sides, remarks = int(found[1] or 1), found[2], found[3].replace("−", "-").split(", ")
    kept, shown, test = [], 0, None
    for remark in remarks:
        if remark.startswith("count "):
            test = remark.split()[1:]
        elif remark not in ("exploding", "advantage", "disadvantage"):
            for die in remark.removeprefix("holding ").split():
                shown += 1
                kept += [] if die.startswith("(") else [_face(die, sides)]
    assert shown >= count, found[0]
    assert len(kept) <= count or "exploding" in remarks, found[0]
    return _held(sum(_TESTS[test[0]](face, Fraction(test[1])) if test else face for face in kept))


def _face(die, sides):
    if "→" in die:
        return int(die.split("→")[1])
    if sides == "F" and die in "+-":
        return int(f"{die}1")
    return sum(map(int, re.findall(r"-?\d+", die)))


def _flat(text):
    """The value of a working that has no brackets left."""
    if re.search(" [<>≤≥=≠] ", text):
        return all(map(_holds, text.split(", ")))
    if found := re.fullmatch(r"(.*), (raised|lowered) to ([^,]*)", text):
        before, after = _flat(found[1]), _flat(found[3])
        assert before < after if found[2] == "raised" else before > after, text
        return after
    if found := re.fullmatch(rf"(.*), ({'|'.join(_REMARKS)})", text):
        after = _REMARKS[found[2]](_flat(found[1]))
        assert after != _flat(found[1]), text
        return after
    if found := re.fullmatch(r"(high|low)(?:er|est) of (.*)", text):
        return (max if found[1] == "high" else min)(map(_flat, re.split(", | and ", found[2])))
    assert re.fullmatch(r"[-\d.<>+−×/]+", text), text
    exact = re.sub(rf"{_NUMBER}|([\d.]+)", lambda n: f"Fraction('{n[1] or n[2]}')", text)
    return eval(exact.replace("−", "-").replace("×", "*"))


def _holds(comparison):
    parts = re.split(" ([<>≤≥=≠]) ", comparison)
    sides = list(map(_flat, parts[::2]))
    return all(_TESTS[sign](*sides[at : at + 2]) for at, sign in enumerate(parts[1::2]))
