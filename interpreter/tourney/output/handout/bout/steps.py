"""The steps of a bout in words.

`hit: {when: aim >= 15, add: {points: 1}}` becomes an item titled "Hit" that reads "If Aim is 15 or
more, score 1." A step that the options switch off is left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tourney.model.actions import Ending, RollOrChoice, Saying, present
from tourney.model.expressions import Const, Expr, natural
from tourney.model.keys import BuiltIn, Parameter
from tourney.model.list_actions import Draw
from tourney.model.ruleset import Ruleset
from tourney.model.steps import THE_END, Group, Rule, Step, walk
from tourney.output.handout.bout.actions import clauses_of, ending, for_whom, manner, setting
from tourney.output.handout.bout.groups import instruction, procedure_in
from tourney.output.handout.bout.people import introduced, reads_actor, taking, whose_crowds
from tourney.output.handout.expressions.claims import throws
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.quoting import quoted
from tourney.output.handout.expressions.viewpoint import Viewpoint, doing
from tourney.output.handout.parts import Item, heading, sentence, worded
from tourney.output.handout.terms import names_in, terms_in
from tourney.output.words import titled
from tourney.spelling import series

_FIRST = "take the first that applies"


class StepWriter:
    def __init__(self, rules: Ruleset, prose: Prose) -> None:
        self.prose = prose
        self.terms: set[str] = set()
        """The glossary terms that the steps written so far use."""
        self.taken: set[Rule] = set()
        """The rules so far that are not switched off."""
        self._in_bout = set(walk(rules.bout))
        self._in_teams = rules.per_side > 1
        self.procedures: dict[str, list[Item]] = {}
        """Each procedure that is used so far: its own item, and then those of its steps."""
        self._given = set(rules.counters)
        self._of_case: dict[str, Group] = {}
        """Each case's own steps, to be told beneath it."""
        self.read = names_in(map(prose.fold, _in_force(rules, prose)))
        """The values that the rules read, once the options are filled in."""

    def items(self, rules: Sequence[Rule], depth: int = 0, cases: bool = False) -> Iterator[Item]:
        others, given = False, set(self._given)
        beneath = _of_plain_cases(rules)
        self._of_case |= {group.name: group for group in beneath}
        for rule in (rule for rule in rules if rule not in beneath):
            answer = self.prose.answer(rule.when) if rule.when else True
            if answer is False:
                continue
            if isinstance(rule, Step) and rule.implied:
                self.taken.add(rule)
                continue
            # Only one case is taken, so each case starts from the values given before all of them.
            later, self._given = self._given, set(given) if cases else self._given
            with taking(rule, self.prose) as called:
                opening = "otherwise" if others else ""
                if isinstance(rule, Group) and rule.of_case:
                    opening = "if that case applied to you"
                elif rule.when and not answer:
                    opening = f"if {self.prose.condition(self.prose.fold(rule.when))}"
                if isinstance(rule, Group):
                    found = self._group(rule, called, opening, depth)
                else:
                    found = self._step(rule, called, opening, depth, cases)
            self._given |= later
            if found:
                self.taken.add(rule)
                self.terms.update(terms_in(map(self.prose.fold, told(rule))))
            yield from found
            if cases and answer:
                return
            others = cases

    def alone(self, rule: Rule, after_a_case: bool) -> Item | None:
        """One rule's own item, whether or not it is ever reached. None if it does nothing."""
        with taking(rule, self.prose) as called:
            opening = "otherwise" if after_a_case else ""
            if rule.when:
                opening = f"if {self.prose.condition(self.prose.fold(rule.when))}"
            if isinstance(rule, Group):
                return self._heading(rule, called, opening, 0)
            return next(iter(self._step(rule, called, opening, 0, after_a_case)), None)

    def _heading(self, group: Group, called: str, opening: str, depth: int) -> Item:
        prose = self.prose
        text = introduced(called, ", ".join(filter(None, (opening, instruction(group, prose)))))
        notes = prose.asides() + whose_crowds(told(group), prose)
        stop = "." if procedure_in(group) else ":"
        plain = sentence(text, "." if notes else stop) + notes
        title = heading(group.name, group.about)
        return worded(group.name, title, plain, group.explain, depth, stop)

    def _group(self, group: Group, called: str, opening: str, depth: int) -> list[Item]:
        prose, item = self.prose, self._heading(group, called, opening, depth)
        times = prose.fold(group.times) if group.times else None
        if isinstance(times, Const) and times.value == 0:
            return []
        copy = procedure_in(group)
        inner = list(self.items([rule for rule in group.steps if rule is not copy], depth + 1))
        if not (self._procedure(copy) if copy else inner):
            return []
        if group.of_case:
            # The case itself has an item of this name, and changes are marked by key.
            item = replace(item, key=BuiltIn(f"steps of {group.name}"))
        if group.until and prose.answer(group.until) is None:
            self.terms.update(word for word in ("until", "stopping") if word in item.text)
        return [item, *inner]

    def _procedure(self, copy: Group) -> bool:
        """Words one use's copy of the steps, and says if they do anything. One copy is kept."""
        assert copy.procedure
        name, parameters = copy.procedure.name, copy.procedure.parameters
        self.procedures.setdefault(name, [])
        with self.prose.seen_from(Viewpoint()):
            steps = list(self.items(copy.steps, 1))
        # Where a use has no `who`, the actor is "you". That would be untrue of the other uses.
        if steps and (not self.procedures[name] or reads_actor(copy.steps, outside=True)):
            settled = self.prose.simplifier.settled
            needs = [titled(each) for each in parameters if Parameter(each, name) not in settled]
            plain = f"The rule that sends you here gives {series(needs)}." if needs else ""
            title = worded(name, heading(name, copy.about), plain, copy.explain)
            self.procedures[name] = [replace(title, key=BuiltIn(name)), *steps]
        return bool(steps)

    def _step(self, step: Step, called: str, opening: str, depth: int, is_case: bool) -> list[Item]:
        prose = self.prose
        clauses, how = list(clauses_of(step, prose, self._given)), manner(step, prose)
        if clauses and how:
            clauses[0] = f"{how}, {clauses[0]}"
        end = ending(step, step in self._in_bout, self._in_teams, prose) if step.ending else ""
        rest = self._for_the_rest(step)
        condition = "" if opening == "otherwise" else opening
        alone = list(clauses_of(step, prose, None))
        gist = repr([condition, how, called, prose.view.me, alone, end, rest])
        asides = prose.asides() + whose_crowds(told(step), prose)
        self._given.update(step.makes())
        inner = list(self.items(step.cases, depth + 1, cases=True))
        follow = self._steps_of(step, clauses, depth) if is_case and not step.cases else []
        gist += repr(clauses[-1:]) if is_case and step.name in self._of_case else ""
        if not (clauses or end or inner or is_case or step.say or (step.explain and _idle(step))):
            return []
        self._note_terms(step)
        cases = sum(item.depth == depth + 1 for item in inner)
        clauses += _closing_clauses(end, cases, only_a_condition=bool(opening and not clauses))
        quotes = self._quotes(step)
        plain, words = _sentences(
            step, called, opening, clauses, cases or bool(follow), rest + asides, quotes
        )
        title = heading(step.name, "" if step.explain else step.about)
        own = step.explain or quotes
        item = Item(step.name, title, words, depth, plain=plain, gist=gist + asides, own=own)
        # A case in the GM's words needs no title, unless its roll or choice goes by that name.
        is_named = follow or any(isinstance(a, RollOrChoice) for a in step.actions)
        if is_case and step.explain and not is_named:
            item = replace(item, joins="parent")
        return [item, *inner, *follow]

    def _steps_of(self, case: Step, clauses: list[str], depth: int) -> list[Item]:
        """The items for a case's own steps. The words that lead to them are added to `clauses`."""
        group = self._of_case.get(case.name)
        if not (group and (found := self._group(group, "", "", depth))):
            return []
        self.taken.add(group)
        clauses.append(instruction(group, self.prose))
        return found[1:]

    def _for_the_rest(self, step: Step) -> str:
        """What those who skip the step are given."""
        prose, skipped = self.prose, step.if_skipped()
        if not (skipped and step.when) or prose.answer(step.when):
            return ""
        names, skips = list(skipped), f" If {doing(prose.view.me, 'skip')} this"
        value = prose.fold(skipped[names[0]])
        goes_without_saying = isinstance(value, Const) and value.value is False
        if names[0] in prose.simplifier.fixed or goes_without_saying:
            return ""
        if isinstance(value, Const) and len(names) == 1:
            return f"{skips}, {titled(names[0])} counts as {prose.value(value)}."
        return f"{skips}, {' and '.join(setting(n, value, 'is', prose) for n in names)}."

    def _quotes(self, step: Step) -> str:
        asked = step.decision.ask if step.decision else None
        quotes = [quoted(each, self.prose) for each in (asked, step.say) if each]
        # A sentence with blanks to fill in is printed only if it is all that the step has.
        return "".join(f" {each}" for each in quotes if "[" not in each or _only_says(step))

    def _note_terms(self, step: Step) -> None:
        if step.secret_until not in ("", THE_END):
            self.terms.add("in secret" if step.secret_until == step.name else "in secret until")
        if step.shared and not step.explain:
            self.terms.add(for_whom(step, self.prose))
        if any(draw.holder for draw in step.every(Draw)):
            self.terms.add("draw")
        if step.calling:
            self.terms.add("steps for someone else")
        if roll := step.roll:
            edges = (edge for edge in (roll.advantage, roll.disadvantage) if edge)
            if twice := any(self.prose.answer(edge) is not False for edge in edges):
                self.terms.add("advantage and disadvantage")
            mixed = len(throws(self.prose.fold(roll.total))) > 1
            if mixed and (twice or natural(step.name) in self.read):
                self.terms.add("mixed dice")
            if roll.again:
                self.terms.add("reroll")


def _of_plain_cases(rules: Sequence[Rule]) -> list[Group]:
    """The groups that are the steps of a case with no cases of its own."""
    cases = walk(case for rule in rules if isinstance(rule, Step) for case in rule.cases)
    plain = {case.name for case in cases if isinstance(case, Step) and not case.cases}
    return [x for x in rules if isinstance(x, Group) and x.of_case and x.name in plain]


def _in_force(rules: Ruleset, prose: Prose) -> Iterator[Expr]:
    """Every expression but those in rules whose `when` is switched off."""
    for rule in rules.every_rule():
        if not rule.when or prose.answer(rule.when) is not False:
            yield from rule.expressions()
    yield from (each.value for each in rules.formulas.values())
    yield from (wish.of for wish in rules.winner)
    for each in rules.counters.values():
        yield from filter(None, (each.start, each.least, each.most))


def _closing_clauses(end: str, cases: int, only_a_condition: bool) -> list[str]:
    """A step's ending, and the words that lead in to its cases."""
    if not cases:
        return [end] if end else []
    lead = _FIRST
    if cases == 1:
        lead = "go on" if only_a_condition else "then"
    return [f"after what follows, {end}", lead] if end else [lead]


def _sentences(
    step: Step, called: str, opening: str, clauses: list[str], cases: int, notes: str, quotes: str
) -> tuple[str, str]:
    """The step without any words of the GM's own, and as it is printed."""
    text = _in_order(clauses) or "nothing more happens"
    if opening:
        text = f"{opening}{':' if len(clauses) > 1 else ','} {text}"
    text = introduced(called, text)
    more_follows = bool(notes or quotes)
    if cases == 1 and more_follows:
        text = text.removesuffix("; then").removesuffix(".\nThen")
    plain = sentence(text, ":" if cases and not more_follows else ".") + notes
    if step.explain:
        return plain, sentence(step.explain) + (f" {sentence(_FIRST, ':')}" if cases > 1 else "")
    if quotes and not clauses:
        return plain, f"{sentence(introduced(called, opening), ':')}{quotes}{notes}".lstrip()
    return plain, plain + quotes


def _in_order(clauses: list[str]) -> str:
    """Many clauses get a line each. One that is itself a list ends its sentence."""
    text = "".join(clauses[:1])
    for before, clause in pairwise(clauses):
        if "\n" in before:
            text += ".\nThen" if clause == "then" else f".\nThen {clause}"
        else:
            text += f";\n{clause}" if len(clauses) > 3 else f"; {clause}"
    return text


def _only_says(step: Step) -> bool:
    return all(isinstance(action, Saying) for action in step.actions)


def _idle(step: Step) -> bool:
    """Whether it only says something or has an ending, and changes no value."""
    return all(isinstance(action, Saying | Ending) for action in step.actions)


def told(rule: Rule) -> list[Expr]:
    """The expressions that the handout describes: all but those of tactics and narration."""
    if isinstance(rule, Group):
        return rule.expressions()
    found = present(rule.calling.who if rule.calling else None, rule.when)
    for action in rule.actions:
        found += action.if_skipped().values()
        if isinstance(action, RollOrChoice):
            found += action.terms()
        elif not isinstance(action, Saying):
            found += action.expressions()
    return found
