"""How the rules use each value. This determines whether an account shows it."""

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from tourney.engine.expressions.evaluator import is_constant
from tourney.engine.trace.symbols import symbols_of
from tourney.model.expressions import Comparison, Expr, Read, natural, pool_of
from tourney.model.keys import EntryOf, HasTaken, Parameter
from tourney.model.lists import EachEntry
from tourney.model.ruleset import Ruleset
from tourney.model.steps import THE_END, Group, Rule, Step, walk
from tourney.model.values import Kind


class Usage:
    """It never changes, so `usage_of` makes one for each ruleset."""

    def __init__(self, rules: Ruleset) -> None:
        ranked = [wish.of for wish in rules.winner]
        exprs = [*ranked, *(expr for rule in rules.every_rule() for expr in rule.expressions())]
        parts = [part for expr in exprs for part in expr.walk()]
        for part in parts:
            if isinstance(part, Comparison):
                sides = [side for side in part.operands if not is_constant(side)]
                ranked += sides if len(sides) > 1 else []
        self.compared = {side.name for side in ranked if isinstance(side, Read)}
        """Values that are compared with other values, so that even a 0 is worth showing."""
        self._read = {part.name for part in parts if isinstance(part, Read)}
        self._changing = _written(rules.every_step()) | rules.counters.keys()
        self._made = self._changing - rules.counters.keys()
        self._secrets = _secrets(rules)
        self.from_secrets = _add_quiet_results(rules, self._secrets)
        """The values that quiet steps work out from a secret step."""
        self.symbols = symbols_of(rules)
        groups = [rule for rule in rules.every_rule() if isinstance(rule, Group)]
        self.procedures = {group.name: group.procedure.name for group in groups if group.procedure}
        """The procedure that each group is a use of."""
        self._of_others = {
            group.steps[0]
            for group in groups
            if group.through
            and any(isinstance(part, Read) and part.who for part in group.through.source.walk())
        }

    def reveals_a_secret(self, expr: Expr, step: Step) -> bool:
        """Whether showing its numbers in this step would reveal a secret, or a pack's entries."""
        return step in self._secrets and bool(_behind(expr, self._secrets[step]))

    def secret_behind(self, expr: Expr, step: Step) -> str:
        """The secret step, secret counter or pack that it would reveal, if any."""
        return _behind(expr, self._secrets.get(step, {}))

    def is_secret(self, name: str, step: Rule) -> bool:
        """Whether that value is hidden from some who will see the step."""
        return name in self._secrets.get(step, ())

    def hidden_by(self, name: str, step: Step) -> str:
        """As `secret_behind`, for one value."""
        return self._secrets.get(step, {}).get(name, "")

    def is_of_anothers_list(self, step: Step) -> bool:
        """Whether the step opens a turn of a loop through a list of somebody else's."""
        return step in self._of_others

    def is_read(self, name: str) -> bool:
        return name in self._read

    def changes(self, expr: Expr) -> bool:
        """Whether it can come out differently as the bout goes on."""
        return _reads(expr, self._changing)

    def is_fresh(self, expr: Expr) -> bool:
        """Whether it reads a value that a step rolled, chose or set, as opposed to a counter."""
        return _reads(expr, self._made)


def _written(rules: Iterable[Rule]) -> set[str]:
    steps = [rule for rule in rules if isinstance(rule, Step)]
    names = {name for step in steps for name in step.changes()}
    return {form for name in names for form in (name, pool_of(name), natural(name))}


def _secrets(rules: Ruleset) -> dict[Rule, dict[str, str]]:
    """For each rule, the values that its account must not show, each with what makes it secret.

    A secret step may show what is secret for a while. No step shows what stays secret to the end.
    """
    order, found = list(rules.every_rule()), dict[Rule, dict[str, str]]()
    hiding = [rule for rule in order if isinstance(rule, Step) and rule.secret_until]
    lasting = {n: n for n, counter in rules.counters.items() if counter.secret or n in rules.packs}
    for secret in hiding:
        hidden = dict.fromkeys(_written(walk([secret])), secret.name)
        hidden |= {HasTaken(part.name): secret.name for part in walk([secret])}
        if secret.secret_until == THE_END:
            lasting |= {name: by for name, by in hidden.items() if name not in rules.counters}
            continue
        until = list(walk(rule for rule in order if rule.name == secret.secret_until)) or [secret]
        first, last = min(map(order.index, (secret, until[0]))), order.index(until[-1])
        for rule in set(order[first : last + 1]).difference(walk(hiding)):
            found.setdefault(rule, {}).update(hidden)
    for rule in order if lasting else ():
        found.setdefault(rule, {}).update(lasting)
    for group in order:
        if isinstance(group, Group) and (passed := dict(_passed_on(group, found, hiding))):
            for rule in walk(group.steps):
                found.setdefault(rule, {}).update(passed)
    return found


def _add_quiet_results(rules: Ruleset, secrets: dict[Rule, dict[str, str]]) -> set[str]:
    """Makes what a quiet step works out from a secret step as secret as that is. Gives the names.

    A secret counter is left out, since setting an open value from it is how rules show it.
    """
    steps = {step.name for step in rules.every_step() if step.secret_until} - rules.counters.keys()
    types, found = rules.value_types(), set[tuple[str, str]]()
    while new := {pair for pair in _quiet_results(secrets) if pair[1] in steps} - found:
        found |= new
        for name, by in sorted(new, key=str):
            is_a_list = name in types and types[name].kind is Kind.MULTISET
            for hidden in () if is_a_list else secrets.values():
                if by in hidden.values():
                    hidden.setdefault(name, by)
    return {name for name, _ in found}


def _quiet_results(secrets: dict[Rule, dict[str, str]]) -> Iterator[tuple[str, str]]:
    """Each value that a quiet step changes, with a secret that it or a rule around it reads."""
    for rule, hidden in secrets.items():
        cases = rule.cases if isinstance(rule, Step) else ()
        read = (*rule.expressions(), *(case.when for case in cases if case.when))
        for by in filter(None, (_behind(expr, hidden) for expr in read)):
            for step in walk([rule]):
                if isinstance(step, Step) and step.quiet and not (step.roll or step.decision):
                    yield from ((name, by) for name in step.changes())


def _passed_on(
    group: Group, secrets: dict[Rule, dict[str, str]], hiding: list[Step]
) -> Iterator[tuple[str, str]]:
    """A loop's entry and a procedure's parameters are as secret as what they come from.

    But a secret that lasts until a loop is shown by that loop, one entry at a time.
    """
    by = _behind(group.through.source, secrets.get(group, {})) if group.through else ""
    if by and not any(step.name == by and step.secret_until == group.name for step in hiding):
        yield EntryOf(group.name), by
    for step in (step for step in group.steps if isinstance(step, Step) and step.implied):
        for given in step.sets:
            by = _behind(given.value, secrets.get(step, {}))
            if by and isinstance(given.name, Parameter):
                yield given.name, by


def _behind(expr: Expr, secrets: dict[str, str]) -> str:
    """What makes it secret. Anyone may know how many entries a hand or a pack holds."""
    match expr:
        case Read(name=name) if name in secrets:
            return secrets[name]
        case EachEntry(function="count", where=None, source=Read(name=name, who=who)) if (
            secrets.get(name) == name and expr.source.type.kind is Kind.MULTISET
        ):
            return _behind(who, secrets) if who else ""
    return next(filter(None, (_behind(part, secrets) for part in expr.parts())), "")


def _reads(expr: Expr, names: Container[str]) -> bool:
    return any(isinstance(part, Read) and part.name in names for part in expr.walk())


usage_of = lru_cache(32)(Usage)
