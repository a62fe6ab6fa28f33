"""What to call a step in a table of how often each happens."""

import re
from collections import Counter

from tourney.model.expressions import Narration
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step
from tourney.output.words import spaced, titled
from tourney.spelling import series

_LONGEST = 50
_WHO = {"name": "someone", "foe": "the foe", "foe.name": "the foe"}
_ENDINGS = {
    "win": "wins the bout",
    "lose": "loses the bout",
    "out": "leaves the tournament",
}


def captions(*rulesets: Ruleset) -> dict[str, str]:
    """By step name. Where two would be alike, each has its step's name too."""
    found: dict[str, str] = {}
    for step in (step for rules in rulesets for step in rules.every_step()):
        found[step.name] = _caption(step) or found.get(step.name) or titled(step.name)
    uses = Counter(found.values())
    return {
        name: text if uses[text] == 1 else f"{text} ({spaced(name)})"
        for name, text in found.items()
    }


def _caption(step: Step) -> str:
    """Its description, or else what it says, or else what it does."""
    for text in (step.about, _said(step.say) if step.say else ""):
        if 0 < len(text := text.strip().rstrip(".!")) <= _LONGEST:
            return titled(text)
    deed = _deed(step)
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


def _deed(step: Step) -> str:
    if step.ending and step.ending.kind in _ENDINGS:
        return _ENDINGS[step.ending.kind]
    verb, changes = ("adds to", step.adds) if step.adds else ("sets", step.sets)
    return f"{verb} {series(dict.fromkeys(spaced(c.name) for c in changes))}" if changes else ""
