"""An expression in words."""

from tourney.expression.syntax import Handling
from tourney.model import expressions as e
from tourney.model.expressions import Expr, Narration, Party, Preference
from tourney.model.values import Kind, show

_COMPARED = {
    "==": "is",
    "!=": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is more than",
    ">=": "is at least",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SIGNS = {"*": "×", "-": "−"}
_FUNCTIONS = {
    "-": "−{}",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded",
    "abs": "{} without its sign",
    "average": "the average of {}",
    "clamp": "{}, kept from {} to {}",
    "remainder": "the remainder of {} / {}",
    "in": "{1} includes {0}",
}
_CROWDS = {
    Party.ME: "you",
    Party.FOE: "the foe",
    Party.FOES: "foe",
    Party.ALLIES: "ally",
    Party.OTHERS: "other contestant",
    Party.EVERYONE: "contestant",
}
_BUILT_IN = {e.IS_PLAYER: "a player's character", e.VICTOR: "the winner", e.DREW: "level for first"}
_ACROSS = {
    "sum": "the sum of {value} over each {who}",
    "min": "the lowest of {value} for any {who}",
    "max": "the highest of {value} for any {who}",
    "any": "{value}, for any {who}",
    "all": "{value}, for every {who}",
}


def spaced(name: str) -> str:
    return name.lstrip("@").replace("_", " ")


def prose(expr: Expr) -> str:
    match expr:
        case e.Const(value=str(label)):
            return spaced(label) if expr.type.kind is Kind.LABEL else label or "empty"
        case e.Const():
            return show(expr.value).replace("-", "−")
        case e.Who():
            return _CROWDS[expr.party] if expr.party in (Party.ME, Party.FOE) else "they"
        case e.Read():
            return _read(expr)
        case e.Thrown():
            return _dice(expr)
        case e.Arithmetic(operands=(e.Thrown() as dice, e.Apply(function="dice bonus"))):
            return _dice(dice)
        case e.Arithmetic():
            signs = ("", *(f" {_SIGNS.get(sign, sign)} " for sign in expr.operators))
            parts = (_within(part, expr) for part in expr.operands)
            return "".join(map("".join, zip(signs, parts, strict=True))).replace("+ −", "− ")
        case e.Comparison():
            tests = zip(expr.operands, expr.operators, expr.operands[1:], strict=False)
            return " and ".join(_compared(*test) for test in tests)
        case e.Logic():
            return f" {expr.operators[0]} ".join(_within(part, expr) for part in expr.operands)
        case e.Choice(otherwise=e.Const(value=0)) if expr.type.kind is Kind.NUMBER:
            return f"{prose(expr.then)} if {prose(expr.condition)}"
        case e.Choice():
            then, otherwise = _within(expr.then, expr), prose(expr.otherwise)
            return f"{then} if {prose(expr.condition)}, otherwise {otherwise}"
        case e.Lookup(table=table, keys=(key, *_)) if "." in table.name:
            return f"{_owned(prose(key))} {spaced(table.name.partition('.')[2])}"
        case e.Lookup():
            keys = " and ".join(_within(key, expr) for key in expr.keys)
            return f"{spaced(expr.table.name)} for {keys}"
        case e.Across():
            who = _CROWDS[expr.crowd] + (f" for whom {prose(expr.where)}" if expr.where else "")
            if isinstance(expr.value, e.Const):
                return f"{prose(expr.value)} for each {who}"
            return _ACROSS[expr.function].format(value=prose(expr.value), who=who)
    assert isinstance(expr, e.Apply)
    return _applied(expr)


def preferred(preference: Preference) -> str:
    if preference.of.type.kind is Kind.YES_NO:
        return f"{'not ' * preference.lowest}{_within(preference.of, None)}"
    return f"the {'lowest' if preference.lowest else 'highest'} {_within(preference.of, None)}"


def sentence(narration: Narration) -> str:
    return "".join(part if isinstance(part, str) else prose(part) for part in narration.parts)


def _applied(call: e.Apply) -> str:
    parts = [_within(part, call) for part in call.arguments]
    if call.function == "not" and isinstance(read := call.arguments[0], e.Read):
        return _read(read, False)
    if call.function == "not":
        return f"not {parts[0]}"
    if call.function in ("min", "max"):
        return f"the {'lower' if call.function == 'min' else 'higher'} of {' and '.join(parts)}"
    if call.function in ("floor", "ceil", "round"):
        parts = [prose(call.arguments[0])]
    return _FUNCTIONS.get(call.function, "{}").format(*parts)


def _compared(left: Expr, sign: str, right: Expr) -> str:
    if isinstance(left, e.Const) and not isinstance(right, e.Const):
        left, sign, right = right, _MIRRORED.get(sign, sign), left
    sides = (
        prose(side) if isinstance(side, e.Arithmetic) else _within(side, None)
        for side in (left, right)
    )
    equals = sign == "==" and left.type.kind is Kind.NUMBER and not isinstance(right, e.Const)
    return f" {'equals' if equals else _COMPARED[sign]} ".join(sides)


def _within(part: Expr, whole: Expr | None) -> str:
    """In brackets, if it could run into the words around it."""
    loose = isinstance(part, e.Choice | e.Logic | e.Across)
    if isinstance(part, e.Arithmetic):
        tighter = (
            part.operators[0] in "*/"
            and isinstance(whole, e.Arithmetic)
            and whole.operators[0] in "+-"
        )
        loose = not tighter and " " in prose(part).replace(prose(part.operands[0]), "", 1)
    elif isinstance(part, e.Comparison):
        loose = not isinstance(whole, e.Logic)
    elif isinstance(part, e.Apply):
        loose = part.function not in ("not", "-", "in")
    return f"({prose(part)})" if loose else prose(part)


def _owned(owner: str) -> str:
    return {"you": "your", "they": "their"}.get(owner, f"{owner}'s")


def _read(read: e.Read, holds: bool = True) -> str:
    name = read.name.removeprefix("natural(").rstrip(")")
    what = f"natural {spaced(name)}" if name != read.name else spaced(name)
    owner = prose(read.who) if read.who else "you"
    if read.name in _BUILT_IN:
        verb = "are" if owner in ("you", "they") else "is"
        return f"{owner} {verb}{' not' * (not holds)} {_BUILT_IN[read.name]}"
    if read.type.kind is Kind.YES_NO:
        whom = f" for {'them' if owner == 'they' else owner}" * bool(read.who)
        return f"“{what}” {'holds' if holds else 'does not hold'}{whom}"
    return f"{_owned(owner)} {what}" if read.who else what


def _dice(dice: e.Thrown) -> str:
    match dice.count, dice.sides:
        case e.Apply(function="dice count", arguments=(kept,)), _:
            text = _within(kept, dice)
        case e.Const(value=count), e.Const(value=sides):
            text = f"{'' if count == 1 else count}d{sides}"
        case count, e.Const(value=sides):
            text = f"as many d{sides} as {_within(count, dice)}"
        case count, sides:
            text = f"{_within(count, dice)} dice with {_within(sides, dice)} sides"
    notes = _handled(dice.handling)
    if dice.target:
        notes.append(f"counting each that {_COMPARED[dice.success]} {prose(dice.target)}")
    return f"{text} ({', '.join(notes)})" if notes else text


def _handled(handling: Handling) -> list[str]:
    high, low = ("highest", "lowest") if handling.keep_highest else ("lowest", "highest")
    notes = [f"rerolling {face} once" for face in handling.reroll_once]
    notes += [f"always rerolling {face}" for face in handling.reroll_always]
    notes += ["adding a die for each top face"] * handling.explode
    notes += [f"keeping the {high} {handling.keep}"] * (handling.keep is not None)
    return notes + [f"dropping the {low} {handling.drop}"] * (handling.drop is not None)
