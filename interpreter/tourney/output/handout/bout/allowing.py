"""A decision's `allow`, told one option at a time.

choose: [lunge, jab]
allow: move == jab or breath > 0          lunge only if Breath is more than 0
"""

from tourney.model import expressions as e
from tourney.model.actions import Decision
from tourney.model.expressions import Const, Expr
from tourney.model.offers import Placing
from tourney.model.tables import Menu
from tourney.model.values import Kind
from tourney.output.handout.expressions.prose import Prose
from tourney.spelling import series


def provisos(decision: Decision, prose: Prose) -> list[str] | None:
    """A clause for each option that is not always open. None if it is better told as one rule."""
    assert decision.allow
    allow, (name, *more) = prose.fold(decision.allow), decision.names
    options = _options(decision, allow)
    if more or not options or not _only_asks_which(allow, name):
        return None
    needing: dict[str, list[str]] = {}
    barred = []
    for option in options:
        needs = prose.fold(_having_chosen(allow, name, option))
        if not isinstance(needs, Const):
            needing.setdefault(prose.condition(needs), []).append(prose.value(option))
        elif not needs.value:
            barred.append(prose.value(option))
    if decision.type.kind is Kind.YES_NO and len(needing) == 1 and not barred:
        ((test, answers),) = needing.items()
        if len(answers) == 1:
            return [f"the answer must be {'no' if answers == ['yes'] else 'yes'} unless {test}"]
    clauses = [f"{series(names, 'or')} only if {needs}" for needs, names in needing.items()]
    return clauses + ([f"never {series(barred, 'or')}"] if barred else [])


def _options(decision: Decision, allow: Expr) -> list[Const]:
    if decision.type.kind not in (Kind.LABEL, Kind.YES_NO):
        return []
    match decision.offer:
        case Menu(entries=entries):
            return [Const(decision.type, allow.span, entry.label) for entry in entries]
        case Placing(items=items) if all(isinstance(item, Const) for item in items):
            return [item for item in items if isinstance(item, Const)]
    return []


def _is_choice(expr: Expr, name: str) -> bool:
    return isinstance(expr, e.Read) and expr.name == name and not expr.who


def _only_asks_which(expr: Expr, name: str) -> bool:
    """Whether the choice is only ever compared with an option, as in `move == jab`."""
    if isinstance(expr, e.Comparison) and all(
        isinstance(side, Const) or _is_choice(side, name) for side in expr.operands
    ):
        return True
    if _is_choice(expr, name) and expr.type.kind is Kind.YES_NO:
        return True
    if isinstance(expr, e.Named):
        return not any(_is_choice(part, name) for part in expr.walk())
    return not _is_choice(expr, name) and all(_only_asks_which(x, name) for x in expr.parts())


def _having_chosen(expr: Expr, name: str, option: Const) -> Expr:
    if _is_choice(expr, name):
        return option
    return expr.with_parts(lambda part: _having_chosen(part, name, option))
