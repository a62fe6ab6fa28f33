"""Steps, their cases, and the groups and loops around them.

Steps are read in the order written, and each adds its names to the scope. In

    aim: {roll: d20}
    hit: {when: aim >= 15, add: {points: 1}}

`hit` can read `aim`, but `aim` could not read `hit`. `verbs.py` reads each step's actions.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import bind_as
from tourney.loader.expressions.names import has_taken
from tourney.loader.expressions.scope import Role, Scope, check_name
from tourney.loader.sections.counters import read_sharing
from tourney.loader.sections.own_words import read_explanation
from tourney.loader.sections.tactics import Tactics
from tourney.loader.step_paths import lines_at, long_form, step_paths
from tourney.loader.steps import loops, secrets, transfers, turns
from tourney.loader.steps.decisions import only_if_able
from tourney.loader.steps.order import misleading_order
from tourney.loader.steps.procedures import Procedures, group_name
from tourney.loader.steps.reading import StepSource
from tourney.loader.steps.verbs import (
    VERBS,
    Verb,
    changed_names,
    given_names,
    is_hushed,
    with_its_cases,
)
from tourney.model.actions import Action
from tourney.model.expressions import Expr
from tourney.model.steps import THE_END, Calling, Group, Rule, Step, walk
from tourney.model.tables import YES_NO
from tourney.model.values import Kind
from tourney.problems import Place, Problem, error
from tourney.spelling import suggest
from tourney.syntax.expression.ast import Span

_MAKE_A_GROUP = ("repeat", "until", "turns", "steps", "do")
_OF_GROUPS = ("about", "explain", "who", "when", "quiet", *_MAKE_A_GROUP)


@dataclass
class StepReader:
    scope: Scope
    tactics: Tactics
    section: str
    named: dict[str, Place]
    """The place of every step, group and case that has been read so far."""
    changes: Counter[str]
    """How many of the file's steps change each name."""
    top: Block
    procedures: Procedures
    ended: str = ""
    """The step or group that was read last."""

    def read(self) -> tuple[Rule, ...]:
        rules = self._rules(self.top.blocks(self.section))
        ended = list(_as_they_end(rules))
        names = [rule.name for rule in ended]
        for at, step in enumerate(ended):
            end, later = step.secret_until if isinstance(step, Step) else "", names[at:]
            if end and end not in (THE_END, *later) and end not in self.scope.findings.doubtful:
                message = f"'{step.name}' is secret until '{end}', but no such step ends after it"
                hint = suggest(end, later[:100])
                problem = Problem("unknown-name", message, step.place, hint, subjects=(end,))
                self.scope.findings.problems.append(problem)
        return rules

    def _rules(self, blocks: list[Block]) -> tuple[Rule, ...]:
        rules: list[Rule] = []
        for block in blocks:
            with self.scope.findings.inside(block.key), self.scope.findings.collecting(block.name):
                calling = self._calling(block)
                scope = turns.called_on(block, self.scope) if "who" in block else self.scope
                with self._within(scope):
                    grouped = any(key in block for key in _MAKE_A_GROUP)
                    rule = self._group(block) if grouped else self._whole_step(block)
                    if isinstance(rule, Group):
                        asking = turns.step_to_ask_the_order(rule, self.tactics.column.labels)
                        rules += [replace(asking, calling=calling)] if asking else []
                    rules.append(replace(rule, calling=calling) if calling else rule)
                    self.scope.ended.update(each.name for each in walk([rule]))
                    rules += [] if grouped else self._after_cases(block, calling)
            self.ended = block.name
        return tuple(rules)

    def _after_cases(self, step: Block, calling: Calling | None) -> Iterator[Group]:
        """A case's `steps` or `do` are a group after its step, for those who took the case."""
        for case in step.blocks("first"):
            if case.one_of("steps", "do"):
                self.scope.findings.attempt(secrets.check_case_steps, case, self.scope)
                taken = has_taken(case.name, Span.of(case.key), self.scope, None)
                group = Group(case.name, case.place, (), taken, calling=calling, of_case=True)
                self.scope.loops.append(case.name)
                yield replace(group, steps=self._inside(case, group))
                self.scope.loops.pop()
            yield from self._after_cases(case, calling)

    @contextmanager
    def _within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    def _calling(self, block: Block) -> Calling | None:
        if "who" not in block or turns.is_for_the_gm(block, self.scope):
            return None
        return self.scope.findings.attempt(turns.read_who, block, self.scope)

    def _name(self, block: Block) -> None:
        with self.scope.findings.collecting():
            check_name(block.key)
            if (first := self.named.setdefault(block.name, block.place)) is not block.place:
                message = f"there is another step or case called '{block.name}', at {first}"
                raise error("duplicate-name", message, block.place, self._clash_hint(block))

    def _clash_hint(self, block: Block) -> str:
        """If one of the two is inherited, a house rule may have meant to change that one."""
        hint, file = "give each a name of its own", self.top.entries
        for path in (path for path in step_paths(file) if path[-1] == block.name):
            if lines_at(file, path[:-1])[block.name].key.place.file != self.top.place.file:
                return (
                    f"{hint}\nto change the old one, put it under 'bout',"
                    " with no 'before' or 'after'"
                    f"\nto change it and move it as well, write  {long_form(path)}"
                )
        return hint

    def _condition(self, block: Block, key: str, scope: Scope) -> Expr | None:
        scalar = block.scalar(key)
        return scope.findings.attempt(bind_as, scalar, scope, YES_NO) if scalar else None

    def _shown_after(self, name: str) -> None:
        for value in [value for value, end in self.scope.secrets.items() if end == name]:
            del self.scope.secrets[value]

    def _group(self, block: Block) -> Group:
        scope, findings = self.scope, self.scope.findings
        self._name(block)
        group = Group(block.name, block.place, (), self._condition(block, "when", scope))
        with findings.collecting(*(name.text for name in given_names(block))):
            group = self._loop(block, group)
        earlier = scope.symbols.get(block.name)
        # A loop in a procedure is declared by each use of it.
        if earlier and earlier.place is block.place:
            del scope.symbols[block.name]
        if "repeat" in block or "turns" in block:
            findings.attempt(scope.declare, block.key, loops.symbol_of(group, scope))
        scope.loops.append(block.name)
        with self._within(turns.in_a_turn(block, scope) if "turns" in block else scope):
            steps = self._inside(block, group)
        group = replace(group, steps=steps, until=self._condition(block, "until", scope))
        group = replace(group, explain=read_explanation(block, scope, self.top.place))
        loops.mark_values_as_own(group, scope)
        scope.loops.pop()
        self._shown_after(block.name)
        if (
            not findings.failed
            and group.repeats
            and not (group.times or group.until or group.exits())
        ):
            hint = "give it an 'until', or a step that can 'win', 'lose', 'end' or 'leave'"
            raise error("endless", f"nothing can ever end '{block.name}'", block.place, hint)
        return group

    def _inside(self, block: Block, group: Group) -> tuple[Rule, ...]:
        first = [loops.step_to_next_entry(group, group.through)] if group.through else []
        done = self.scope.findings.attempt(self._procedure, block) if "do" in block else None
        return *first, *(done or ()), *self._rules(block.blocks("steps"))

    def _procedure(self, block: Block) -> list[Rule]:
        """The rules that stand for a `do`."""
        scope = replace(self.scope, called=False)
        use = self.procedures.use(block.need("do", "grapple"), self.scope)
        name, written = group_name(use.call.name), use.block
        scope.loops.append(name)
        with self._within(scope), self.procedures.inside(use, scope):
            steps = self._rules(written.blocks("steps"))
            words = read_explanation(written, scope, self.top.place)
        scope.loops.pop()
        group = Group(name, written.place, steps, about=written.text("about"), explain=words)
        given = Step(f"{block.name} given", block.place, None, use.given, quiet=True, implied=True)
        return [*([given] if use.given else []), replace(group, procedure=use.call)]

    def _loop(self, block: Block, group: Group) -> Group:
        for key in block.entries:
            if key not in _OF_GROUPS:
                kind = "does a procedure" if "do" in block else "is a loop or a group"
                message = f"'{block.name}' {kind}, so it cannot have '{key}' itself"
                hint = "put that in a step of its own" + (
                    "" if "do" in block else ", under 'steps'"
                )
                raise error("conflict", message, block.at(key), hint)
        has_steps = block.one_of("steps", "do") == "do" or block.lines("steps")
        if not has_steps and "steps" not in self.scope.findings.doubtful:
            hint = "list them beneath it, under 'steps:'"
            raise error("missing", f"'{block.name}' has no steps", block.place, hint)
        block.only_with("repeat" in block, "'repeat'", "until")
        group = replace(group, quiet=block.flag("quiet"), about=block.text("about"))
        if block.one_of("repeat", "turns") == "turns":
            return replace(group, turns=turns.read_turns(block, self.scope))
        repeat = block.expression("repeat")
        return loops.read_repeat(repeat, group, block, self.scope) if repeat else group

    def _whole_step(self, block: Block) -> Step:
        parts = list(with_its_cases(block))
        given = {name.text for part in parts for name in given_names(part)}
        fresh = {name for name in given if name not in self.scope.symbols}
        changing = frozenset(name for part in parts for name in changed_names(part))
        scope = replace(self.scope, step=block.name, previous=self.ended)
        if "everyone" in block:
            scope = replace(scope, one_at_a_time=False)
        if "everyone" in block and not scope.called:
            # Nothing tells the others whose turn it is.
            scope = replace(scope, actor=None)
        return self._step(block, replace(scope, changing=changing, fresh=frozenset(fresh)))

    def _step(self, block: Block, scope: Scope) -> Step:
        findings = scope.findings
        self._name(block)
        known = len(findings.problems)
        step = Step(block.name, block.place, self._condition(block, "when", scope))
        with findings.collecting():
            step = _with_manner(step, block, scope)
        if step.secret_until:
            secrets.hide_values(block, step.secret_until, scope)

        def read_case(case: Block, inside: Scope) -> Step:
            # By the time of its cases, a shared step has made its values.
            self._share_values(step, block, scope)
            return self._step(case, inside)

        source = StepSource(
            block, scope, self.section, self.tactics, self.changes, read_case, step.shared
        )
        verbs: dict[Verb, list[Action]] = {verb: [] for verb in VERBS if verb.is_in(block)}
        for verb, actions in verbs.items():
            with findings.collecting(*(name.text for name in verb.gives(block))):
                actions += verb.read(source)
        step = replace(step, actions=tuple(each for actions in verbs.values() for each in actions))
        is_faulty = any(problem.severity == "error" for problem in findings.problems[known:])
        with findings.collecting():
            step = transfers.settled(step, [*verbs.values()], scope)
        findings.problems += misleading_order(block, step.when, verbs, scope.counters, is_faulty)
        with findings.collecting():
            step = only_if_able(step, block) if block.flag("if_able") else step
        self._share_values(step, block, scope)
        step = replace(step, explain=read_explanation(block, scope, self.top.place))
        self._shown_after(block.name)
        return step

    def _share_values(self, step: Step, block: Block, scope: Scope) -> None:
        """Marks a shared step's values as shared: lists, and those that no other step changes."""
        for name in (name.text for name in given_names(block) if step.shared):
            symbol = scope.symbols.get(name)
            if not (symbol and symbol.role is Role.VALUE):
                continue
            is_only_giver = self.changes[name] == 1
            symbol = scope.symbols[name] = replace(symbol, unseen=step.by_gm)
            is_unseen = step.secret_until == THE_END and step.shared == "bout"
            if (
                symbol.type.kind is Kind.MULTISET
                or is_unseen
                or (is_only_giver and step.shared == "team")
            ):
                scope.symbols[name] = replace(symbol, shared=step.shared, secret=is_unseen)
            elif is_only_giver:
                scope.symbols[name] = replace(symbol, same_for_all=True)


def _with_manner(step: Step, block: Block, scope: Scope) -> Step:
    """The step with its `secret`, `shared`, `everyone`, `quiet` and `about` settings read."""
    for verb in VERBS:
        for small in verb.small_keys:
            present = any(key in block for key in small.needs) or small.or_else(block)
            block.only_with(present, small.needs_in_words, *small.keys)
    return replace(
        step,
        secret_until=secrets.secret_until(block, scope),
        shared="bout" if scope.by_gm else read_sharing(block, scope),
        by_gm=scope.by_gm,
        everyone=block.flag("everyone"),
        stacks=block.flag("stacks"),
        quiet=block.flag("quiet"),
        hushed=is_hushed(block),
        about=block.text("about"),
    )


def _as_they_end(rules: tuple[Rule, ...]) -> Iterator[Rule]:
    for rule in rules:
        yield from _as_they_end(rule.steps if isinstance(rule, Group) else rule.cases)
        yield rule
