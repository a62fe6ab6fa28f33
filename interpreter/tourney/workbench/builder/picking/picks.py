"""What can go into an expression or a sentence at one point in the rules.

Whatever might be meant is tried on the loader, and offered only if the loader takes it there.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.expressions import people
from tourney.loader.expressions.calls import EXAMPLES
from tourney.loader.expressions.scope import Opposition, Role, Symbol
from tourney.loader.expressions.type_rules import SAID, WORDS
from tourney.loader.ruleset import written_steps
from tourney.loader.steps.procedures import plain_name
from tourney.loader.survey.probing import BindingSite
from tourney.loader.survey.reading import TRIAL
from tourney.model.expressions import CROWDS, NEIGHBOURS, Expr, Party
from tourney.model.tables import CONTESTANT, NUMBER, YES_NO, Axis, Table, Type
from tourney.model.values import Kind, show
from tourney.output.words import spaced, titled
from tourney.spelling import fold


class Pick(NamedTuple):
    label: str
    text: str
    """What is put in. If it has `()`, the GM goes on between those."""
    about: str = ""


class Found(NamedTuple):
    title: str
    """That of its group."""
    pick: Pick
    value: Expr | None = None
    """What it is bound as, if it is a whole expression."""


OWN, COUNTERS, SO_FAR = "Your own figures", "Counters", "Rolls and choices so far"
HAPPENED, DIALS, WORKED_OUT = "What has happened", "Dials", "Tables and formulas"
PEOPLE, CROWD, LABELS = "People", "Across the contestants", "Labels"
_TOOK = "Took the step"
_TITLES = {
    **dict.fromkeys((Role.VALUE, Role.LOOP, Role.ENTRY, Role.PARAMETER), SO_FAR),
    Role.COUNTER: COUNTERS,
    Role.COLUMN: OWN,
    Role.BUILT_IN: OWN,
    Role.OPTION: DIALS,
    Role.FORMULA: WORKED_OUT,
    Role.TABLE: WORKED_OUT,
    Role.SEAT: PEOPLE,
}
_ORDER = (SO_FAR, COUNTERS, OWN, HAPPENED, DIALS, WORKED_OUT)
WHO = {
    "me": "Whoever takes the step",
    "foe": "The opponent",
    "actor": "The one whose turn it is",
    "next": "Your neighbour in the next seat",
    "previous": "Your neighbour in the seat before",
    "nobody": "No contestant",
    "foes": "Those who are against you",
    "allies": "The others on your side",
    "others": "All but you",
    "everyone": "All who are still in, with you",
    "team": "Your allies and you",
}
_BUILT_IN = {
    "name": "The contestant's name",
    "player": "Who plays them",
    "team": "The name of their team",
    "tactic": "The tactic that they follow",
    "is_player": "Whether they have a player",
    "seat": "1 for the first contestant, 2 for the second, and so on",
    "won": "Whether they won the bout",
    "drew": "Whether they drew",
    "place": "Their place in the bout",
    "champion": "Whether they won the tournament",
    "rank": "Their final place",
    "success": "Whether the party succeeded",
    "peeking": "Whether they have seen the others' choices",
}
_DICE = (
    *(Pick(f"d{n}", f"d{n}", f"A die of {n} sides") for n in (4, 6, 8, 10, 12, 20, 100)),
    Pick("2d6", "2d6", "Two dice, added up"),
    Pick("3d6", "3d6", "Three dice, added up"),
    Pick("best of two d20", "2d20kh1", "Throw two, and keep the higher"),
    Pick("4d6, drop the lowest", "4d6dl1", "Throw four, and add up the best three"),
    Pick("exploding d6", "d6!", "On a 6, throw another and add it"),
    Pick("Fate dice", "4dF", "Four dice that each show −1, 0 or +1"),
)
_COMPARING = (
    Pick("is more than", ">", "A tie does not count"),
    Pick("is at least", ">=", "A tie counts"),
    Pick("is less than", "<", "A tie does not count"),
    Pick("is at most", "<=", "A tie counts"),
    Pick("is", "==", "The two are the same"),
    Pick("is not", "!=", "The two differ"),
    Pick("is in", "in", "A list holds it"),
)
_JOINING = (
    Pick("and", "and", "Both must hold"),
    Pick("or", "or", "Either will do"),
    Pick("not", "not", "What follows must not hold"),
    Pick("plus", "+", "Adds"),
    Pick("minus", "-", "Takes away"),
    Pick("times", "*", "Multiplies"),
    Pick("divided by", "/", "Fractions are kept"),
    Pick("if", "if", "One value or another, as in  2 if lucky else 0"),
    Pick("otherwise", "else", "Follows an “if”, with the other value"),
)
FUNCTIONS = {
    "floor": ("rounded down", "3.5 becomes 3"),
    "ceil": ("rounded up", "3.2 becomes 4"),
    "round": ("rounded", "To the nearest, with halves going up"),
    "abs": ("without its minus sign", "−4 becomes 4"),
    "min": ("the lowest of", "Of several numbers, a list or a crowd"),
    "max": ("the highest of", "Of several numbers, a list or a crowd"),
    "clamp": ("held between", "A number, then the least and the most that it can be"),
    "remainder": ("the remainder of", "What is left when the first is divided by the second"),
    "average": ("the average of", "Of dice, which are not thrown"),
    "sum": ("the total of", "Over a list or a crowd"),
    "count": ("how many", "In a list or a crowd"),
    "any": ("any of", "Whether it holds for at least one of a list or a crowd"),
    "all": ("all of", "Whether it holds for every one of a list or a crowd"),
    "with_highest": ("the one with the highest", "A contestant, or an entry of a list"),
    "with_lowest": ("the one with the lowest", "A contestant, or an entry of a list"),
    "those": ("those of", "The entries of a list that pass a test"),
    "took": ("took the step", "Whether an earlier step was taken"),
    "shift": ("moved along", "A label, then how many places to move it"),
    "value": ("the score in", "The column that a label names"),
    "natural": ("the natural roll", "What an earlier roll's dice show, with nothing added"),
    "given": ("is filled in", "Whether an optional column has a value"),
    "successes": ("successes", "How many dice pass a test"),
    "highest_die": ("the highest die of", "An earlier roll"),
    "lowest_die": ("the lowest die of", "An earlier roll"),
    "largest_set": ("the largest set in", "How many dice or cards are alike"),
    "set_face": ("the face of the largest set in", "What those alike show"),
    "sets": ("the sets in", "How many pairs, or larger sets"),
    "longest_run": ("the longest run in", "How many follow one another, as 3, 4, 5 do"),
    "different": ("how many differ in", "The number of different faces or entries"),
    "by_sets": ("ranked by sets", "Compares hands by their largest sets first"),
    "by_highest": ("ranked from the highest", "Compares hands by their highest dice first"),
    "ranking": ("ranked by", "Figures that are compared one after another"),
}


def words_of_the_language(site: BindingSite) -> Iterator[Found]:
    yield from (Found("Dice", pick) for pick in _DICE if site.binder.rolling)
    yield from (Found("Comparisons", pick) for pick in _COMPARING)
    yield from (Found("Joining words", pick) for pick in _JOINING)
    for name, example in EXAMPLES.items():
        if name not in site.scope.tables:
            label, about = FUNCTIONS[name]
            like = example.partition(", where")[0]
            yield Found("Functions", Pick(f"{label} …", f"{name}()", f"{about}: {like}"))


def labels_of(type: Type) -> Iterator[Pick]:
    for label in type.labels:
        text = fold(label) if fold(label).isidentifier() else label
        yield Pick(spaced(label), text)


class Readable:
    """The values that can be read at one point of the rules."""

    def __init__(self, site: BindingSite, top: Block) -> None:
        self.site, self.scope = site, site.scope
        sections = ("options", "contestant", "counters", "formulas", "tables", "menus")
        blocks = [*written_steps(top), *(block for each in sections for block in top.blocks(each))]
        self._abouts = {plain_name(block.name): block.text("about") for block in blocks}

    def everything(self) -> list[Found]:
        own = sorted(self._own(), key=lambda found: _place_of(found.title))
        everyone = [*self.people()]
        values = [*own, *self._others(own, everyone), *everyone, *self._crowds(own)]
        values = [each for found in values for each in (found, *self._parts(found))]
        return [*map(self._told_from_a_label, values), *self._labels(values)]

    def _told_from_a_label(self, found: Found) -> Found:
        """Where a label could stand, a column that is also one is written `me.strength`."""
        text, expected = found.pick.text, self.site.expected
        may_be_label = expected is None and fold(text) in self.scope.labels
        if may_be_label and found.title in (OWN, COUNTERS):
            return found._replace(pick=found.pick._replace(text=f"me.{text}"))
        return found

    def about(self, name: str) -> str:
        symbol = self.scope.find(name)
        if symbol and symbol.role is Role.BUILT_IN:
            return _BUILT_IN[name]
        about = self._abouts.get(name) or (_kind_of(symbol) if symbol else "")
        if symbol and symbol.role is Role.OPTION and symbol.value is not None:
            return f"{about} (now {show(symbol.value)})"
        return about

    def people(self) -> Iterator[Found]:
        for word in (Party.ME, Party.FOE, *people.WORDS):
            if not self.scope.find(word):
                yield from self._tried(PEOPLE, titled(word), str(word), WHO[word], CONTESTANT)

    def crowds(self) -> Iterator[str]:
        for crowd in CROWDS:
            has_members = self.scope.teams or crowd not in (Party.ALLIES, Party.TEAM)
            if has_members and self.site.bound(f"count({crowd})"):
                yield str(crowd)

    def _tried(
        self, title: str, label: str, text: str, about: str, expected: Type = NUMBER
    ) -> Iterator[Found]:
        if value := self.site.bound(text, expected):
            yield Found(title, Pick(label, text, about), value)

    def _own(self) -> Iterator[Found]:
        scope = self.scope
        for name in scope.arguments:
            yield Found(SO_FAR, Pick(titled(name), name, "Given to the formula"))
        for name, symbol in (scope.built_in | scope.symbols).items():
            if name not in scope.arguments:
                yield from self._named(name, symbol)
        for step in (name for name in self._abouts if name in scope.ended):
            about = self._abouts[step] or "Yes for those who took this step"
            is_plain = step in scope.valueless and not scope.find(step)
            plain = [*self._tried(HAPPENED, titled(step), step, about, YES_NO)] if is_plain else []
            if not step.startswith(TRIAL):
                label = f"{_TOOK} {titled(step)}"
                yield from plain or self._tried(HAPPENED, label, f"took({step})", about)

    def _named(self, name: str, symbol: Symbol) -> Iterator[Found]:
        about, table = self.about(name), self.scope.tables.get(name)
        if symbol.role is Role.MENU:
            yield from self._tried(WORKED_OUT, f"How many {spaced(name)}", f"count({name})", about)
        elif table or symbol.parameters:
            needs = symbol.parameters or ("row", "column")[: len(table.axes) if table else 0]
            if table or self.site.reaches(f"{name}({', '.join('1' * len(needs))})"):
                label = f"{titled(name)}({', '.join(map(spaced, needs))})"
                yield Found(WORKED_OUT, Pick(label, f"{name}()", about))
        elif found := [*self._tried(_TITLES[symbol.role], titled(name), name, about)]:
            yield from found
        elif symbol.type.kind is Kind.MULTISET:
            label = f"How many in {titled(name)}"
            yield from self._tried(_TITLES[symbol.role], label, f"count({name})", about)

    def _others(self, own: list[Found], everyone: list[Found]) -> Iterator[Found]:
        """The values of each contestant that can be named."""
        skipped = {"me", "nobody", *(NEIGHBOURS if self.scope.company is Opposition.DUEL else ())}
        if not self.scope.called:
            skipped.add("actor")
        named = (x for x in (*everyone, *own) if x.value and x.value.type == CONTESTANT)
        for owner in (x.pick.text for x in named if x.pick.text not in skipped):
            whose = f"The {spaced(owner)}{' contestant' if owner in NEIGHBOURS else ''}'s"
            yield from self._of(owner, whose, own)
        if self.scope.two_teams:
            yield from self._of("foe", "The other team's", own)

    def _of(self, owner: str, whose: str, own: list[Found]) -> Iterator[Found]:
        for _, (label, text, about), value in (x for x in own if self._is_personal(x)):
            theirs = text.replace("(", f"({owner}.") if "(" in text else f"{owner}.{text}"
            words = f"{whose} {label}".replace(f"'s {_TOOK}", f" {_TOOK.lower()}")
            found = [*self._tried(whose, words, theirs, about)]
            if not found and value and value.type.kind is Kind.MULTISET:
                label = f"How many in {whose.lower()} {label}"
                found += self._tried(whose, label, f"count({theirs})", about)
            yield from found

    def _is_personal(self, found: Found) -> bool:
        symbol = self.scope.find(found.pick.text)
        if symbol and (symbol.shared == "bout" or symbol.role is Role.PARAMETER):
            return False
        is_common = found.title in (DIALS, PEOPLE) or found.pick.text.startswith("count(")
        return bool(found.value) and not is_common

    def _crowds(self, own: list[Found]) -> Iterator[Found]:
        if self.scope.company is not Opposition.CROWD:
            return
        crowds = list(self.crowds())
        for crowd in crowds:
            yield from self._tried(CROWD, f"How many: {crowd}", f"count({crowd})", WHO[crowd])
        figures = (x for x in own if self._is_personal(x) and x.title in (SO_FAR, COUNTERS))
        for _, (label, name, about), value in figures:
            ways = {f"The others' highest {label}": f"max(others.{name})"}
            if value and value.type == YES_NO:
                ways = {f"Any other: {label}": f"any(others.{name})"}
            elif Party.TEAM in crowds:
                ways[f"The team's total {label}"] = f"sum(team.{name})"
            for words, text in ways.items():
                yield from self._tried(CROWD, words, text, about)

    def _parts(self, found: Found) -> Iterator[Found]:
        """What a menu gives an entry, and what a list comes to."""
        title, (label, text, about), value = found
        kind = value.type.kind if value else None
        data = dict.fromkeys(name for menu in self.scope.menus.values() for name in menu.data)
        if kind is Kind.LABEL:
            for name in data:
                yield from self._tried(title, f"{label}: {spaced(name)}", f"{text}.{name}", about)
        elif kind is Kind.MULTISET:
            yield from self._tried(title, f"{label}: how many", f"count({text})", about)
            totals = {"total": text} | {f"total {spaced(name)}": f"{text}.{name}" for name in data}
            for words, each in totals.items():
                yield from self._tried(title, f"{label}: {words}", f"sum({each})", about)

    def _labels(self, values: Iterable[Found]) -> Iterator[Found]:
        """Those that something here can be, or be looked up by."""
        types = [(x.pick.label, x.value.type) for x in values if x.value]
        for name, table in self.scope.tables.items():
            parts: list[Table | Axis] = [table, *table.axes, *table.columns.values()]
            types += [(titled(name), part.type) for part in parts]
        seen: set[str] = set()
        for owner, type in (each for each in types if not each[1].of_numbers):
            for label, text, _ in labels_of(type):
                symbol = self.scope.find(text)
                is_unclear = not text.isidentifier() or (symbol and symbol.type.kind in WORDS)
                if text not in seen:
                    seen.add(text)
                    written = f'"{label}"' if is_unclear else text
                    yield Found(LABELS, Pick(label, written, f"Goes with {owner}"))


def _place_of(title: str) -> int:
    return _ORDER.index(title) if title in _ORDER else len(_ORDER)


def _kind_of(symbol: Symbol) -> str:
    """What to say of a name that has no `about`."""
    if symbol.role is Role.LOOP:
        return "How many times round"
    role = str(symbol.role)
    is_typed = symbol.role in (Role.VALUE, Role.COUNTER, Role.COLUMN, Role.OPTION)
    text = f"{role}: {SAID[symbol.type.kind]}" if is_typed else role
    return text[0].upper() + text[1:]
