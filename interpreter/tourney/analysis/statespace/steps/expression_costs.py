"""What it costs to work out an expression, in the cells that `budget.py` counts."""

from functools import lru_cache

from tourney import limits
from tourney.analysis.statespace.steps.tabulation import LOOKING_UP, has_table
from tourney.engine.expressions.list_values import asks_only_entry
from tourney.engine.instructions.probes import Probe
from tourney.model.expressions import Across, Expr, Iteration
from tourney.model.lists import EachEntry
from tourney.model.values import Kind

_AS_DICE = 40
_SLOW_KINDS = Kind.POOL, Kind.MULTISET, Kind.RANKING


@lru_cache(maxsize=4096)
def rate_of(probes: tuple[Probe | None, ...]) -> float:
    """What one cell costs. Plain values are four times as quick as dice pools and lists."""
    parts = (part for probe in probes if isinstance(probe, Expr) for part in probe.walk())
    return 1 if any(part.type.kind in _SLOW_KINDS for part in parts) else 1 / 4


@lru_cache(maxsize=4096)
def effort_of(
    probes: tuple[Probe | None, ...], entries: int, seats: int = limits.SEATS, tables: bool = False
) -> int:
    """Of them all together. `entries` is how many different ones the bout's lists can hold.

    With `tables`, a part that `tabulation.py` looks up counts only as that.
    """
    known: set[str] = set()

    def effort(expr: Expr, tables: bool = False) -> int:
        if tables and has_table(expr):
            return LOOKING_UP
        is_list = isinstance(expr, EachEntry) and expr.source.type.kind is Kind.MULTISET
        if isinstance(expr, EachEntry) and is_list and asks_only_entry(expr):
            if expr.function == "as dice":
                return _AS_DICE + entries + effort(expr.source)
            # The evaluator remembers a total.
            is_new = expr.spelling not in known
            known.add(expr.spelling)
            return effort(expr.source) + is_new * (2 + entries // 4)
        times = min(2 * seats, 20) if isinstance(expr, Across) else 1
        times = 20 if isinstance(expr, Iteration) else times
        return 1 + times * sum(effort(part, tables and times == 1) for part in expr.parts())

    exprs = (probe for probe in probes if isinstance(probe, Expr))
    return sum(effort(expr, tables) for expr in exprs)
