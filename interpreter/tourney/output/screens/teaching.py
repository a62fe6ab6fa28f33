"""A preview and a hindsight in a few short lines, in the handout's words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule, Step, walk
from tourney.model.tables import YES_NO
from tourney.model.values import Kind
from tourney.output.bout.event_grouping import printed
from tourney.output.data.bouts import Data
from tourney.output.handout.bout.actions import ending
from tourney.output.handout.expressions.claims import measure
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.shapes import figure
from tourney.output.handout.expressions.viewpoint import YOU, Viewpoint, possessive
from tourney.output.words import safe, spaced, titled
from tourney.play.teaching.consequences import (
    Adds,
    Chooses,
    Ends,
    Fact,
    Fork,
    ForkBranch,
    Preview,
    Rolls,
    Says,
    Sets,
)
from tourney.play.teaching.filling import Somebody, gist
from tourney.play.teaching.hindsight import Explanation, Hindsight, NamedNumber
from tourney.spelling import series

MOST_LINES = 8
MOST_REASONS = 4


class _Words(Prose):
    """The one who is asked is "you", and the others go by their names."""

    def __init__(self, rules: Ruleset, names: Sequence[str], seat: int) -> None:
        super().__init__(rules)
        self._rules, self.seat = rules, seat
        self._people = [YOU if other == seat else name for other, name in enumerate(names)]
        self._subject: e.Read | None = None
        """What the condition in hand is about. Another's value of that name need not repeat it."""

    def value(self, expr: Expr) -> str:
        if isinstance(expr, Somebody) and isinstance(expr.value, int):
            return self._people[expr.value]
        match expr, self._subject:
            case e.Read(who=Somebody(value=int(seat))), e.Read(who=Somebody() as first) as subject:
                if expr.column == subject.column and seat != first.value:
                    return "yours" if seat == self.seat else possessive(self._people[seat])
            case e.Arithmetic(operators=("/",), operands=(e.Read() as whole, Const(value=2))), _:
                return f"half of {self.value(whole)}"
        return super().value(expr)

    def name_of(self, read: e.Read | e.Named) -> str:
        name = super().name_of(read)
        return f"{name} {figure(read.number)}" if isinstance(read, NamedNumber) else name

    def test(self, condition: Expr, seat: int) -> str:
        with self.seen_from(Viewpoint(self._people[seat])):
            return self.condition(self.fold(condition))

    def brief_test(self, condition: Expr, seat: int) -> str:
        """As in "your Speed is more than Bob's"."""
        subjects = [_subject_of(part) for part in _conjuncts(condition)]
        if len({each and gist(each) for each in subjects}) == 1:
            self._subject = subjects[0]
        text, self._subject = self.test(condition, seat), None
        return text

    def amount(self, expr: Expr, seat: int) -> str:
        with self.seen_from(Viewpoint(self._people[seat])):
            return self.value(self.fold(expr))

    def ending(self, step: Step, seat: int) -> str:
        with self.seen_from(Viewpoint(self._people[seat])):
            in_bout, in_teams = step in set(walk(self._rules.bout)), self._rules.per_side > 1
            return ending(step, in_bout, in_teams, self)

    def winner(self) -> str:
        return self.ranking(self._rules.winner) if self._rules.winner else ""

    def said(self, fact: Says, untrue: Sequence[Expr]) -> str:
        """A value that is not known is a blank, unless it can be only one of two words."""
        text = ""
        for part in fact.words:
            if isinstance(part, e.Read) and 0 < len(left := _labels_left(part, fact, untrue)) < 3:
                text += " or ".join(map(spaced, left))
            elif isinstance(part, e.Read | e.Named):
                name = self.called(part.name)
                text += "…" if text.rstrip().endswith(name) else f"[{name}]"
            else:
                text += part if isinstance(part, str) else "…"
        return text.strip()


def preview_data(preview: Preview, rules: Ruleset) -> list[Data]:
    """Lines with a `when`, which is empty for what is certain, and a `then`."""
    lines = list(_PreviewWriter(_Words(rules, preview.names, preview.seat)).lines(preview))
    if len(lines) > MOST_LINES:
        lines = [line for line in lines if not line["inner"]]
    # A ladder of cases that is cut short at its end is still true.
    return lines[:MOST_LINES]


class _PreviewWriter:
    def __init__(self, words: _Words) -> None:
        self._words = words
        self._rolls: dict[str, Expr] = {}
        self._untrue: dict[Rule, Sequence[Expr]] = {}
        """For a case, the conditions of earlier ones."""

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
                yield self._line("", self._facts(group), grave=group is ends)
        for name, value in preview.standing.items():
            yield self._line("", f"So far your {self._words.called(name)} is {figure(value)}.")
        for fork in (item for item in items if isinstance(item, Fork)):
            yield from self._fork(fork, inner=False)
        if preview.is_last and not grave and (winner := self._words.winner()):
            yield self._line("", f"Then the bout is judged, by who has {winner}.")

    def _is_a_figure(self, fact: Fact) -> bool:
        is_added = isinstance(fact, Adds) and fact.to.name not in self._words.counters
        return is_added or isinstance(fact, Sets)

    def _line(self, when: str, then: str, grave: bool = False, inner: bool = False) -> Data:
        then += self._words.asides()
        return {"when": safe(when), "then": safe(then), "grave": grave, "inner": inner}

    def _fork(self, fork: Fork, inner: bool) -> Iterator[Data]:
        for name, value in fork.meanings:
            meaning = f"{self._words.called(name)} is {self._words.amount(value, fork.seat)}."
            yield self._line("", meaning, inner=inner)
        for number, branch in enumerate(fork.branches):
            facts = [item for item in branch.items if isinstance(item, Fact)]
            forks = [item for item in branch.items if isinstance(item, Fork)]
            when = self._when(fork, number)
            earlier = [each.when for each in fork.branches[:number] if each.when]
            self._untrue[branch.rule] = [*fork.unless, *earlier]
            then = self._facts(facts) or _outcome(branch.rule)
            yield self._line(when, then, inner=inner)
            for each in forks:
                yield from self._fork(each, inner=True)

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
        if unless := [each for each in fork.unless if not _rules_out(branch.when, each)]:
            first, operators = unless[0], ("or",) * (len(unless) - 1)
            earlier = e.Logic(YES_NO, first.span, operators, tuple(unless)) if operators else first
            text += f"{', unless' if text else 'Unless'} {words.brief_test(earlier, fork.seat)}"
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

    def _facts(self, facts: Sequence[Fact]) -> str:
        """What a step says comes before what it does."""
        steps = list(dict.fromkeys((fact.step, fact.seat) for fact in facts))
        ordered = sorted(
            facts, key=lambda f: (steps.index((f.step, f.seat)), not isinstance(f, Says))
        )
        sentences = dict.fromkeys(_sentence(self._fact(fact)) for fact in ordered)
        return " ".join(sentences)

    def _fact(self, fact: Fact) -> str:
        words = self._words
        match fact:
            case Says():
                return words.said(fact, self._untrue.get(fact.step, ()))
            case Sets():
                keys = series([f"{words.called(key)} {figure(value)}" for key, value in fact.keys])
                text = f"{words.called(fact.name)}: {figure(fact.value)}"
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
        return words.ending(fact.step, fact.seat)

    def _added(self, fact: Adds) -> str:
        words, who = self._words, fact.to.who
        is_own = isinstance(who, Somebody) and who.value == words.seat
        name = words.called(fact.to.name) if is_own else words.amount(fact.to, fact.seat)
        if not isinstance(fact.amount, Const):
            own_words = " ".join(fact.step.explain.split()) if fact.seat == words.seat else ""
            return own_words or f"{name} changes by {words.amount(fact.amount, fact.seat)}"
        amount = figure(fact.amount.value)
        text = f"{name} {amount if amount.startswith('−') else '+' + amount}"
        is_plain = fact.total is None or fact.total == fact.amount.value
        return text if is_plain or fact.total is None else f"{text}, to {figure(fact.total)}"


def _is_grave(fact: Fact) -> bool:
    return isinstance(fact, Ends) and not (fact.step.ending and fact.step.ending.skips)


def _labels_left(read: e.Read, fact: Says, untrue: Sequence[Expr]) -> list[str]:
    if read.type.kind is not Kind.LABEL or read.who:
        return []
    labels = list(read.type.labels)
    for test in () if read.name in fact.step.changes() else untrue:
        match test:
            case e.Comparison(
                operators=("==",),
                operands=(e.Read(who=Somebody(value=seat)) as tested, Const(value=label)),
            ) if (tested.column, seat) == (read.column, fact.seat):
                labels = [each for each in labels if each != label]
    return labels


def _is_all_blank(fact: Fact) -> bool:
    return isinstance(fact, Says) and not any(isinstance(x, str) and x.strip() for x in fact.words)


def _conjuncts(condition: Expr) -> Sequence[Expr]:
    is_joined = isinstance(condition, e.Logic) and condition.operators[0] == "and"
    return list(condition.parts()) if is_joined else [condition]


def _subject_of(test: Expr) -> e.Read | None:
    match test:
        case e.Comparison(operands=(e.Read() as subject, _)):
            return subject
    return None


def _rules_out(condition: Expr | None, other: Expr) -> bool:
    """Whether `other` says that two things are equal, and `condition` that one is the greater."""

    def sides(test: Expr, *signs: str) -> set[str]:
        is_such = isinstance(test, e.Comparison) and test.operators in [(sign,) for sign in signs]
        return set(map(gist, test.parts())) if is_such else set()

    equal, tests = sides(other, "=="), _conjuncts(condition) if condition else ()
    return bool(equal) and any(sides(test, "<", ">") == equal for test in tests)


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
    return _sentence(rule.about or titled(rule.name))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith(tuple(".!?…")) else ".")


def hindsight_data(past: Hindsight, rules: Ruleset) -> Data:
    words = _Words(rules, past.names, past.seat)
    own = [
        {
            "name": safe(words.called(each.name)),
            "value": safe(spaced(printed(each.value))),
            "note": "" if each.dice is None else f"rolled {figure(each.dice)}",
        }
        for each in past.own
    ]
    lines = dict.fromkeys(_because(reason, past.names, words) for reason in past.reasons)
    reasons = [{"what": safe(what), "because": safe(because)} for what, because in lines]
    return {"who": safe(past.names[past.seat]), "own": own, "reasons": reasons[:MOST_REASONS]}


def _because(reason: Explanation, names: Sequence[str], words: _Words) -> tuple[str, str]:
    step, what = reason.step, reason.words.strip()
    if not what:
        plain = f"{names[reason.seat]}: {step.about or spaced(step.name)}"
        what = words.ending(step, reason.seat) if step.ending else plain
    because = f"because {words.test(reason.because, reason.seat)}.{words.asides()}"
    return _sentence(what).removesuffix("."), because
