"""An expression in words. As in a rulebook, a value has a capital and a label has none.

force > 2 * foe.skill          Force is more than 2 × the foe's Skill
max(blow - armour, 0)          Blow − Armour, but at least 0
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tourney.engine.tournament.wording import ordinal
from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr, Party, Preference
from tourney.model.keys import (
    ActorOf,
    IsGiven,
    NaturalOf,
    OwnCount,
    source_of_key,
)
from tourney.model.lists import (
    Copies,
    EachEntry,
    ListOf,
    Nth,
    OnlyEntry,
    PickedUp,
    PlaceAmong,
    Shifted,
)
from tourney.model.offers import Parts
from tourney.model.ruleset import Formula, Ruleset
from tourney.model.steps import Group, taken_by_some
from tourney.model.tables import CONTESTANT, Type
from tourney.model.values import Kind
from tourney.output.handout.expressions import arithmetic, lists
from tourney.output.handout.expressions.claims import Members, operand, origin_of, owned
from tourney.output.handout.expressions.conditions import condition
from tourney.output.handout.expressions.crowds import over_crowd
from tourney.output.handout.expressions.dice import dice, some_dice
from tourney.output.handout.expressions.lookups import looked_up
from tourney.output.handout.expressions.origins import common_rolls, origins_of
from tourney.output.handout.expressions.preferences import ranking
from tourney.output.handout.expressions.shapes import (
    counted_face,
    figure,
    stands_alone,
)
from tourney.output.handout.expressions.simplifying import OptionsByName, Simplifier
from tourney.output.handout.expressions.viewpoint import YOU, Viewpoint, possessive
from tourney.output.words import spaced, titled
from tourney.spelling import series

_OTHER_TEAM = "the other team"
_CROWDS = {
    Party.FOES: ("foe", "foes"),
    Party.ALLIES: ("ally", "allies"),
    Party.OTHERS: ("other contestant", "other contestants"),
    Party.EVERYONE: ("contestant", "contestants"),
}
_ASIDES = {
    Kind.MULTISET: "list",
    Kind.POOL: "handful",
    Kind.CONTESTANT: "contestant",
    Kind.LABEL: "one",
}
"""What a part that is set aside is called, if it is no amount."""


class Prose:
    """Puts expressions into words.

    Brackets never nest: a part that would need nested ones is called "the amount below", and
    `asides` then says what it is.
    """

    def __init__(self, rules: Ruleset, naming_options: bool = False) -> None:
        """With `naming_options`, an option goes by its name, where a handout gives its value."""
        self.simplifier = OptionsByName(rules) if naming_options else Simplifier(rules)
        self.fold, self.answer = self.simplifier.fold, self.simplifier.answer
        success = dict.fromkeys((e.VICTOR, e.CHAMPION) if rules.challenge else (), "success")
        options = dict.fromkeys(rules.options if naming_options else (), "option")
        self.origins = dict(origins_of(rules)) | success | options
        """Where each name's value comes from, such as "roll" or "choice".

        It affects the wording.
        """
        self.last_turns = self.simplifier.last_turns
        self._common_rolls = common_rolls(rules)
        columns = rules.columns.attributes.values()
        self._headings = {each.key: each.name for each in columns if each.declared_as}
        self._asides: dict[tuple[str, str], str] = {}
        self.view = Viewpoint()
        self.menus, self.counters = rules.menus, rules.counters
        self._formulas = rules.formulas
        self.challenge = rules.challenge
        self.taken_by_some = taken_by_some(rules.sections)
        groups = (rule for rule in rules.every_rule() if isinstance(rule, Group))
        self._procedures = {each.name: each.procedure.name for each in groups if each.procedure}
        self._scripted = {
            name: (step.name, number)
            for step in rules.every_step()
            if step.decision
            and isinstance(step.decision.offer, Parts)
            and step.decision.offer.script
            for number, name in enumerate(step.decision.names, 1)
        }
        """For each choice in a script: the script's name, and the choice's position."""
        self._parameters: tuple[str, ...] = ()
        self._stand_ins: dict[str, str] = {}
        """What a parameter is called, if its own name is only a letter or two."""
        self._items: dict[str, str] = {}
        """What the entry is called, for each list that is being gone through."""

    @contextmanager
    def seen_from(self, view: Viewpoint) -> Iterator[None]:
        outer, self.view = self.view, view
        yield
        self.view = outer

    @contextmanager
    def with_parameters(self, formula: Formula) -> Iterator[None]:
        """Inside a formula, its parameters hide any other values of the same names."""
        outer, self._parameters = self.origins, tuple(formula.parameters)
        self.origins = outer | dict.fromkeys(self._parameters, "parameter")
        reads = (x for x in formula.value.walk() if isinstance(x, e.Read))
        nouns = {
            x.name: self.noun(x.type).one
            for x in reads
            if x.name in self._parameters and len(x.name) <= 2 and x.type.kind is Kind.LABEL
        }
        used = Counter([*nouns.values(), *map(spaced, formula.value.names), *self._parameters])
        self._stand_ins = {
            name: noun for name, noun in nouns.items() if used[noun] == 1 and noun != "item"
        }
        yield
        self.origins, self._parameters, self._stand_ins = outer, (), {}

    @contextmanager
    def going_through(self, each: EachEntry) -> Iterator[Members]:
        noun, source = self.noun(each.source.type), self.enclosed(each.source)
        that = f"that {noun.one}"
        if that in self._items.values():
            that = f"that other {noun.one}"
        outer, self._items = self._items, self._items | {each.variable: that}
        if each.source.type.kind is Kind.POOL:
            self._items[each.variable] += "'s face"
            yield Members(noun.one, source, that, f" among {source}")
        else:
            place = "among" if isinstance(each.source, ListOf) and "(" in source else "in"
            yield Members(noun.one, f"the {noun.many} {place} {source}", that, f" {place} {source}")
        self._items = outer

    def noun(self, type: Type) -> lists.Noun:
        return lists.noun_of(type, self.menus.values())

    def team_of(self, owner: str) -> str:
        if owner == _OTHER_TEAM:
            return owner
        return "the party" if self.challenge else f"{possessive(owner)} team"

    def crowd(self, party: Party) -> Members:
        team = self.team_of(self.view.me)
        one, many = _CROWDS.get(party, (f"member of {team}", f"members of {team}"))
        return Members(one, f"the {many}", "that member" if party is Party.TEAM else f"that {one}")

    def given(self, use: e.NamedWith) -> str:
        """A formula's arguments."""
        # A label that the formula uses as a number stands for the column that it names.
        scores = {x.label.spelling: x for x in use.walk() if isinstance(x, e.Indirect)}
        folded = map(self.fold, use.arguments.values)
        values = (owned(scores.get(value.spelling, value), use, self) for value in folded)
        return series(map(self.enclosed, values))

    def asides(self) -> str:
        """The sentences for the parts that have been set aside since it was last asked."""
        said = [
            f" {titled(name)} is {'that ' if what == 'condition' else ''}{text}."
            for (text, what), name in reversed(self._asides.items())
        ]
        self._asides = {}
        return "".join(said)

    def bracketed(self, text: str, what: str = "amount") -> str:
        if "(" not in text:
            return f"({text})"
        earlier = sum(kind == what for _, kind in self._asides)
        which = f"{ordinal(earlier + 1)} " if earlier else ""
        name = self._asides.setdefault((text, what), f"the {which}{what}")
        return f"{name} below is met" if what == "condition" else f"{name} below"

    def called(self, name: str) -> str:
        """A value's name for the players. A column goes by its heading on the roster."""
        source = source_of_key(self._stand_ins.get(name, name))
        return titled(self._headings.get(source) or self._procedures.get(source, source))

    def condition(self, expr: Expr, holds: bool = True) -> str:
        return condition(expr, self, holds)

    def enclosed(self, expr: Expr) -> str:
        """In brackets, unless it is plain where it starts and ends."""
        text = self.value(expr)
        return (
            text
            if stands_alone(expr)
            else self.bracketed(text, _ASIDES.get(expr.type.kind, "amount"))
        )

    def value(self, expr: Expr) -> str:
        match expr:
            case e.NamedSeat():
                return f"the {spaced(expr.span.text)}"
            case Const():
                return self._constant(expr)
            case e.Who(party=Party.ME):
                return self.view.me
            case e.Who(party=Party.FOE):
                return self.view.foe
            case e.Who():
                return self.crowd(expr.party).that
            case e.Read(name=ActorOf()):
                return self.view.actor
            case e.Lookup():
                return looked_up(expr, self)
            case e.Indirect():
                return self._indirect(expr)
            case _ if expr.type.kind is Kind.YES_NO:
                return f"yes if {self.condition(expr)}, otherwise no"
            case e.NamedWith():
                return self._with_arguments(expr)
            case e.Read() | e.Named():
                return self.name_of(expr)
            case e.Thrown():
                return dice(expr, self)
            case e.Arithmetic():
                return self._sum(expr)
            case e.Conditional():
                return self._conditional(expr)
            case e.OtherTeam():
                return _OTHER_TEAM
            case e.Across():
                return over_crowd(expr, self)
            case e.Apply():
                return arithmetic.applied(expr, self)
        return self._of_list(expr)

    def _of_list(self, expr: Expr) -> str:
        """Something made from the entries of a list, the dice of a roll or labels in order."""
        match expr:
            case e.Die():
                return "the face"
            case e.Element():
                return self._items.get(expr.variable, "each")
            case EachEntry():
                return lists.aggregate(expr, self)
            case ListOf() | Copies() | Nth() | PickedUp():
                return lists.built(expr, self)
            case OnlyEntry(source=source):
                return f"the {self.noun(source.type).one} in {self.enclosed(source)}"
            case PlaceAmong():
                order = ", ".join(map(spaced, expr.order.labels))
                return f"the place of {self.enclosed(expr.label)} in “{order}”"
            case Shifted():
                return f"{self.enclosed(expr.label)} moved {self.along(expr)}"
            case e.EachDie() if face := counted_face(expr):
                return f"the number of {self.value(face)}s among {self.value(expr.pool)}"
            case e.EachDie():
                return some_dice(expr, self)
        raise NotImplementedError(f"there are no words for {type(expr).__name__}")

    def _indirect(self, score: e.Indirect) -> str:
        label = score.label
        is_parameter = isinstance(label, e.Read) and label.name in self._parameters
        are_figures = all(isinstance(each, Const) and not each.option for each in score.values)
        if is_parameter or are_figures:
            return self.value(label)
        return f"{self._whose_score(score)} score in {self._chosen(label)}"

    def _sum(self, run: e.Arithmetic) -> str:
        match run.operands:
            case e.Thrown() as kept, e.Apply(function="dice bonus") as plus:
                own = f", then adding any bonus in {self.value(plus)}" if kept.modifiers else ""
                return dice(kept, self) + own
        return "".join(arithmetic.terms(run, self))

    def _constant(self, const: Const) -> str:
        match const.value:
            case _ if const.type == CONTESTANT:
                return "nobody"
            case tuple(entries) if const.type.kind is Kind.MULTISET:
                return lists.listed(entries, const.type, self.menus.values())
            case tuple(entries):
                return series(map(spaced, entries)) or "nothing"
            case str(text) if const.type.kind is not Kind.LABEL:
                return f"“{text}”" if text else "empty"
        return figure(const.value)

    def _with_arguments(self, use: e.NamedWith) -> str:
        owner = self.enclosed(use.who) if use.who else self.view.me
        formula = self._formulas.get(use.name)
        reads = (x for x in (formula.value if formula else use).walk() if isinstance(x, e.Read))
        is_personal = not formula or any(x.name not in formula.parameters for x in reads)
        whose = possessive(owner) if is_personal and (use.who or owner != YOU) else "the"
        return f"{whose} {titled(use.name)} for {self.given(use)}"

    def along(self, shift: Shifted) -> str:
        """`1 place along “sober, merry, drunk”, stopping at the end`."""
        places, way, end = self.enclosed(shift.places), "along", "either end"
        if isinstance(shift.places, Const):
            way, end = ("back along", "the start") if places[0] == "−" else ("along", "the end")
            places = places.lstrip("−")
        order = ", ".join(map(spaced, shift.type.labels))
        return f"{places} place{'' if places == '1' else 's'} {way} “{order}”, stopping at {end}"

    def _whose_score(self, score: e.Indirect) -> str:
        """`the`, unless the label is one contestant's and the score is another's."""

        def owner(expr: Expr) -> str:
            who = expr.who if isinstance(expr, e.Read | e.Named) else None
            return self.enclosed(who) if who else self.view.me

        read = next((x for x in score.values if isinstance(x, e.Read | e.Named)), score.label)
        is_plain = not isinstance(score.label, e.Read | e.Named) and owner(read) == self.view.me
        return "the" if is_plain or owner(read) == owner(score.label) else possessive(owner(read))

    def _chosen(self, label: Expr) -> str:
        if isinstance(label, e.Read) and not label.who and self.origins.get(label.name) == "choice":
            return f"{possessive(self.view.me)} chosen {self.called(label.name)}"
        return self.enclosed(label)

    def _conditional(self, choice: e.Conditional) -> str:
        first = f"{self.enclosed(choice.then)} if {self.condition(choice.condition)}"
        if isinstance(choice.otherwise, e.Conditional):
            return f"{first}, or else {self.value(choice.otherwise)}"
        return f"{first}, otherwise {self.enclosed(choice.otherwise)}"

    def ladder(self, choice: Expr) -> str:
        """A chain of `if … else`, with a line for each."""
        if not isinstance(choice, e.Conditional):
            return f"otherwise {self.value(choice)}"
        first = f"{operand(choice.then, self)} if {self.condition(choice.condition)}"
        return f"{first};\n{self.ladder(choice.otherwise)}"

    def ranking(self, preferences: tuple[Preference, ...]) -> str:
        return ranking(preferences, self)

    def name_of(self, read: e.Read | e.Named) -> str:
        if isinstance(read.who, e.OtherTeam):
            return f"{_OTHER_TEAM}'s {self.called(read.name)}"
        owner = self.enclosed(read.who) if read.who else self.view.me
        if isinstance(read.who, e.Across) and not owner.endswith(" contestant"):
            with self.seen_from(Viewpoint()):
                bare = self.name_of(replace(read, who=None)).removeprefix("your ")
            return f"the {bare.removeprefix('the ')} of {owner}"
        if read.name in self._scripted:
            script, number = self._scripted[read.name]
            return f"the {ordinal(number)} choice in {possessive(owner)} {titled(script)}"
        name, origin, kind = self.called(read.name), origin_of(read, self), read.type.kind
        whose = possessive(owner) if read.who or owner != YOU else ""
        is_common = source_of_key(read.name) in self._common_rolls
        whose = "" if is_common else whose
        match read.name:
            case _ if kind is Kind.POOL:
                said = name.lower().rpartition(" ")[2] in ("dice", "die")
                whose = "the" if origin == "parameter" or is_common else possessive(owner)
                return f"{whose} {name}{'' if said else ' dice'}"
            case OwnCount():
                return f"{possessive(owner)} count of times through {name}"
            case NaturalOf():
                return f"{whose or 'the'} natural {name}"
            case IsGiven(source=column):
                name = titled(f"given {column}")
        is_a_thing = kind in (Kind.CONTESTANT, Kind.MULTISET)
        match origin:
            case "bout" | "parameter":
                return f"the {name}" if is_a_thing else name
            case "entry":
                return f"the {name}"
            case "loop":
                return f"the {name} number"
            case "team":
                return f"{self.team_of(owner)}'s {name}"
            case _ if read.name in self._headings:
                return f"{possessive(owner)} listed {name}"
            case _ if is_a_thing or origin == "own entry":
                return f"{possessive(owner)} {name}"
        return f"{whose} {name}".lstrip()
