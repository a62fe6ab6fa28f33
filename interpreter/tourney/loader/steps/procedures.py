"""Procedures: steps that are written once, and copied into each step that says `do`.

    procedures:
      grapple(bonus):
        steps: {grab: {roll: d20 + bonus}}
    bout:
      second_try: {when: held, do: grapple(2)}

`second_try` becomes a group of two: a step that sets `bonus`, and a group with a copy of `grab`.
The copies keep their names, so that tactics, examples and odds treat them as one step.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tourney import limits
from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import Binder
from tourney.loader.expressions.scope import Role, Scope, Symbol, check_name
from tourney.loader.findings import AlreadyReported
from tourney.model.actions import SetValue
from tourney.model.keys import Parameter
from tourney.model.steps import ProcedureCall
from tourney.model.tables import NUMBER
from tourney.problems import Problem, error, warning
from tourney.spelling import counted, suggest
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import Scalar


def signature(key: Scalar) -> tuple[Scalar, tuple[str, ...]]:
    """The name and the parameters in a key such as `bonus(score)`."""
    found = re.fullmatch(r"(\w+)\s*\(\s*(\w*(?:\s*,\s*\w*)*)\s*\)", key.text)
    if not found and re.match(r"\w+\s*[(\[]", key.text):
        name, *words = re.findall(r"[^\W\d]\w*", key.text) or ["name"]
        message = "parameters are plain names in round brackets, with commas between them"
        raise error("bad-name", message, key.place, f"write {name}({', '.join(words)})")
    if not found:
        return key, ()
    parameters = tuple(word.strip() for word in found[2].split(",") if word.strip())
    for word in parameters:
        check_name(Scalar(word, key.place))
        if parameters.count(word) > 1:
            raise error("duplicate-name", f"'{word}' is listed twice", key.place)
    return Scalar(found[1], key.place), parameters


def plain_name(key: str) -> str:
    """`bonus`, for `bonus(score)`."""
    return re.split(r"[(\[]", key)[0].strip()


def group_name(procedure: str) -> str:
    """The name of the group that holds a procedure's steps. No step can have it."""
    return f"procedure {procedure}"


@frozen()
class Use:
    block: Block
    """The procedure as it is written."""
    call: ProcedureCall
    given: tuple[SetValue, ...]


@dataclass
class Procedures:
    written: dict[str, tuple[Block, tuple[str, ...]]] = field(default_factory=dict)
    uses: Counter[str] = field(default_factory=Counter)
    under_way: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, top: Block, scope: Scope) -> "Procedures":
        found = cls()
        for block in top.blocks("procedures"):
            with scope.findings.collecting(plain_name(block.name)):
                name, parameters = signature(block.key)
                check_name(name)
                if name.text in found.written:
                    message = f"there is another procedure called '{name.text}'"
                    raise error("duplicate-name", message, block.place)
                if not block.lines("steps") and name.text in scope.findings.doubtful:
                    raise AlreadyReported
                if not block.lines("steps"):
                    hint = "list them beneath it, under 'steps:'"
                    raise error("missing", f"'{name.text}' has no steps", block.place, hint)
                found.written[name.text] = block, parameters
        return found

    def use(self, text: Scalar, scope: Scope) -> Use:
        """Reads a `do`."""
        match parse(Span.of(text)):
            case ast.Name(word=name):
                nodes: tuple[ast.Syntax, ...] = ()
            case ast.Call(function=ast.Name(word=name), arguments=nodes, where=None, owner=None):
                pass
            case _:
                hint = "write its name, as in  do: grapple\nfor another to do it, add 'who'"
                raise error("bad-call", f"'{text.text}' names no procedure", text.place, hint)
        self._check(name, text, scope)
        block, parameters = self.written[name]
        self.uses[name] += 1
        scope.used.add(group_name(name))
        if len(nodes) != len(parameters):
            message = f"the procedure '{name}' takes {counted(len(parameters), 'value')}"
            raise error("bad-call", message, text.place, f"write it like {block.name}")
        values = (Binder(scope).bind(node, NUMBER) for node in nodes)
        given = tuple(
            SetValue(Parameter(p, name), v) for p, v in zip(parameters, values, strict=True)
        )
        return Use(block, ProcedureCall(name, parameters, self.uses[name]), given)

    def _check(self, name: str, text: Scalar, scope: Scope) -> None:
        if name not in self.written:
            if name in scope.findings.doubtful:
                raise AlreadyReported
            hint = suggest(name, self.written) or "list it under 'procedures', with its 'steps'"
            if name in scope.step_names:
                hint = f"to take the step '{name}' twice, move it into a procedure, and 'do' that"
            elif (symbol := scope.find(name)) and symbol.role is Role.FORMULA:
                hint = f"it is a formula, to be read as in  set: {{result: {text.text}}}"
            raise error(
                "unknown-name", f"there is no procedure called '{name}'", text.place, hint, [name]
            )
        if name in self.under_way:
            circle = " does ".join([*self.under_way[self.under_way.index(name) :], name])
            hint = "to do it again and again, put the 'do' in a loop with 'repeat'"
            raise error("cycle", f"a procedure cannot call itself: {circle}", text.place, hint)
        if self.uses.total() >= limits.PROCEDURE_CALLS:
            if self.uses.total() > limits.PROCEDURE_CALLS:
                raise AlreadyReported
            self.uses[name] += 1
            message = f"procedures are limited to {limits.PROCEDURE_CALLS} uses in all"
            raise error("limit", message, text.place, "use a loop with 'repeat'")
        if len(self.under_way) >= limits.FORMULAS_DEEP:
            message = f"procedures are limited to {limits.FORMULAS_DEEP} inside one another"
            raise error("limit", message, text.place)

    @contextmanager
    def inside(self, use: Use, scope: Scope) -> Iterator[None]:
        """While a procedure's steps are read, its parameters hide any other names like them."""
        names = use.call.parameters
        hidden = {name: scope.symbols[name] for name in names if name in scope.symbols}
        for name, given in zip(names, use.given, strict=True):
            scope.symbols[name] = Symbol(
                given.name, Role.PARAMETER, given.value.type, use.block.place
            )
        self.under_way.append(use.call.name)
        try:
            yield
        finally:
            self.under_way.pop()
            for name in names:
                del scope.symbols[name]
            scope.symbols.update(hidden)

    def unused(self) -> Iterator[Problem]:
        for name, (block, _) in self.written.items():
            if not self.uses[name]:
                hint = f"give a step  do: {block.name}  or delete it"
                yield warning(
                    "unused", f"'{name}' is a procedure that nothing uses", block.place, hint
                )
