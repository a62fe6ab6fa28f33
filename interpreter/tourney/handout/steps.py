"""The steps of a bout in words."""

from collections.abc import Iterator, Sequence

from tourney.handout.folding import Folder
from tourney.handout.parts import Item, titled
from tourney.handout.prose import preferred, prose, spaced
from tourney.model.expressions import Const, Expr, Party, Read
from tourney.model.steps import Decision, Ending, Group, Numbers, Placing, Rule, Step
from tourney.model.tables import Menu
from tourney.model.values import Kind
from tourney.spelling import series

_ENDINGS = {
    "win": "you win the bout",
    "lose": "you lose the bout",
    "out": "you lose the bout and leave the tournament",
}
_TARGETS = {
    Party.FOES: "a foe",
    Party.ALLIES: "an ally",
    Party.OTHERS: "another contestant",
    Party.EVERYONE: "any contestant",
}


class StepWriter:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    def words(self, expr: Expr) -> str:
        return prose(self.folder.fold(expr))

    def items(self, rules: Sequence[Rule], depth: int = 0, cases: bool = False) -> Iterator[Item]:
        for number, rule in enumerate(rules):
            answer = self.folder.answer(rule.when) if rule.when else True
            if answer is False:
                continue
            inner = rule.steps if isinstance(rule, Group) else rule.cases
            clauses = list(self._group(rule) if isinstance(rule, Group) else self._step(rule))
            if not (clauses or cases or inner):
                continue
            opening = f"if {self.words(rule.when)}, " if rule.when and not answer else ""
            opening = opening or "otherwise, " * (cases and number > 0)
            action = "; ".join(clauses) or ("nothing happens" if cases else "take these steps")
            about = f" ({rule.about.rstrip('.')})" if rule.about else ""
            text = f"{opening}{action}{':' if inner else '.'}"
            yield Item(rule.name, titled(rule.name) + about, text, depth)
            yield from self.items(inner, depth + 1, isinstance(rule, Step))

    def _group(self, group: Group) -> Iterator[str]:
        if group.turns is not None:
            order = ", then ".join(map(preferred, group.turns))
            yield (
                f"take these steps in turn, starting with {order}"
                if order
                else "take these steps in turn, in seat order"
            )
        elif group.repeats:
            times = f" {self.words(group.times)} times" if group.times else ""
            until = f"until {self.words(group.until)}" if group.until else ""
            ending = f"{',' * bool(times)} {'or ' * bool(times)}{until}" if until else ""
            yield (
                f"repeat these steps{times}{ending}"
                if times or until
                else "repeat these steps until one of them ends it"
            )

    def _step(self, step: Step) -> Iterator[str]:
        manner = " in secret" * bool(step.secret_until) + " for everyone" * step.shared
        if roll := step.roll:
            edges = (("advantage", roll.advantage), ("disadvantage", roll.disadvantage))
            notes = [self._if(f", with {name}", edge) for name, edge in edges if edge]
            yield f"roll{manner} {self.words(roll.total)}{''.join(notes)}"
        if decision := step.decision:
            allowed = f", so that {self.words(decision.allow)}" if decision.allow else ""
            peek = self._if(" (after seeing the others' choices", decision.peek, ")")
            lead = f"{manner.strip()}, " if manner and not step.roll else ""
            yield f"{lead}{self._decision(decision)}{allowed}{peek}"
        for change in step.sets:
            value = self.folder.fold(change.value)
            idle = isinstance(value, Read) and value.name == change.name and not value.who
            if change.name not in self.folder.settled and not idle:
                yield _setting(spaced(change.name), value)
        for change in step.adds:
            target = Read(change.value.type, change.value.span, change.name, change.who)
            yield f"add {self.words(change.value)} to {prose(target)}"
        if step.ending:
            yield _ending(step.ending)
        if step.cases:
            yield "take the first of these that applies"

    def _if(self, what: str, condition: Expr | None, end: str = "") -> str:
        answer = self.folder.answer(condition) if condition else False
        if condition is None or answer is not None:
            return (what + end) * bool(answer)
        return f"{what} if {self.words(condition)}{end}"

    def _decision(self, decision: Decision) -> str:
        verb = "the GM chooses" if decision.by_gm else "choose"
        match decision.offer:
            case Menu(entries=entries):
                return f"{verb} {series((spaced(entry.label) for entry in entries), 'or')}"
            case Numbers(low, high):
                return f"{verb} a number from {self.words(low)} to {self.words(high)}"
            case Placing(items=items) if items and len(decision.names) == 1:
                return f"{verb} {series(map(self.words, items), 'or')}"
            case Placing(items=items):
                what = f"{series(map(self.words, items))}, one each," if items else "one die each"
                return f"give {what} to {series(map(spaced, decision.names))}"
        return f"{verb} {_TARGETS[decision.offer]}"


def _setting(name: str, value: Expr) -> str:
    if value.type.kind is not Kind.YES_NO:
        return f"{name} is {prose(value)}"
    if isinstance(value, Const):
        return f"“{name}” {'now holds' if value.value else 'does not hold'}"
    return f"“{name}” holds only if {prose(value)}"


def _ending(ending: Ending) -> str:
    if ending.kind == "leave":
        return f"take no more of {titled(ending.detail)}"
    return _ENDINGS[ending.kind] + f" ({ending.detail})" * (ending.detail not in ("", "out"))
