"""What to call a step in a table of how often each happens."""

import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

from tourney.model.expressions import Apply, Arithmetic, Conditional, Const, Expr, Named, Narration
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step
from tourney.output.words import spaced, titled
from tourney.spelling import series

_LONGEST = 50
_ADDS, _TAKES, _CHANGES = "adds to", "takes from", "changes"
_WHO = {"name": "someone", "foe": "the foe", "foe.name": "the foe"}
_ENDINGS = {
    "win": "wins the bout",
    "lose": "loses the bout",
    "out": "leaves the tournament",
}
_OF_A_CHALLENGE = {"win": "succeeds", "lose": "drops out", "out": "is out for good"}


def captions(*rulesets: Ruleset) -> dict[str, str]:
    """By step name. Where two would be alike, each has its step's name too."""
    found: dict[str, str] = {}
    for rules in rulesets:
        endings = _OF_A_CHALLENGE if rules.challenge else _ENDINGS
        for step in rules.every_step():
            found[step.name] = _caption(step, endings) or found.get(step.name) or titled(step.name)
    uses = Counter(found.values())
    return {
        name: text if uses[text] == 1 else f"{text} ({spaced(name)})"
        for name, text in found.items()
    }


def _caption(step: Step, endings: Mapping[str, str]) -> str:
    """Its description, or else what it says, or else what it does."""
    for text in (step.about, _said(step.say) if step.say else ""):
        if 0 < len(text := text.strip().rstrip(".!")) <= _LONGEST:
            return titled(text)
    deed = _deed(step, endings)
    return f"{titled(step.name)} ({deed})" if deed else ""


def _said(say: Narration) -> str:
    """Its clauses up to the first value that differs from bout to bout."""
    parts = (
        part if isinstance(part, str) else _WHO.get(part.span.text.lstrip("$"), "…")
        for part in say.parts
    )
    clauses = re.split(r"(?=[,;:.!] )", "".join(parts))
    known = next((at for at, clause in enumerate(clauses) if "…" in clause), len(clauses))
    text = "".join(clauses[: known or 1])
    return text if len(re.findall(r"\w+", text)) > 1 else ""


def _deed(step: Step, endings: Mapping[str, str]) -> str:
    if step.ending and step.ending.kind in endings:
        return endings[step.ending.kind]
    changed: dict[str, dict[str, None]] = {}
    for change in step.adds or step.sets:
        verb = _adding(change.value) if step.adds else "sets"
        changed.setdefault(verb, {})[spaced(change.name)] = None
    return ", ".join(f"{verb} {series(names)}" for verb, names in changed.items())


def _adding(amount: Expr) -> str:
    """The verb for it, going by the sign that it is written with."""
    match amount:
        case Const(value=int() | Fraction() as number) if number < 0:
            return _TAKES
        case Apply(function="-"):
            return _TAKES
        case Named(value=inner):
            return _adding(inner)
        case Arithmetic(operators=signs, operands=(first, *rest)) if "*" in signs or "/" in signs:
            return _TAKES if list(map(_adding, (first, *rest))).count(_TAKES) % 2 else _ADDS
        case Arithmetic(operators=signs, operands=(first, *_)):
            if _is_zero(first) or _adding(first) == _TAKES:
                return _CHANGES if "+" in signs else _TAKES
        case Conditional(then=then, otherwise=otherwise):
            verbs = {_adding(each) for each in (then, otherwise) if not _is_zero(each)}
            return verbs.pop() if len(verbs) == 1 else _CHANGES
    return _ADDS


def _is_zero(amount: Expr) -> bool:
    return isinstance(amount, Const) and amount.value == 0
