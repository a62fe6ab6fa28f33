"""Who sees what each instruction does, wherever best play needs a memory.

For `deal: {draw: pack, add: {hand: deal}}`, with a secret hand:

    value   its owner sees    both see, once the step is over
    deal    the card          nothing
    pack    nothing           its size
    hand    all of it         its size

This follows what the account tells each player. `instructions/memory.py` does the remembering.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tourney.engine.expressions.evaluator import is_constant
from tourney.engine.instructions.changes import Add, Otherwise, Set
from tourney.engine.instructions.decisions import ACTING, Decide
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.endings import End
from tourney.engine.instructions.flow import Turn, taking
from tourney.engine.instructions.instruction import Begin, Instruction, Reveal
from tourney.engine.instructions.lists import ChangeList
from tourney.engine.instructions.memory import (
    SEEN,
    Notice,
    NoticeOptions,
    Show,
    Sight,
    StartRemembering,
    Unshown,
)
from tourney.engine.instructions.people import SetAnother
from tourney.engine.instructions.questions import hand
from tourney.engine.instructions.rolls import Total
from tourney.engine.instructions.saying import Say
from tourney.engine.runtime.long_secrets import SecretLayout, memory_spans
from tourney.model.expressions import Expr, natural, pool_of
from tourney.model.keys import HasTaken, Parameter, Unset
from tourney.model.ruleset import Ruleset
from tourney.model.steps import THE_END, Step, walk
from tourney.model.values import Kind

_OPEN = Unshown("")
"""What an open step does is shown when it is over, so those who choose at once do so blind."""


def with_memory(instructions: list[Instruction], rules: Ruleset) -> list[Instruction]:
    if not (spans := memory_spans(instructions, rules)):
        return instructions
    layout, found = SecretLayout(instructions, rules, Assumptions(rules).off), list(instructions)
    for span in reversed(spans):
        found[span.start + 1 : span.stop] = _MemoryInserter(layout, span).instructions()
    return found


@dataclass
class _Sights:
    own: list[Sight] = field(default_factory=list)
    later: list[tuple[Unshown, Sight]] = field(default_factory=list)


class _MemoryInserter:
    def __init__(self, layout: SecretLayout, span: range) -> None:
        self.layout, self.span, self.rules = layout, span, layout.rules
        self.changing = tuple(n for n in layout.columns(span) if not isinstance(n, Unset))
        self.secrets = {step: s for step, s in layout.secrets.items() if s.start in span}

    def instructions(self) -> list[Instruction]:
        """All but the `Begin` that opens it."""
        body: list[Instruction] = []
        for at in self.span[1:]:
            each = self.layout.instructions[at]
            body += self._around(at, each) if at in self.layout.on else [each]
        first = self.layout.instructions[self.span.start]
        digests = dict.fromkeys([SEEN, _OPEN, *(Unshown(s.secret_until) for s in self.secrets)])
        start = StartRemembering(
            first.rule,
            first.mask,
            len(body) + 1,
            self.changing,
            (*digests,),
            (*self.rules.counters,),
        )
        return [start, *body]

    def _around(self, at: int, each: Instruction) -> Iterator[Instruction]:
        if isinstance(each, Decide) and not each.decision.by_gm:
            own, known = self._on_show(at)
            yield NoticeOptions(each.rule, each.mask, each.decision, own, known)
        yield each
        if isinstance(each, Begin):
            yield Show(each.rule, each.mask, _OPEN)
        elif isinstance(each, Reveal) and isinstance(each.rule, Step):
            yield Show(each.rule, each.mask, Unshown(each.rule.secret_until))
        elif at != self.span[-1]:
            sights = self._sights(at, each)
            if sights.own or sights.later:
                yield Notice(each.rule, each.mask, tuple(sights.own), tuple(sights.later))

    def _hidden(self, at: int) -> dict[str, Step]:
        """The values that a secret step may be hiding at this point, each with that step."""
        found: dict[str, Step] = {}
        for secret, span in self.secrets.items():
            for part in walk([secret]) if at in span else ():
                found[HasTaken(part.name)] = secret
                for name in part.changes() if isinstance(part, Step) else ():
                    if secret.secret_until != THE_END or name not in self.rules.counters:
                        found |= dict.fromkeys((name, natural(name), pool_of(name)), secret)
        for step in self.layout.step_of:
            # To say which dice are thrown again would be to show them.
            if isinstance(step, Step) and step.rolled in found:
                found.setdefault(step.name, found[step.rolled])
        return found

    def _sights(self, at: int, each: Instruction) -> _Sights:
        found, step = _Sights(), each.rule
        if isinstance(each, Turn):
            found.later.append((_OPEN, Sight(taking(each.rule))))
        if not isinstance(step, Step):
            return found
        secret, hidden = self.layout.secret_of.get(step), self._hidden(at)
        shown: list[str | Expr] = []
        if isinstance(each, Say):
            values = each.words.expressions()
            shown = [each.mask, *(e for e in values if not set(self.changing).isdisjoint(e.names))]
        elif isinstance(each, End):
            shown = [each.mask]
        elif isinstance(each, Total):
            shown, secret = [*hand(step)], secret or hidden.get(step.rolled)
        for what in shown:
            self._note(found, Sight(what, each.mask), each, secret)
        secrets = {*hidden, *(name for name, c in self.rules.counters.items() if c.secret)}
        secrets |= self.rules.packs
        for name in self.layout.values(at):
            afresh = isinstance(each, Set) and secrets.isdisjoint(each.change.value.names)
            afresh &= not isinstance(name, HasTaken)
            hiding = secret or (None if afresh else hidden.get(name))
            if name in self.rules.counters:
                self._note_counter(found, name, each, hiding)
                if name in self.rules.packs and isinstance(each, ChangeList):
                    # Secret cards go back into a pack face down.
                    moved = each.change.entries
                    if secrets.isdisjoint(moved.names) and not hiding:
                        found.later.append((_OPEN, Sight(moved, each.mask)))
            elif not isinstance(name, Parameter):
                unless = each.taken if isinstance(each, Otherwise) else ""
                self._note(found, Sight(name, each.mask, unless), each, hiding)
        return found

    def _note(self, found: _Sights, sight: Sight, each: Instruction, secret: Step | None) -> None:
        found.later.append((Unshown(secret.secret_until) if secret else _OPEN, sight))
        if not (secret and secret.shared == "bout") or _is_own_doing(each, secret):
            found.own.append(sight)

    def _note_counter(
        self, found: _Sights, name: str, each: Instruction, secret: Step | None
    ) -> None:
        counter, is_pack = self.rules.counters[name], name in self.rules.packs
        if secret and secret.secret_until == THE_END and _by_fixed_amounts(each, name):
            secret = None
        when = Unshown(secret.secret_until) if secret else _OPEN
        is_own = counter.shared != "bout"
        if counter.secret or is_pack:
            if counter.type.kind is Kind.MULTISET:
                found.later.append((_OPEN, Sight(name, size_only=True)))
            if counter.secret and is_own:
                found.own.append(Sight(name))
            return
        found.later += [(when, Sight(each.mask)), (when, Sight(name))]
        if is_own and not (_reaches_another(each) or (secret and secret.by_gm)):
            found.own.append(Sight(name, each.mask))

    def _on_show(self, at: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The changing values of which a chooser can see only their own, and those on open show."""
        hidden, own, known = self._hidden(at), [], []
        for secret, span in self.secrets.items():
            parts = (p for p in walk([secret]) if isinstance(p, Step) and at in span)
            hidden |= {n: secret for p in parts for n in p.changes() if n not in hidden}
        for name in dict.fromkeys(n for each in self.span for n in self.layout.values(each)):
            counter, secret_step = self.rules.counters.get(name), hidden.get(name)
            if name in self.rules.packs or isinstance(name, Parameter):
                continue
            keeper = counter if counter and (counter.secret or secret_step) else secret_step
            if secret_step and secret_step.by_gm and not (counter and counter.secret):
                continue
            if not keeper:
                known.append(name)
            elif keeper.shared != "bout":
                own.append(name)
        return tuple(own), tuple(known)


def _is_own_doing(each: Instruction, secret: Step) -> bool:
    """Whether one contestant makes a shared secret, and so knows it. Otherwise nobody does."""
    if isinstance(each, Decide):
        return not each.decision.by_gm
    return each.mask == ACTING and secret.when is not None and not secret.by_gm


def _reaches_another(each: Instruction) -> bool:
    if isinstance(each, ChangeList):
        return each.change.holder.who is not None
    return isinstance(each, SetAnother) or (isinstance(each, Add) and each.change.who is not None)


def _by_fixed_amounts(each: Instruction, counter: str) -> bool:
    assert isinstance(each.rule, Step)
    changes = (a for a in each.rule.actions if counter in (*a.gives(), *a.adds_to()))
    return all(is_constant(expr) for change in changes for expr in change.expressions())
