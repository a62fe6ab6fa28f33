"""Warns of a step whose parts are written out of order, where the order makes a difference.

    say: $name has $points          Read from the top, this would tell the old points.
    add: {points: 1}                But `add` takes effect first, so it is reported.

With `say: $name scores`, either order gives the same, and nothing is reported.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.steps.verbs import Verb
from tourney.model.actions import Action, Saying, SetValue, present
from tourney.model.expressions import Expr, Named, Read
from tourney.model.keys import NaturalOf, PoolOf
from tourney.model.ruleset import Counter
from tourney.model.steps import Cases, Step, walk
from tourney.problems import Problem, warning
from tourney.syntax.yaml.tree import Scalar


class _Part(NamedTuple):
    key: Scalar
    reads: set[str]
    changes: set[str]
    speaks: bool


def misleading_order(
    block: Block,
    when: Expr | None,
    verbs: Mapping[Verb, Sequence[Action]],
    counters: Mapping[str, Counter],
    is_faulty: bool,
) -> Iterator[Problem]:
    """`verbs` are the step's, in the order in which they take effect.

    If the step `is_faulty`, what it reads is not known, and the order may be the cause.
    """
    parts = []
    if "when" in block.entries:
        parts.append(_Part(block.entries["when"].key, _names(present(when)), set(), False))
    for verb, actions in verbs.items():
        # A `moment` may be written anywhere.
        keys = [key for key in verb.keys if key in block.entries and key != "moment"]
        parts += [_part(block.entries[key].key, actions, counters) for key in keys[:1]]
    for first, second in combinations(parts, 2):
        if _is_written_after(first, second) and (is_faulty or _interfere(first, second)):
            one, other = first.key.text, second.key.text
            message = f"'{one}' is written after '{other}', but takes effect before it"
            hint = "move it up, or give it a step of its own if it should come later"
            yield warning("step-order", message, first.key.place, hint)
            return


def _is_written_after(one: _Part, other: _Part) -> bool:
    here, there = one.key.place, other.key.place
    return here.file == there.file and (here.line, here.column) > (there.line, there.column)


def _interfere(one: _Part, other: _Part) -> bool:
    shared = one.changes & (other.reads | other.changes) or other.changes & one.reads
    return bool(shared) or (one.speaks and other.speaks)


def _part(key: Scalar, own: Sequence[Action], counters: Mapping[str, Counter]) -> _Part:
    cases = [case for action in own if isinstance(action, Cases) for case in action.cases]
    inner = [case for case in walk(cases) if isinstance(case, Step)]
    actions = [*own, *(action for case in inner for action in case.actions)]
    changes = {name for action in actions for name in (*action.gives(), *action.adds_to())}
    exprs = present(*(case.when for case in inner))
    for action in actions:
        # A formula is worked out only when it is read.
        exprs += [] if isinstance(action, SetValue) and action.formula else action.expressions()
    for name in changes & counters.keys():
        exprs += present(counters[name].least, counters[name].most)
    return _Part(key, _names(exprs), changes, any(type(action) is Saying for action in actions))


def _names(exprs: Sequence[Expr]) -> set[str]:
    """What they read, but for others' values, which are read as they stood before the step."""
    parts = (part for expr in exprs for part in expr.walk() if isinstance(part, Read | Named))
    names = (part.name for part in parts if not (isinstance(part, Read) and part.before))
    return {name.source if isinstance(name, NaturalOf | PoolOf) else name for name in names}
