"""Finds things that are built by hand, where the language has a plainer way to say them.

    ham_gone: no, kelp_gone: no, …      a list
    set: {bidder: seat}                 a counter that holds a contestant
    chit: {roll: d1000}                 turns: random
    card: {roll: d52}                   a draw from the standard pack

Such rules may be right, so each is only a note: `check` shows it, and even `--strict` passes.
"""

from collections import defaultdict
from collections.abc import Iterator

from tourney.analysis.check.lints.turns import groups_in_turns
from tourney.model.expressions import SEAT, Comparison, Const, Expr, Read, Thrown
from tourney.model.ruleset import Ruleset
from tourney.model.tables import YES_NO
from tourney.problems import Problem
from tourney.spelling import fold, series

_A_ROW = 4
"""Fewer flags than this are as plain as a list."""
_A_LOT = 100
"""A die with fewer sides than this may be the game's own roll for initiative."""


def stand_ins(rules: Ruleset) -> list[Problem]:
    """Only those in the file itself, since a house rule cannot mend what it extends."""
    found = (*_flags(rules), *_seat_numbers(rules), *_lots(rules), *_cards(rules))
    return [note for note in dict.fromkeys(found) if note.place.file == rules.place.file]


def _parts(rules: Ruleset) -> list[Expr]:
    exprs = [expr for rule in rules.every_rule() for expr in rule.expressions()]
    return [part for expr in (*exprs, *(test.of for test in rules.winner)) for part in expr.walk()]


def _flags(rules: Ruleset) -> Iterator[Problem]:
    """Yes/no counters whose names differ only by a label, such as `ham_gone` and `kelp_gone`."""
    rows: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    labels = set(map(fold, rules.labels))
    for name in (name for name, counter in rules.counters.items() if counter.type == YES_NO):
        first, _, rest = fold(name).partition("_")
        most, _, last = fold(name).rpartition("_")
        if rest in labels:
            rows[first, "before"][name] = rest
        if most in labels:
            rows[last, "after"][name] = most
    for (word, _), row in rows.items():
        if len(row) >= _A_ROW:
            names, entries = list(row), list(row.values())
            message = f"{series([*map(repr, names[:2]), f'{len(row) - 2} more'])} are one list"
            hint = f"write one counter, {word}: {{holds: [{', '.join(entries)}]}}, and test"
            hint += f"  {entries[0]} in {word}"
            hint += "\nfor options that get used up, give a list  start: all  and 'take' from it"
            yield Problem("by-hand", message, rules.counters[names[0]].place, hint, "note")


def _is_seat(expr: Expr) -> bool:
    return isinstance(expr, Read) and expr.name == SEAT


def _seat_numbers(rules: Ruleset) -> Iterator[Problem]:
    """Counters that are only ever set to a seat, and are compared with one."""
    compared = {
        name
        for part in _parts(rules)
        if isinstance(part, Comparison) and any(map(_is_seat, part.operands))
        for name in part.names
    }
    steps = list(rules.every_step())
    for name in (name for name in rules.counters if name in compared):
        values = [line.value for step in steps for line in step.sets if line.name == name]
        grows = any(add.name == name for step in steps for add in step.adds)
        only_seats = all(_is_seat(value) or isinstance(value, Const) for value in values)
        if any(map(_is_seat, values)) and only_seats and not grows:
            message = f"'{name}' keeps a seat's number, where it could keep the contestant"
            hint = f"give it  type: contestant  and write  set: {{{name}: me}}"
            hint += f"\nthen {name} == me,  who: {name}  and  turns: from {name}  all work"
            yield Problem("by-hand", message, rules.counters[name].place, hint, "note")


def _sides(expr: Expr) -> int:
    match expr:
        case Thrown(sides=Const(value=int(sides))):
            return sides
    return 0


def _lots(rules: Ruleset) -> Iterator[Problem]:
    """A big die that nothing reads but the order of turns."""
    ordering = {test.of for group in groups_in_turns(rules) for test in group.turns or ()}
    reads = [part for part in _parts(rules) if isinstance(part, Read)]
    for step in rules.every_step():
        if step.roll and _sides(step.roll.total) >= _A_LOT:
            readers = {read for read in reads if read.name == step.name}
            if readers and readers <= ordering:
                message = f"'{step.name}' is rolled only to put the turns in order, and can tie"
                hint = "delete the step, and write  turns: random"
                yield Problem("by-hand", message, step.place, hint, "note")


def _cards(rules: Ruleset) -> Iterator[Problem]:
    packs = {52: "standard pack", 54: "standard pack with jokers"}
    for part in _parts(rules):
        if pack := packs.get(_sides(part)):
            message = f"if a d{_sides(part)} stands for a pack, one card can come up twice"
            hint = f"list the counter  pack: {{holds: {pack}, start: all, shared: yes}}"
            hint += "\nthen write  draw: pack  in place of the roll"
            yield Problem("by-hand", message, part.span.place, hint, "note")
