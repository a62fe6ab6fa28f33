"""What one step does, as a clause for each of its actions.

    roll: d6                  roll d6
    add: {wounds: blow}       add the result to Wounds

Each kind of action registers its own `clause`.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import singledispatch

from tourney.model import expressions as e
from tourney.model.actions import Action, AddToValue, Decision, Ending, Roll, Saying, SetValue, Swap
from tourney.model.expressions import Const, Expr, Read
from tourney.model.keys import ActorOf, BeforeAction
from tourney.model.list_actions import AddToList, Draw, ListChange, TakeOut
from tourney.model.lists import ListOf, PickedUp, Shifted
from tourney.model.offers import Numbers
from tourney.model.ruleset import POINTS
from tourney.model.sharing import added_once_for
from tourney.model.steps import THE_END, Cases, Step
from tourney.model.tables import CONTESTANT, NUMBER, YES_NO
from tourney.model.values import Kind
from tourney.output.handout.bout.allowing import provisos
from tourney.output.handout.bout.offers import offered, some_of
from tourney.output.handout.expressions.claims import operand, owned, throws, to_be, wanted
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.shapes import spelt_out
from tourney.output.handout.expressions.viewpoint import doing, verb_for
from tourney.output.words import titled

_JUST_ONCE = {"": "", "bout": ", just once for all", "team": ", just once for each team"}
_FOR_WHOM = {"bout": "once for everyone", "team": "once for each team"}
_ORDERS = {"roll", "reroll", "make", "choose", "give", "draw", "take", "swap", "note", "move"}
_ORDERS |= {"add", "subtract", "replace", "empty"}
"""The verbs with which a clause can open."""


@dataclass
class StepWording:
    """What is needed to word the actions of one step, one after another."""

    prose: Prose
    given: Collection[str] | None
    """The names that already have a value. With None, the step is worded as if it stood alone."""
    step: Step
    result: str = ""
    """The name of the step's roll, for as long as it still holds what was rolled."""
    just_rolled: bool = False
    picked: tuple[str, ...] = ()
    """The names of what was drawn or chosen, for as long as "it" can mean nothing else."""

    @property
    def by_gm(self) -> bool:
        return self.step.by_gm

    def pronoun_for(self, entries: Expr) -> str:
        """`it` or `them`, if these entries are just what was picked."""
        items = entries.items if isinstance(entries, ListOf) else (entries,)
        if len(items) != len(self.picked) or not all(map(_reads, items, self.picked)):
            return ""
        return "them" if items[1:] or items[0].type.kind in (Kind.MULTISET, Kind.POOL) else "it"

    def target(self, read: Read) -> str:
        """What is changed. The GM has no counters, so a bare name is that of whoever is there."""
        counter = self.prose.counters.get(read.name)
        if self.by_gm and counter and counter.shared != "bout" and not read.who:
            if self.step not in self.prose.taken_by_some:
                whose = "each team's" if counter.shared else "everyone's"
                return f"{whose} {self.prose.called(read.name)}"
            read = replace(read, who=e.Who(CONTESTANT, read.span, e.Party.ME))
        return self.prose.value(self.prose.fold(read))

    @property
    def the_result(self) -> str:
        """Straight after the roll it is "the result". Later it needs its name."""
        return "the result" if self.just_rolled else f"the {titled(self.result)} roll"


def clauses_of(step: Step, prose: Prose, given: Collection[str] | None) -> Iterator[str]:
    words = StepWording(prose, given, step)
    is_first = True
    for action in _as_told(step):
        text = clause(action, words)
        if text and _is_added_by_each(action, step, prose):
            text = f"for each contestant who takes this step, {text}"
        if text:
            yield _done_by_the_gm(text, is_first) if step.by_gm else text
            is_first = False
            words.just_rolled = isinstance(action, Roll)
            if not isinstance(action, TakeOut):
                words.picked = tuple(action.gives()) if isinstance(action, Decision | Draw) else ()
        if isinstance(action, Roll):
            words.result = action.kept_as if text else ""
        elif words.result in action.adds_to() or (text and words.result in action.gives()):
            words.result = ""


def _as_told(step: Step) -> list[Action]:
    """An action that reads a value as it was before some other action is told before that one."""

    def place(number: int) -> float:
        parts = (part for expr in step.actions[number].expressions() for part in expr.walk())
        moments = (part.before for part in parts if isinstance(part, Read))
        return min([number, *(m.number - 0.5 for m in moments if isinstance(m, BeforeAction))])

    return [step.actions[number] for number in sorted(range(len(step.actions)), key=place)]


def _is_handed_over(entries: Expr, step: Step) -> bool:
    """Whether these are the whole of one's own list, and the step moves them to another's."""
    if not isinstance(entries, Read):
        return False
    lines = [x for x in step.every(AddToList) if x.moves and _reads(x.entries, entries.name)]
    ends = {
        (x.takes_away, x.holder.name if x.takes_away else "", bool(x.holder.who)) for x in lines
    }
    return len(lines) == 2 and ends == {(True, entries.name, False), (False, "", True)}


def _is_added_by_each(action: Action, step: Step, prose: Prose) -> bool:
    """Sharing a step makes one roll of it, but not one addition to a shared counter."""
    if not (isinstance(action, AddToValue) and step.shared):
        return False
    counter = prose.counters.get(action.name)
    return bool(counter and counter.shared and not added_once_for(step, action, counter))


def _done_by_the_gm(order: str, is_first: bool) -> str:
    """`roll d6` as "the GM rolls d6"."""
    verb, _, rest = order.partition(" ")
    if verb not in _ORDERS:
        return f"the GM notes that {order}" if is_first else order
    for later in (", and look", ", and otherwise subtract"):
        rest = rest.replace(f"{later} ", f"{later}s ")
    return f"{doing('the GM', verb)} {rest}"


@singledispatch
def clause(action: Action, words: StepWording) -> str:
    """What the player is to do. Empty if the options leave nothing to do."""
    raise NotImplementedError(f"register a clause for {type(action).__name__}")


@clause.register
def _laid_out_apart(action: Cases | Saying | Ending, words: StepWording) -> str:
    """No clause: `StepWriter` writes these actions separately, after the clauses."""
    return ""


@clause.register
def _set(action: SetValue, words: StepWording) -> str:
    prose, name = words.prose, action.name
    value = prose.fold(action.value)
    if isinstance(value, Shifted) and _is_target(value.label, action):
        assert isinstance(value.label, Read)
        return f"move {words.target(value.label)} {prose.along(value)}"
    if words.by_gm and name in prose.counters and not (action.who or prose.counters[name].shared):
        return f"for everyone, {setting(name, value, 'becomes', prose)}"
    if action.who:
        return setting(name, value, "becomes", prose, prose.fold(action.who))
    if name in prose.simplifier.settled or _reads(value, name):
        return ""
    if words.given is not None and action.formula:
        return setting(name, value, "is always", prose)
    if words.given is not None and name in words.given:
        if value.type == CONTESTANT and words.pronoun_for(value):
            return f"that contestant becomes {words.target(Read(value.type, value.span, name))}"
        return setting(name, value, "becomes", prose)
    if _reads(value, words.result) and value.type != YES_NO:
        return f"note {words.the_result} as {titled(name)}"
    return setting(name, value, "is", prose)


def _is_target(expr: Expr, change: SetValue) -> bool:
    if not (isinstance(expr, Read) and expr.name == change.name):
        return False
    return (expr.who and expr.who.spelling) == (change.who and change.who.spelling)


@clause.register
def _swap(swap: Swap, words: StepWording) -> str:
    prose = words.prose
    other, one = (prose.fold(half.value) for half in swap.halves)
    one, other = owned(one, other, prose), owned(other, one, prose)
    return f"{prose.view.does('swap')} {prose.value(one)} with {prose.value(other)}"


def _reads(expr: Expr, name: str) -> bool:
    return isinstance(expr, Read) and expr.name == name and not expr.who


def manner(step: Step, prose: Prose) -> str:
    whom = "" if step.by_gm else for_whom(step, prose)
    return " and ".join(filter(None, (_secrecy(step), whom)))


def _secrecy(step: Step) -> str:
    if step.secret_until == THE_END:
        if step.by_gm:
            return "unseen by the players"
        return "unseen by anyone" if step.shared == "bout" else "without showing anyone"
    if step.secret_until in ("", step.name):
        return "in secret" if step.secret_until else ""
    return f"in secret until after {titled(step.secret_until)}"


def for_whom(step: Step, prose: Prose) -> str:
    if step.by_gm:
        return "steps for the GM"
    if step.shared == "team" and prose.challenge:
        return "once for the party"
    if step.adds and all(_is_added_by_each(action, step, prose) for action in step.actions):
        return ""
    return _FOR_WHOM.get(step.shared, "")


@clause.register
def _roll(roll: Roll, words: StepWording) -> str:
    prose = words.prose
    if roll.kept_as in prose.simplifier.fixed:
        return ""
    total, does = prose.fold(roll.total), prose.view.does
    edges = (("advantage", roll.advantage), ("disadvantage", roll.disadvantage))
    notes = "".join(_if(f", with {name}", edge, prose) for name, edge in edges)
    if roll.again:
        which = prose.fold(roll.picked) if roll.picked else Read(NUMBER, total.span, roll.again)
        dice = "those dice" if isinstance(which, PickedUp) else prose.value(which)
        return f"{does('reroll')} {dice}{notes}"
    if not throws(total):
        return f"{does('take')} {prose.value(total)} as the result"
    match total:
        case e.Comparison(operators=(sign,), operands=(thrown, mark)) if not throws(mark) and (
            thrown.type.kind is Kind.NUMBER
        ):
            rolls = f"{does('roll')} {prose.value(thrown)}{notes}"
            return f"{rolls}: {wanted(sign, mark, prose)} succeeds"
        case e.Lookup(table=table, keys=(thrown,)) if "." not in table.name:
            rolls = f"{does('roll')} {prose.value(thrown)}{notes}"
            return f"{rolls}, and look it up under {titled(table.name)}"
        case e.Lookup(table=table, keys=(thrown, column)) if not (
            throws(column) or spelt_out(total)
        ):
            rolls = f"{does('roll')} {prose.value(thrown)}{notes}"
            where = f"{titled(table.name)}, in the column for {prose.enclosed(column)}"
            return f"{rolls}, and look it up under {where}"
        case _ if total.type == YES_NO:
            return f"{does('make')} a roll{notes}: it succeeds if {prose.condition(total)}"
    return f"{does('roll')} {prose.value(total)}{notes}"


def _if(what: str, condition: Expr | None, prose: Prose) -> str:
    answer = prose.answer(condition) if condition else False
    if condition is None or answer is not None:
        return what if answer else ""
    return f"{what} if {prose.condition(prose.fold(condition))}"


@clause.register
def _decision(decision: Decision, words: StepWording) -> str:
    prose = words.prose
    text = offered(replace(decision, by_gm=False) if words.by_gm else decision, prose)
    if peek := _if(", after seeing the others' choices", decision.peek, prose):
        text += f"{peek}, unless everyone would do so"
    if decision.allow and not prose.answer(decision.allow):
        text += _allowed(decision, decision.allow, prose)
    return text


def _allowed(decision: Decision, allow: Expr, prose: Prose) -> str:
    clauses = provisos(decision, prose)
    if clauses is None:
        return f", so long as {prose.condition(prose.fold(allow))}"
    if len(clauses) > 1:
        return ", but:\n" + ";\n".join(clauses)
    return "".join(f", but {clause}" for clause in clauses)


@clause.register
def _draw(draw: Draw, words: StepWording) -> str:
    prose = words.prose
    if draw.kept_as in prose.simplifier.fixed:
        return ""
    sizes = Numbers(draw.count, draw.count) if draw.count else None
    drawn = some_of(prose.fold(draw.source), sizes, prose, " at random")
    whole = "" if draw.holder else ", all of which are there again for the next draw"
    return f"{prose.view.does('draw')} {drawn}{whole}"


@clause.register
def _take_out(change: TakeOut, words: StepWording) -> str:
    if pronoun := words.pronoun_for(change.entries):
        return f"{words.prose.view.does('take')} {pronoun} out"
    entries = words.prose.value(change.entries).removesuffix(" together")
    return f"take {entries} out of {_holder(change, words)}"


@clause.register
def _add_to_list(change: AddToList, words: StepWording) -> str:
    prose = words.prose
    entries, proviso = prose.fold(change.entries), ""
    match entries:
        case Const(value=()):
            return ""
        case e.Conditional(condition=condition, then=then, otherwise=Const(value=())):
            entries, proviso = then, f" if {prose.condition(condition)}"
    what = words.pronoun_for(entries) or prose.enclosed(entries)
    holder = _holder(change, words)
    if _is_handed_over(change.entries, words.step):
        return "" if change.takes_away else f"move everything in {what} to {holder}"
    if _reads(entries, change.holder.name) and not change.holder.who and change.takes_away:
        return f"empty {holder}{proviso}"
    if isinstance(entries, Read) and entries.name in prose.counters:
        # Adding one list to another leaves the first as it was.
        what = f"a copy of everything in {what}" if not change.takes_away else f"all of {what}"
    if change.takes_away:
        return f"take {what} out of {holder}, if there{f',{proviso}' if proviso else ''}"
    once = "" if words.by_gm else change.once
    once = "bout" if once and prose.challenge else once
    return f"add {what} to {holder}{_JUST_ONCE[once]}{proviso}"


def _holder(change: ListChange, words: StepWording) -> str:
    holder, entries = change.holder, change.entries
    return words.target(Read(entries.type, entries.span, holder.name, holder.who))


def setting(name: str, value: Expr, verb: str, prose: Prose, who: Expr | None = None) -> str:
    target = Read(value.type, value.span, name, who)
    if value.type.kind is Kind.MULTISET and verb == "becomes":
        if isinstance(value, Const) and not value.value:
            return f"empty {prose.value(target)}"
        return f"replace what is in {prose.value(target)} with {prose.value(value)}"
    if value.type == CONTESTANT and not isinstance(value, e.Conditional):
        if isinstance(value, Const):
            return f"{'from now on ' if verb == 'becomes' else ''}nobody is {prose.value(target)}"
        if verb != "is always":
            # "The Bidder becomes the Opener" would not say which of the two changes.
            is_role = isinstance(value, Read | e.Named) and not isinstance(value.name, ActorOf)
            whom = f"{'whoever is ' if is_role else ''}{prose.enclosed(value)}"
            return f"{doing(whom, 'become')} {prose.value(target)}"
    if value.type != YES_NO:
        subject = prose.value(target)
        if to_be(target, subject) == "are":
            verb = "become" if verb == "becomes" else verb.replace("is", "are")
        return f"{subject} {verb} {prose.value(owned(value, target, prose))}"
    if isinstance(value, Const):
        state = prose.condition(target, bool(value.value))
        return f"from now on {state}" if verb == "becomes" else state
    match value:
        # `shaken or hit` only ever turns it on, and `shaken and hit` only off.
        case e.Logic(operators=(word,), operands=(was, cause)) if _reads(was, name) and not who:
            on = word == "or"
            return f"if {prose.condition(cause, on)}, from now on {prose.condition(target, on)}"
    when = "whenever" if verb == "is always" else "if"
    text = f"{prose.condition(target)} {when} {prose.condition(value)}"
    return f"from now on {text}, and otherwise not" if verb == "becomes" else text


@clause.register
def _add(change: AddToValue, words: StepWording) -> str:
    prose, result, called = words.prose, words.result, words.the_result

    def sum_of(amount: Expr) -> str:
        return called if _reads(amount, result) else operand(amount, prose)

    amount, proviso = prose.fold(change.value), ""
    if isinstance(amount, Const) and amount.value == 0:
        return ""
    match amount:
        case e.Conditional(condition=condition, then=then, otherwise=Const(value=0)):
            amount, proviso = then, f" if {prose.condition(condition)}"
    target = words.target(Read(amount.type, amount.span, change.name, change.who))
    scores = change.name == POINTS and target == titled(POINTS) and not prose.origins.get(POINTS)
    match amount:
        case Const() if (text := prose.value(amount)).startswith("−"):
            return f"take {text[1:]} from {target}{proviso}"
        case e.Apply(function="-", arguments=(loss,)):
            return f"subtract {sum_of(loss)} from {target}{proviso}"
        case e.Arithmetic(
            operators=signs, operands=(e.Apply(function="-", arguments=(loss,)), *more)
        ) if set(signs) == {"-"}:
            losses = replace(amount, operators=("+",) * len(signs), operands=(loss, *more))
            return f"subtract {sum_of(losses)} from {target}{proviso}"
        case e.Conditional(then=gain, otherwise=e.Apply(function="-", arguments=(loss,))) if (
            not proviso
        ):
            gained = f"add {sum_of(gain)} to {target} if {prose.condition(amount.condition)}"
            return f"{gained}, and otherwise subtract {sum_of(loss)}"
        case e.Lookup() if len({cell for _, cell in spelt_out(amount)}) == 1:
            amount = Const(amount.type, amount.span, spelt_out(amount)[0][1])
    if scores and (isinstance(amount, Const) or not proviso):
        return f"score {called if _reads(amount, result) else prose.value(amount)}{proviso}"
    return f"add {sum_of(amount)} to {target}{proviso}"


def ending(step: Step, in_bout: bool, in_team: bool, prose: Prose) -> str:
    assert step.ending
    kind, detail, me = step.ending.kind, step.ending.detail, prose.view.me
    if kind == "leave":
        done = f"{doing(me, 'are')} done with {prose.called(detail)}"
        return f"{done}, and {verb_for(me, 'go')} on to what follows it"
    if kind == "end" and detail:
        return f"{prose.called(detail)} ends for everyone"
    if kind == "end":
        return "the party fails" if prose.challenge else "the bout's steps end for all"
    loses = f"{doing(me, 'drop')} out of the bout" if in_team else f"{doing(me, 'lose')} the bout"
    leaves = f"{doing(me, 'leave')} the tournament"
    text = {
        "win": f"{doing(prose.team_of(me) if in_team else me, 'win')} the bout",
        "lose": loses,
        "out": f"{loses} and {verb_for(me, 'leave')} the tournament" if in_bout else leaves,
    }[kind]
    if prose.challenge:
        drops, out = f"{doing(me, 'drop')} out", f"{doing(me, 'are')} out"
        text = {"win": "the challenge succeeds", "lose": drops, "out": out}[kind]
    if detail in ("", "out"):
        return text
    return f"{text}: {detail}" if "(" in detail else f"{text} ({detail})"
