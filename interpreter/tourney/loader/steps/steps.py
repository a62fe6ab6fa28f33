"""Steps, their cases, and the groups and loops around them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from tourney import limits
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import bind_as
from tourney.loader.expressions.phrases import narration, preference
from tourney.loader.expressions.scope import Role, Scope, Symbol, check_name
from tourney.loader.sections.counters import read_sharing
from tourney.loader.sections.own_words import read_words
from tourney.loader.sections.tactics import Tactics
from tourney.loader.steps.decisions import decided_names, read_decision
from tourney.loader.steps.rolls import read_roll
from tourney.loader.steps.values import give_value, read_add, read_otherwise, read_set
from tourney.model.expressions import Expr
from tourney.model.steps import Change, Ending, Group, Rule, Step
from tourney.model.tables import NUMBER, YES_NO
from tourney.model.values import as_yes_no, show
from tourney.problems import Place, Problem, error, warning
from tourney.spelling import closest, fold, series, suggest
from tourney.syntax.yaml.tree import Scalar

ENDINGS = ("win", "lose", "out", "leave", "end")
_ORDER = (
    "when",
    "roll",
    "reroll",
    "choose",
    "assign",
    "formulas",
    "set",
    "add",
    "first",
    "say",
    *ENDINGS,
)
_OF_GROUPS = ("about", "explain", "when", "quiet", "repeat", "until", "turns", "steps")


def every_block(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from every_block(block.blocks("steps") + block.blocks("first"))


def given_names(step: Block) -> list[Scalar]:
    """The names that a step itself gives a value to."""
    own = [step.key] if "roll" in step and "assign" not in step else decided_names(step)
    return [*own, *(line.key for line in step.lines("formulas") + step.lines("set"))]


def changed_names(step: Block) -> list[str]:
    """The names that a step itself gives a value to, adds to, or may reroll."""
    added = (line.key.text.split(".")[-1] for line in step.lines("add"))
    rerolled = re.findall(r"[^\W\d]\w*", step.text("reroll"))
    return [*(name.text for name in given_names(step)), *added, *rerolled]


@dataclass
class StepReader:
    scope: Scope
    tactics: Tactics
    section: str
    named: dict[str, Place]
    """Every step, group and case so far."""
    changes: Counter[str]
    """How many of the file's steps change each name."""
    top: Block
    ended: str = ""
    """The step or group that was read last."""

    def read(self) -> tuple[Rule, ...]:
        rules = self._rules(self.top.blocks(self.section))
        ended = list(_as_they_end(rules))
        names = [rule.name for rule in ended]
        for at, step in enumerate(ended):
            end, later = step.secret_until if isinstance(step, Step) else "", names[at:]
            if end and end not in later and end not in self.scope.findings.doubtful:
                message = f"'{step.name}' is secret until '{end}', but no such step ends after it"
                hint = suggest(end, later[:100])
                problem = Problem("unknown-name", message, step.place, hint, subjects=(end,))
                self.scope.findings.problems.append(problem)
        return rules

    def _rules(self, blocks: list[Block]) -> tuple[Rule, ...]:
        rules: list[Rule] = []
        for block in blocks:
            with self.scope.findings.noting(block.name):
                grouped = any(key in block for key in ("steps", "repeat", "turns", "until"))
                rules.append(self._group(block) if grouped else self._whole_step(block))
            self.ended = block.name
        return tuple(rules)

    def _name(self, block: Block) -> None:
        with self.scope.findings.noting():
            check_name(block.key)
            if (first := self.named.setdefault(block.name, block.place)) is not block.place:
                message = f"there is another step or case called '{block.name}', at {first}"
                raise error("duplicate-name", message, block.place, "give each a name of its own")

    def _condition(self, block: Block, key: str, scope: Scope) -> Expr | None:
        scalar = block.scalar(key)
        return scalar and scope.findings.attempt(bind_as, scalar, scope, YES_NO)

    def _shown_after(self, name: str) -> None:
        for value in [value for value, end in self.scope.secrets.items() if end == name]:
            del self.scope.secrets[value]

    def _group(self, block: Block) -> Group:
        scope, findings = self.scope, self.scope.findings
        self._name(block)
        group = Group(block.name, block.place, (), self._condition(block, "when", scope))
        with findings.noting(*(name.text for name in given_names(block))):
            group = self._loop(block, group)
        if "repeat" in block or "turns" in block:
            common = "turns" in block or scope.common_loop_counts
            count = Symbol(
                block.name, Role.LOOP, NUMBER, block.place, shared="bout" if common else ""
            )
            findings.attempt(scope.declare, block.key, count)
        scope.loops.append(block.name)
        steps = self._rules(block.blocks("steps"))
        group = replace(group, steps=steps, until=self._condition(block, "until", scope))
        group = replace(group, explain=read_words(block, scope, self.top.place))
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

    def _loop(self, block: Block, group: Group) -> Group:
        for key in block.entries:
            if key not in _OF_GROUPS:
                message = f"'{block.name}' is a loop or a group, so it cannot have '{key}' itself"
                hint = "put that in a step of its own, under 'steps'"
                raise error("conflict", message, block.at(key), hint)
        if not block.lines("steps") and "steps" not in self.scope.findings.doubtful:
            hint = "list them beneath it, under 'steps:'"
            raise error("missing", f"'{block.name}' has no steps", block.place, hint)
        block.only_with("repeat" in block, "'repeat'", "until")
        group = replace(group, quiet=block.flag("quiet"), about=block.text("about"))
        if block.one_of("repeat", "turns") == "turns":
            order = [item for item in block.items("turns") if fold(item.text) != "seat_order"]
            return replace(group, turns=tuple(preference(item, self.scope) for item in order))
        if not (repeat := block.scalar("repeat")):
            return group
        times = None if fold(repeat.text) == "forever" else bind_as(repeat, self.scope, NUMBER)
        if times and is_constant(times):
            count = constant(times)
            if not isinstance(count, int):
                message = f"'repeat' must be a whole number, but it is {show(count)}"
                raise error("not-whole", message, repeat.place)
            if count > limits.REPETITIONS:
                message = f"{count:,} is past the limit of {limits.REPETITIONS:,} repetitions"
                raise error("limit", message, repeat.place)
        return replace(group, repeats=True, times=times)

    def _whole_step(self, block: Block) -> Step:
        parts = list(every_block([block]))
        given = {name.text for part in parts for name in given_names(part)}
        fresh = {name for name in given if name not in self.scope.symbols}
        changing = frozenset(name for part in parts for name in changed_names(part))
        scope = replace(self.scope, step=block.name, previous=self.ended)
        return self._step(block, replace(scope, changing=changing, fresh=frozenset(fresh)))

    def _step(self, block: Block, scope: Scope) -> Step:
        findings = scope.findings
        self._name(block)
        _check_order(block, scope)
        step = Step(block.name, block.place, self._condition(block, "when", scope))
        with findings.noting():
            step = _with_manner(step, block, scope)
        if step.secret_until:
            parts = list(every_block([block]))
            own = [name.text for part in parts for name in given_names(part)]
            own += [line.key.text for part in parts for line in part.lines("add")]
            scope.secrets.update(dict.fromkeys(own, step.secret_until))
        before = replace(scope, symbols=dict(scope.symbols)) if "otherwise" in block else scope
        with findings.noting(block.name, *(name.text for name in decided_names(block))):
            step = replace(step, roll=read_roll(block, scope))
            if "choose" in block or "assign" in block:
                step = replace(step, decision=read_decision(block, step.roll, scope, self.tactics))
            elif step.roll and not step.roll.again:
                give_value(block.key, step.roll.total.type, scope)
                scope.rolls[block.name] = step.roll
            elif step.roll:
                scope.rerolls[block.name] = step.roll.again
        if (skipped := block.scalar("otherwise")) and (step.roll or step.decision):
            step = replace(step, otherwise=findings.attempt(read_otherwise, skipped, step, before))
        formulas = [
            self._as_formula(change, block) for change in _changes(block, "formulas", scope)
        ]
        sets, adds = (
            (*formulas, *_changes(block, "set", scope)),
            tuple(_changes(block, "add", scope)),
        )
        for name in replace(step, sets=sets).makes() if step.shared == "team" else ():
            if (
                self.changes[name] == 1
                and name in scope.symbols
                and scope.symbols[name].role is Role.VALUE
            ):
                scope.symbols[name] = replace(scope.symbols[name], shared="team")
        cases = tuple(self._step(case, scope) for case in block.blocks("first"))
        words = block.scalar("say")
        say = words and findings.attempt(narration, words, scope)
        ending = findings.attempt(self._ending, block)
        step = replace(step, explain=read_words(block, scope, self.top.place))
        self._shown_after(block.name)
        return replace(step, sets=sets, adds=adds, cases=cases, say=say, ending=ending)

    def _as_formula(self, change: Change, block: Block) -> Change:
        """If another step changes the name too, it has to be kept as a value."""
        symbol = self.scope.symbols[change.name]
        if self.changes[change.name] > 1 or symbol.role is not Role.VALUE:
            return change
        formula = Block.of(block.entries["formulas"]).scalar(change.name)
        self.scope.symbols[change.name] = replace(symbol, formula=formula)
        return replace(change, formula=True)

    def _ending(self, block: Block) -> Ending | None:
        kind = block.one_of(*ENDINGS)
        if kind is None:
            return None
        scalar, text = block.need(kind, "yes"), block.text(kind)
        if kind in ("leave", "end"):
            around = [
                *self.scope.loops,
                *(["bout"] if (self.section, kind) == ("bout", "end") else []),
            ]
            if text not in around:
                message = f"'{block.name}' is not inside a loop or group called '{text}'"
                raise error("unknown-name", message, scalar.place, _way_to_end(text, around))
            return Ending(
                "leave" if kind == "leave" else "end", text if text in self.scope.loops else ""
            )
        if not text:
            raise error("missing", f"'{kind}' needs a yes, or a reason", scalar.place)
        if self.section != "bout" and (self.section, kind) != ("afterwards", "out"):
            message = f"'{kind}' comes too late in '{self.section}': that is decided already"
            raise error("conflict", message, block.at(kind))
        if as_yes_no(text) is False:
            return None
        if re.search(r"[<>$]|[=!]=", text):
            message = f"'{kind}' takes a yes or a few plain words, and nothing in it is worked out"
            hint = "put a condition under 'when', and a sentence under 'say'"
            raise error("bad-value", message, scalar.place, hint)
        if fold(text) in ("foe", "the_foe", "opponent", "nobody", "no_one", "draw"):
            message = f"'{kind}' is for whoever takes the step, and '{text}' is only the reason"
            hint = "for the foe to win, take  lose: yes\nfor the foe to lose, take  win: yes"
            hint += "\nto stop the bout and let 'winner' decide, take  end: bout"
            self.scope.findings.problems.append(
                warning("only-a-reason", message, scalar.place, hint)
            )
        reason = text if as_yes_no(text) is None else "out" * (kind == "out")
        return Ending("win" if kind == "win" else "lose" if kind == "lose" else "out", reason)


def _way_to_end(typed: str, around: list[str]) -> str:
    if closest(typed, around) or (around[1:] and typed.isidentifier() and as_yes_no(typed) is None):
        return suggest(typed, around)
    hint = (
        f"name what it stops: {series(around, 'or')}"
        if around
        else "to stop the bout, use  end: bout"
    )
    return hint if typed.isidentifier() else f"{hint}\na condition goes under 'when'"


def _with_manner(step: Step, block: Block, scope: Scope) -> Step:
    decides = "choose" in block or "assign" in block
    block.only_with("roll" in block or "reroll" in block, "a 'roll'", "advantage", "disadvantage")
    block.only_with("reroll" in block, "'reroll'", "up_to")
    block.only_with("when" in block, "a 'when'", "otherwise")
    block.only_with(decides or "roll" in block, "a 'roll', 'choose' or 'assign'", "otherwise")
    block.only_with("assign" in block, "'assign'", "from")
    block.only_with(decides, "'choose' or 'assign'", "allow", "peek", "by", "default")
    rolls = "roll" in block or "reroll" in block
    block.only_with(decides or rolls, "a 'roll', 'choose' or 'assign'", "ask")
    until = re.fullmatch(r"(?i)until (\w+)", block.text("secret"))
    if "secret" in block and not until and as_yes_no(block.text("secret")) is None:
        message = f"'secret' cannot be '{block.text('secret')}'"
        raise error(
            "bad-value", message, block.at("secret"), "write yes, or until and a step's name"
        )
    return replace(
        step,
        secret_until=until[1] if until else block.name * block.flag("secret"),
        shared=read_sharing(block, scope),
        everyone=block.flag("everyone"),
        quiet=block.flag("quiet"),
        about=block.text("about"),
    )


def _changes(block: Block, verb: str, scope: Scope) -> Iterator[Change]:
    for key, value in block.lines(verb):
        assert isinstance(value, Scalar)
        change = None
        with scope.findings.noting(*([] if verb == "add" else [key.text])):
            change = (read_add if verb == "add" else read_set)(key, value, scope)
        if change:
            yield change


def _check_order(block: Block, scope: Scope) -> None:
    keys = [entry.key for name, entry in block.entries.items() if name in _ORDER]
    for one, other in pairwise(sorted(keys, key=lambda key: (key.place.line, key.place.column))):
        if one.place.file == other.place.file and _ORDER.index(one.text) > _ORDER.index(other.text):
            message = f"'{other.text}' is written after '{one.text}', but takes effect before it"
            hint = "move it up, or give it a step of its own if it should come later"
            scope.findings.problems.append(warning("step-order", message, other.place, hint))
            return


def _as_they_end(rules: tuple[Rule, ...]) -> Iterator[Rule]:
    for rule in rules:
        yield from _as_they_end(rule.steps if isinstance(rule, Group) else rule.cases)
        yield rule
