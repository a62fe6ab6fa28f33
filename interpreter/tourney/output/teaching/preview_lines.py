"""A preview in a few short lines: what is certain, and then what hangs on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from tourney.model import expressions as e
from tourney.model.actions import present
from tourney.model.expressions import Const, Expr
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule
from tourney.output.data.bouts import Data
from tourney.output.handout.expressions.claims import measure
from tourney.output.handout.expressions.shapes import figure
from tourney.output.teaching.player_words import PlayerWords, sentence, signed, so_far
from tourney.output.words import safe, titled
from tourney.play.teaching.conditions import negated
from tourney.play.teaching.consequences import (
    Adds,
    Chooses,
    Ends,
    Fact,
    Fork,
    ForkBranch,
    Item,
    Preview,
    Rolls,
    Says,
    Sets,
    amounts_of,
)
from tourney.play.teaching.filling import Somebody, any_of, gist
from tourney.spelling import series

MOST_LINES = 8
_MORE = {"when": "", "then": "There is more under The rules.", "grave": False, "inner": False}


def preview_data(preview: Preview, rules: Ruleset) -> list[Data]:
    """Lines with a `when`, which is empty for what is certain, and a `then`."""
    words = PlayerWords(rules, preview.names, preview.seat)
    lines = list(_PreviewWriter(words).lines(preview))
    if len(lines) > MOST_LINES:
        lines = list(_PreviewWriter(words).lines(_without_inner_forks(preview)))
    if len(lines) > MOST_LINES and any(isinstance(x, Fork) and x.bears for x in preview.items):
        items = [item for item in preview.items if not isinstance(item, Fork) or item.bears]
        if len(items) < len(preview.items):
            return preview_data(replace(preview, items=items), rules)
    # A ladder of cases that is cut short at its end is still true.
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], _MORE]


def choice_data(chosen: Preview, others: Iterable[Preview], rules: Ruleset) -> list[Data]:
    """For one of a few options. If all have the same lines, those do not follow from the choice.

    Where they stand is left out, since it is above the options already.
    """

    def lines(preview: Preview) -> list[Data]:
        return preview_data(replace(preview, standing={}), rules)

    own, is_alone = lines(chosen), True
    for other in others:
        if lines(other) != own:
            return own
        is_alone = False
    next_choices = [item for item in chosen.items if isinstance(item, Chooses)]
    return own if is_alone else lines(replace(chosen, items=next_choices, is_last=False))


def _without_inner_forks(preview: Preview) -> Preview:
    def flattened(fork: Fork) -> Fork:
        branches = [
            replace(branch, items=[item for item in branch.items if isinstance(item, Fact)])
            for branch in fork.branches
        ]
        return replace(fork, branches=branches)

    return replace(
        preview, items=[flattened(x) if isinstance(x, Fork) else x for x in preview.items]
    )


class _PreviewWriter:
    def __init__(self, words: PlayerWords) -> None:
        self._words = words
        self._rolls: dict[str, Expr] = {}

    def lines(self, preview: Preview) -> Iterator[Data]:
        items = preview.items
        facts = [item for item in items if isinstance(item, Fact) and not _is_all_blank(item)]
        grave = {(fact.step, fact.seat) for fact in facts if _is_grave(fact)}
        ends = [fact for fact in facts if (fact.step, fact.seat) in grave]
        rolls = [fact for fact in facts if _is_to_come(fact) and fact not in ends]
        rest = [fact for fact in facts if fact not in (*ends, *rolls)]
        figures = [fact for fact in rest if self._is_a_figure(fact)]
        told = [fact for fact in rest if fact not in figures]
        for group in (ends, told, figures, rolls):
            if group:
                yield self._line("", self._facts(group, {}), grave=group is ends)
        for name, value in preview.standing.items():
            yield self._line("", so_far(name, value, self._words))
        yield from self._forks(items, inner=False)
        if preview.is_last and not grave and (winner := self._words.winner()):
            yield self._line("", f"Then the bout is judged, by who has {winner}.")

    def _is_a_figure(self, fact: Fact) -> bool:
        is_added = isinstance(fact, Adds) and fact.to.name not in self._words.counters
        return is_added or isinstance(fact, Sets)

    def _line(self, when: str, then: str, grave: bool = False, inner: bool = False) -> Data:
        then += self._words.asides()
        return {"when": safe(when), "then": safe(then), "grave": grave, "inner": inner}

    def _forks(self, items: Sequence[Item], inner: bool) -> Iterator[Data]:
        forks = _with_silent_cases_filled([item for item in items if isinstance(item, Fork)])
        for before, fork in zip([None, *forks], forks, strict=False):
            yield from self._fork(fork, inner, is_the_rest=_are_opposites(before, fork))

    def _fork(self, fork: Fork, inner: bool, is_the_rest: bool) -> Iterator[Data]:
        for name, value in fork.meanings:
            meaning = f"{self._words.called(name)} is {self._words.amount(value, fork.seat)}."
            yield self._line("", meaning, inner=inner)
        failed, anyway = list(map(negated, fork.unless)), _said_in_every_branch(fork)
        for number, branch in enumerate(fork.branches):
            when = "Otherwise:" if is_the_rest else self._when(fork, number)
            known = {branch.rule: [*failed, *present(branch.when)]}
            failed += map(negated, present(branch.when))
            facts = [item for item in branch.items if isinstance(item, Fact)]
            facts = [fact for fact in facts if _as_said(fact) not in anyway] or facts
            has_forks = any(isinstance(item, Fork) for item in branch.items)
            then = self._facts(facts, known) or ("" if has_forks else _outcome(branch.rule))
            if when or then:
                yield self._line(when, then, inner=inner)
            yield from self._forks(branch.items, inner=True)

    def _when(self, fork: Fork, number: int) -> str:
        words, branch = self._words, fork.branches[number]
        if not branch.when:
            text = "Otherwise" if number else ""
        elif number and _is_of_the_same(branch, fork.branches[number - 1]):
            test = branch.when
            assert isinstance(test, e.Comparison)
            text = f"Or else, if {measure(test.operators[0], test.operands[1], words)}"
        else:
            text = f"{'Or else, if' if number else 'If'} {words.brief_test(branch.when, fork.seat)}"
        text += self._on_the_dice(branch.when) if branch.when else ""
        if fork.unless:
            earlier = words.brief_test(any_of(fork.unless), fork.seat)
            text += f"{', unless' if text else 'Unless'} {earlier}"
        return text and f"{text}:"

    def _on_the_dice(self, condition: Expr) -> str:
        """For a roll of theirs that must reach a number: what the dice themselves must show."""
        match condition:
            case e.Comparison(
                operands=(e.Read(who=Somebody() as who) as read, Const(value=int(n)))
            ):
                roll = self._rolls.get(read.name) if who.value == self._words.seat else None
            case _:
                return ""
        match roll:
            case e.Arithmetic(
                operators=(op,), operands=(e.Thrown() as dice, Const(value=int(by)) as bonus)
            ) if op in "+-":
                needed = replace(bonus, value=n - by if op == "+" else n + by)
                shows = measure(condition.operators[0], needed, self._words)
                return f" ({shows} on the {self._words.value(dice)})"
        return ""

    def _facts(self, facts: Sequence[Fact], known: Mapping[Rule, Sequence[Expr]]) -> str:
        """What a step says comes before what it does. `known` has what must hold in a case."""
        steps = list(dict.fromkeys((fact.step, fact.seat) for fact in facts))
        ordered = sorted(
            facts, key=lambda f: (steps.index((f.step, f.seat)), not isinstance(f, Says))
        )
        sentences = dict.fromkeys(
            sentence(self._fact(fact, known.get(fact.step, ()))) for fact in ordered
        )
        return " ".join(sentences)

    def _fact(self, fact: Fact, known: Sequence[Expr]) -> str:
        words = self._words
        match fact:
            case Says():
                return words.said(fact, known)
            case Sets():
                keys = series([f"{words.called(key)} {figure(value)}" for key, value in fact.keys])
                text = f"{words.called(fact.name)}: {figure(fact.value)}"
                if fact.copied and fact.copied.name != fact.name:
                    return f"{text} ({words.amount(fact.copied, fact.seat)})"
                return f"{text}, for {keys}" if keys else text
            case Rolls() if fact.step.roll and fact.step.roll.picked:
                self._rolls.pop(fact.step.rolled, None)
                return f"{words.called(fact.step.rolled)}: some dice are thrown again"
            case Rolls():
                dice = words.amount(fact.dice, fact.seat)
                self._rolls[fact.step.rolled] = fact.dice
                return f"{words.called(fact.step.rolled)}: roll {dice}"
            case Chooses():
                return f"Next you choose: {words.called(fact.step.name)}"
            case Adds():
                self._rolls.pop(fact.to.name, None)
                return self._added(fact)
        return words.ending(fact.step, fact.seat, with_reason=fact.step.quiet or not fact.step.say)

    def _change(self, name: str, fact: Adds) -> str:
        match fact.amount:
            case (
                e.Apply(function="-", arguments=(loss,))
                | e.Arithmetic(operators=("-",), operands=(Const(value=0), loss))
            ):
                return f"take {self._words.amount(loss, fact.seat)} from {name}"
        return f"add {self._words.amount(fact.amount, fact.seat)} to {name}"

    def _added(self, fact: Adds) -> str:
        words, who = self._words, fact.to.who
        is_own = isinstance(who, Somebody) and who.value == words.seat
        name = words.called(fact.to.name) if is_own else words.amount(fact.to, fact.seat)
        if not isinstance(fact.amount, Const) and (amounts := amounts_of(fact.amount)):
            return f"{name} {series(map(signed, amounts), 'or')}"
        if not isinstance(fact.amount, Const):
            own_words = " ".join(fact.step.explain.split()) if fact.seat == words.seat else ""
            return own_words or self._change(name, fact)
        text = f"{name} {signed(fact.amount.value)}"
        is_plain = fact.total is None or fact.total == fact.amount.value
        return text if is_plain or fact.total is None else f"{text}, to {figure(fact.total)}"


def _said_in_every_branch(fork: Fork) -> set[object]:
    """It does not hang on the condition."""
    said = [{_as_said(item) for item in branch.items} - {None} for branch in fork.branches]
    return set.intersection(*said) if said[1:] and not fork.branches[-1].when else set()


def _as_said(item: Item) -> object:
    return (item.at, item.seat, *item.words) if isinstance(item, Says) else None


def _lone_condition(fork: Fork | None) -> Expr | None:
    return fork.branches[0].when if fork and len(fork.branches) == 1 else None


def _are_opposites(first: Fork | None, second: Fork) -> bool:
    one, other = _lone_condition(first), _lone_condition(second)
    if not (first and one and other) or first.unless or second.unless:
        return False
    return gist(negated(one)) == gist(other)


def _with_silent_cases_filled(forks: Sequence[Fork]) -> list[Fork]:
    """Where their own case does nothing because another's case does it all, the two are one line.

    crushing: {when: foe.push < push / 2}
    crushed:  {when: push < foe.push / 2, lose: yes}
    """
    for own, other in pairwise(forks):
        if not (test := _lone_condition(other)) or own.at != other.at or other.unless:
            continue
        for silent in (branch for branch in own.branches if not branch.items):
            if silent.when and gist(silent.when) == gist(test):
                branches = [other.branches[0] if x is silent else x for x in own.branches]
                whole = replace(own, branches=branches)
                return [whole if x is own else x for x in forks if x is not other]
    return list(forks)


def _is_grave(fact: Fact) -> bool:
    return isinstance(fact, Ends) and fact.step.settles_the_bout


def _is_all_blank(fact: Fact) -> bool:
    return isinstance(fact, Says) and not any(isinstance(x, str) and x.strip() for x in fact.words)


def _is_to_come(fact: Fact) -> bool:
    is_open = isinstance(fact, Adds) and not isinstance(fact.amount, Const)
    return is_open or isinstance(fact, Rolls | Chooses)


def _is_of_the_same(branch: ForkBranch, earlier: ForkBranch) -> bool:
    """Whether both compare the same value with a number."""
    subjects = [
        (read.name, read.who.value)
        for each in (branch.when, earlier.when)
        if isinstance(each, e.Comparison) and len(each.operands) == 2
        if isinstance(read := each.operands[0], e.Read) and isinstance(read.who, Somebody)
        if isinstance(each.operands[1], Const) and each.operators[0][0] in "<>"
    ]
    return len(subjects) == 2 and subjects[0] == subjects[1]


def _outcome(rule: Rule) -> str:
    """For a case that says nothing."""
    return sentence(rule.about or titled(rule.name))
