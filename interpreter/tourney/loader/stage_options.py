"""A stage's own `options`, and the rules as they stand in that stage.

    options:    {tilts: 3}
    tournament: {final: {format: knockout, options: {tilts: 5}}}

Options are constants to the loader, so the whole file is read again with `tilts` at 5. That second
ruleset is kept in `by_stage["final"]`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tourney.loader.blocks import Block, scalars
from tourney.loader.expressions.binder import settled
from tourney.loader.expressions.scope import Scope
from tourney.loader.findings import AlreadyReported, Findings
from tourney.loader.ruleset import read_ruleset
from tourney.loader.sections.fields import type_of
from tourney.model.ruleset import Ruleset
from tourney.model.stages import Stage
from tourney.model.steps import Rule, walk
from tourney.model.values import Kind, Value, typed
from tourney.problems import Problem, error, warning
from tourney.spelling import fold, suggest
from tourney.syntax.yaml import tree

_MAY_BE_EXPRESSIONS = (Kind.NUMBER, Kind.YES_NO)


def with_stage_options(
    rules: Ruleset, top: Block, overrides: Mapping[str, str], scope: Scope
) -> Ruleset:
    """`rules`, with the file read again for each stage whose options differ."""
    stages, by_stage = {stage.name: stage for stage in rules.stages}, {}
    findings, overruled = scope.findings, set(map(fold, overrides))
    no_errors = not findings.failed
    for block in top.blocks("tournament"):
        lines = (findings.attempt(_setting, line, rules, scope) for line in block.lines("options"))
        options = {n: value for n, value in filter(None, lines) if fold(n) not in overruled}
        if not (stage := stages.get(block.name)):
            continue
        if no_errors and any(value != rules.settings[name] for name, value in options.items()):
            own = Scope(Findings(), used=scope.used, common_loop_counts=scope.common_loop_counts)
            given = {**overrides, **{name: typed(value) for name, value in options.items()}}
            by_stage[stage.name] = varied = read_ruleset(_with_only(block, top), given, own)
            findings.problems += at_stage(stage, own.findings.problems, findings.problems)
            if varied.teams != rules.teams and not own.findings.failed:
                message = f"the options of '{stage.name}' change the size of a team"
                hint = "teams last the whole tournament: set it under the file's own 'options'"
                findings.problems.append(Problem("bad-stage", message, block.at("options"), hint))
            stage = next(iter(varied.stages), stage)
        stages[stage.name] = replace(stage, options=options)
    return replace(rules, stages=tuple(stages.values()), by_stage=by_stage)


def at_stage(stage: Stage, found: Iterable[Problem], known: Iterable[Problem]) -> list[Problem]:
    """Those of the problems `found` in a stage's rules that its options have brought about."""

    def moved(problem: Problem) -> Problem:
        quoting = problem.quoting_its_rule() if problem.place.quote else problem
        message = f"with the options of '{stage.name}', {problem.message}"
        return replace(quoting, message=message, place=stage.place)

    old = {(problem.code, problem.place, problem.severity) for problem in known}
    return [moved(p) for p in found if (p.code, p.place, p.severity) not in old]


def _setting(line: tree.KeyValue, rules: Ruleset, scope: Scope) -> tuple[str, Value]:
    key, value = line
    field = next((f for name, f in rules.options.items() if fold(name) == fold(key.text)), None)
    if field is None:
        if key.text in scope.findings.doubtful:
            raise AlreadyReported
        hint = suggest(key.text, rules.options) or "a stage can set only the file's own 'options'"
        raise error("unknown-option", f"there is no option called '{key.text}'", key.place, hint)
    needs = {name for requirement in rules.requirements for name in requirement.need.names}
    if field.name in needs | _read_in(rules.npc_rolls):
        message = f"'{field.name}' bears on who enters, which is settled before the first stage"
        hint = "set it under the file's own 'options', or give the bouts an option of their own"
        raise error("bad-stage", message, key.place, hint)
    if isinstance(value, tree.Sequence) and field.kind is not Kind.LIST:
        raise error("bad-value", f"'{field.name}' holds one value, not a list", value.place)
    if field.name in _read_in(rules.ceremony) - _read_in((*rules.bout, *rules.afterwards)):
        message = f"the ceremony is no part of a stage, so it keeps the file's own '{field.name}'"
        hint = "set it under the file's own 'options'"
        scope.findings.problems.append(warning("unused", message, key.place, hint))
    text = ", ".join(item.text for item in scalars(value))
    if field.kind in _MAY_BE_EXPRESSIONS and rules.options.keys() & re.findall(r"\w+", text):
        text = typed(settled(tree.Scalar(text, value.place), scope, type_of(field)))
    return field.name, field.read(text, value.place)


def _read_in(steps: Sequence[Rule]) -> set[str]:
    return {name for rule in walk(steps) for expr in rule.expressions() for name in expr.names}


def _with_only(stage: Block, top: Block) -> Block:
    """The file without its other stages, on which this one's options have no bearing."""
    key, value = top.entries["tournament"]
    lines = {line.key.text: line for line in top.lines("tournament") if line.key is stage.key}
    only = tree.KeyValue(key, tree.Mapping(lines, value.place))
    return Block(top.key, top.entries | {"tournament": only})
