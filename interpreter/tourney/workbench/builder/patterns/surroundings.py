"""The facts about one place in the rules, which patterns test and take their defaults from.

Each fact is a list of values, the likeliest first, and is so if there are any. For a step after
`effort` in a new contest's loop, they include:

    roll: [effort]    loop: [round]    counter: [points]    foe: [yes]    turn: []
"""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from tourney.loader.blocks import Block
from tourney.loader.expressions.scope import Opposition, Role, Scope, Watcher
from tourney.loader.shipped import shipped
from tourney.loader.step_paths import SECTIONS
from tourney.loader.survey.probing import PROBE, BindingSite, probed
from tourney.loader.survey.reading import node_of, survey, with_trials
from tourney.model.actions import Decision
from tourney.model.offers import Entries, Numbers, Placing
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.tables import NUMBER, YES_NO, Menu
from tourney.model.values import Kind, Range, as_number, as_range, show
from tourney.problems import Place
from tourney.syntax.yaml.editing import value_in
from tourney.syntax.yaml.tree import Scalar
from tourney.workbench.builder.editing.changes import with_member
from tourney.workbench.builder.patterns import neighbours
from tourney.workbench.builder.picking.picks import labels_of
from tourney.workbench.builder.whole_rules import STEP_KINDS, Path, Whole, level_at
from tourney.workbench.builder.writing.steps import StepIndex

Facts = dict[str, list[str]]

FACTS = {
    # Of the contest
    "foe": "There are always just two contestants",
    "rivals": "There may be foes, whether one or several",
    "challenge": "All are one party",
    "teams": "Whole teams meet in one bout",
    "pair": "A bout can be between two sides",
    "several": "A bout can be among more than two",
    "single": "A bout can be of one alone",
    "scored": "There is a counter called points",
    "points_decide": "Points, if there were any, would settle who wins",
    "column": "The columns that hold a number",
    "bonus": "Those of them that are small enough to add to a roll",
    "counter": "The counters that hold a number, and that all may see",
    "own_counter": "Those of them that each contestant has",
    "shared_counter": "Those of them that are one for the whole bout, and limit no choice",
    "carried": "Those of them that last from bout to bout",
    "above_usual": "A good figure for the first of those columns",
    "menu": "The menus",
    "procedure": "The procedures that take no parameters, and are not used yet",
    "decisions": "There is something for a tactic to decide",
    "contest": "The shipped contests, with those that the festival lacks first",
    # Of the holder
    "neighbour": "What is in it, the nearest first",
    "free_row": "A name that a new row of the table can have",
    "last": "The new thing is to go last",
    "open": "It has no case yet that takes whoever is left",
    "plain_case": "The cases in it that have a condition, and no dice, choice or steps",
    # Of a step
    "cases_set": "It is among cases that set a value, which later steps may count on",
    "mid_choices": "It is in a turn among several, and an earlier turn may limit a choice",
    "bout": "It is in the bout, or in a procedure",
    "afterwards": "It is under afterwards",
    "ceremony": "It is in the ceremony",
    "outermost": "It is in no loop, group, case or procedure",
    "gm": "It is the GM's",
    "turn": "One contestant takes it at a time",
    "together": "All who are in the bout come to it at once",
    "loop": "The loops around it, the innermost first",
    "endable": "Those of them that can be cut short here, and leave no value unset",
    "skippable": "The turns that it is in, if nothing outside them reads what they make",
    "figure": "The numbers that whoever comes to it has surely rolled or set, the latest first",
    "any_roll": "Those of them that are rolls",
    "roll": "Those of them that start with plain dice, such as 2d6",
    "best": "The most that the dice of the first of those can show",
    "middle": "Their average, rounded up",
    "worst": "The least that they can show",
    # Of a decision
    "decision": "Its name",
    "option": "What can be picked",
    "restricted": "Not every option is always allowed",
    "measure": "The numbers by which its options differ",
}
_PROSE = ("about", "explain", "say", "moment", "ask", "report", "credit", "name")
_NOT_FOR_ALL = ("when", "who", "everyone", "turns", "until", "if_able")
_WITH_NAMES = ("roll", "draw", "choose", "take", "first", "steps")
_LARGEST_BONUS = 5
_PLAIN_DICE = re.compile(r"(\d*)d(\d+)(?:k[hl](\d+))?(?= *[-+]|$)")


@dataclass(frozen=True)
class Surroundings:
    rules: Whole
    path: Path
    taken: frozenset[str]
    """Every word that the rules use, or did before a house rule, other than in a sentence."""
    facts: Facts
    decisions: list["Surroundings"] = field(default_factory=list)
    """In a tactic, the same with the facts of each decision that it has no plan for."""

    def meets(self, needs: str) -> bool:
        """`needs` is such as "foe, not turn"."""
        tests = (each.strip() for each in needs.split(","))
        return all(bool(self.facts[x.removeprefix("not ")]) != x.startswith("not ") for x in tests)


def surroundings(rules: Whole, base: Whole, path: Path, before: str | None) -> Surroundings:
    """`base` is what the rules inherit."""
    facts: Facts = {name: [] for name in FACTS} | _of_the_holder(rules, path, before)
    around = Surroundings(rules, path, frozenset(_words([rules, base])), facts)
    if path[0] == "tables" and value_in(base, path) and not neighbours.is_numbered(rules, path):
        # In an inherited table, a label that no rule names is taken for a slip.
        facts["free_row"] = []
    if path[0] == "contests":
        held = {str(value_in(each, ["rules"])) for each in (rules.get("contests") or {}).values()}
        facts["contest"] = sorted(shipped(), key=held.__contains__)
        return around
    surveyed = survey(with_trials(_block(rules)), Watcher())
    if not surveyed.rules or "contests" in rules:
        return around
    facts |= _of_the_contest(rules, surveyed.rules, surveyed.scope)
    if level_at(path).holds in STEP_KINDS:
        facts |= _of_a_step(rules, surveyed.rules, path, place_before(rules, path, before))
    unplanned = (x for x in _decisions(surveyed.rules).items() if x[0] not in facts["neighbour"])
    decisions = [replace(around, facts=facts | _of_a_decision(*each)) for each in unplanned]
    return replace(around, decisions=decisions)


def place_before(rules: Whole, path: Path, before: str | None) -> str | None:
    """Nothing would reach a case that followed the one for whoever is left."""
    return before or _last_resort(rules, path)


def first_use(rules: Whole, path: Path, step: Whole) -> str | None:
    """The first step in the holder that reads what `step` adds to, if `step` can go ahead of it."""
    (changed,) = step["add"]
    holder = value_in(rules, path) or {}
    own = set(_words(step)) - {changed, *step, *(rules.get("counters") or ())}
    for at, (name, other) in enumerate(holder.items()):
        if (
            changed in _read(other)
            and changed in surroundings(rules, {}, path, name).facts["figure"]
        ):
            later = dict([*holder.items()][at:])
            return name if own.isdisjoint(_made(later)) else None
    return None


def used_where_rolled(rules: Whole, step: Whole) -> Path | None:
    """The step that rolls what `step` adds to, if it uses that at once, so no other is in time."""
    (changed,) = step["add"]
    steps = StepIndex(rules)
    for path in steps.named(changed):
        uses = {key: steps.at[path].get(key) for key in ("set", "add", "first")}
        if "roll" in steps.at[path] and changed in _read(uses):
            return path
    return None


def _read(data: Any) -> set[str]:
    """The words in its settings, which leaves out what it only gives a value to."""
    if isinstance(data, dict):
        return {word for key, each in data.items() if key not in _PROSE for word in _read(each)}
    return set(_words(data))


def _made(steps: Whole) -> Iterator[str]:
    """The names of these steps, of those within them, and of the values that they set."""
    for name, step in steps.items():
        yield from (name, *_words([step.get("choose", ""), [*(step.get("set") or ())]]))
        for inner in ("steps", "first"):
            yield from _made(step.get(inner) or {})


def _last_resort(rules: Whole, path: Path) -> str | None:
    cases = value_in(rules, path) if path[-1] == "first" else None
    return next((name for name in cases or () if not value_in(cases, [name, "when"])), None)


def _block(rules: Whole) -> Block:
    lines = {key: value for key, value in rules.items() if key != "examples"}
    key = Scalar("", Place(""))
    return Block(key, getattr(node_of(lines, key.place), "entries", {}))


def _words(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield from (data, *re.findall(r"\w+", data))
    elif isinstance(data, list):
        yield from (word for each in data for word in _words(each))
    elif isinstance(data, dict):
        for key, value in data.items():
            yield from _words([key, [] if key in _PROSE and isinstance(value, str) else value])


def _so(**tests: object) -> Facts:
    return {name: ["yes"] if test else [] for name, test in tests.items()}


def _of_the_holder(rules: Whole, path: Path, before: str | None) -> Facts:
    holder = value_in(rules, path) or {}
    names = level_at(path).members(holder)
    at = names.index(before) if before in names else len(names)
    return _so(open=not _last_resort(rules, path), last=at == len(names)) | {
        "neighbour": names[:at][::-1] + names[at:],
        "plain_case": [name for name in names if path[-1] == "first" and _is_plain(holder[name])],
        "free_row": neighbours.free_rows(names) if path[0] == "tables" else [],
    }


def _is_plain(case: Whole) -> bool:
    return "when" in case and set(case).isdisjoint(_WITH_NAMES)


def _of_the_contest(rules: Whole, loaded: Ruleset, scope: Scope) -> Facts:
    teams, most = bool(loaded.teams and loaded.teams.together), loaded.seats.high
    numbers = [(name, x) for name, x in scope.symbols.items() if x.type == NUMBER]
    columns = [name for name, x in numbers if x.role is Role.COLUMN and not x.optional]
    counters = {name: x for name, x in numbers if x.role is Role.COUNTER and not x.secret}
    names = sorted(counters, key=lambda name: name != POINTS)
    done = set(_words([rules.get(section) for section in SECTIONS]))
    limiting = set(_words([step.get("allow") for step in StepIndex(rules).at.values()]))
    shared = [name for name in names if counters[name].shared == "bout"]
    return _so(
        foe=loaded.seats.low == most == 2 and not teams and not loaded.challenge,
        rivals=most != 1 and not loaded.challenge,
        challenge=loaded.challenge,
        teams=teams,
        pair=2 in loaded.seats,
        several=most is None or most > 2,
        single=1 in loaded.seats,
        scored=POINTS in counters,
        points_decide=not loaded.challenge and POINTS in _words(rules.get("winner", POINTS)),
        decisions=_decisions(loaded),
    ) | {
        "column": columns,
        "bonus": [name for name in columns if _is_a_bonus(value_in(rules, ("contestant", name)))],
        "counter": names,
        "own_counter": [name for name in names if not counters[name].shared],
        "shared_counter": [name for name in shared if name not in limiting],
        "carried": [name for name in names if value_in(rules, ("counters", name, "carry"))],
        "above_usual": [_above_usual(rules["contestant"][name]) for name in columns[:1]],
        "menu": list(rules.get("menus") or ()),
        "procedure": [x for x in rules.get("procedures") or () if "(" not in x and x not in done],
    }


def _is_a_bonus(column: Any) -> bool:
    usual = as_number(str(value_in(column, ["default"])))
    return bool(value_in(column, ["npc"])) and usual is not None and usual <= _LARGEST_BONUS


def _above_usual(column: Whole) -> str:
    allowed = as_range(column.get("range", ""), Place("")) or Range(None, None)
    usual = as_number(column.get("default", "")) or 0
    return show(next((usual + lift for lift in (3, 2, 1) if usual + lift in allowed), usual))


def _of_a_step(rules: Whole, loaded: Ruleset, path: Path, before: str | None) -> Facts:
    """The loader says what is in scope, at a made-up step in the new one's place."""
    owners = {path[n - 1]: value_in(rules, path[:n]) or {} for n in range(2, len(path), 2)}
    sure = _surely_taken(rules, path, before)
    steps = {step.name: step for step in loaded.every_step()}
    actions = [action for name in sure if name in steps for action in steps[name].actions]
    made = [name for action in reversed(actions) for name in action.gives()]

    def ask(site: BindingSite) -> Facts:
        scope = site.scope
        values = {n for n, x in scope.symbols.items() if x.role is Role.VALUE and x.type == NUMBER}
        figures = [name for name in dict.fromkeys(made) if name in values and site.bound(name)]
        return _so(gm=scope.by_gm, turn=scope.actor) | {
            "figure": figures,
            "any_roll": [name for name in figures if name in scope.rolls],
            **({} if scope.company is Opposition.DUEL else {"foe": []}),
            **({"rivals": []} if scope.company is Opposition.ALONE else {}),
        }

    marked = deepcopy(rules)
    holder = marked
    for key in path:
        holder[key] = holder.get(key) or {}
        holder = holder[key]
    with_member(holder, PROBE, {}, before if before in holder else None)
    uses = probed(_block(marked), (*path, PROBE, "when"), PROBE, ask)
    is_divided = any(key in owner for owner in owners.values() for key in _NOT_FOR_ALL)
    is_left = "leave" in _words([*owners.values()][:1])
    facts = _in_common(uses)
    facts |= _of_the_dice(rules, facts.get("any_roll", []))
    together = not (is_divided or is_left or "first" in path or path[0] == "procedures")
    facts |= _of_the_loops(rules, loaded, path, is_done=together and before is None)
    lines = (value_in(case, ["set"]) or () for case in (value_in(rules, path) or {}).values())
    is_limited = any(each.allow for each in _decisions(loaded).values())
    return facts | _so(
        cases_set=path[-1] == "first" and any(set(each) - set(loaded.counters) for each in lines),
        mid_choices=facts.get("turn") and loaded.seats.high != 2 and is_limited,
        bout=path[0] in ("bout", "procedures"),
        afterwards=path[0] == "afterwards",
        ceremony=path[0] == "ceremony",
        outermost=len(path) == 1,
        together=together,
    )


def _of_the_loops(rules: Whole, loaded: Ruleset, path: Path, is_done: bool) -> Facts:
    """`is_done` if everyone has taken all the other steps of the holder by then."""
    found: Facts = {"loop": [], "endable": [], "skippable": []}
    for loop in (path[:n] for n in range(len(path) - 1, 1, -2)):
        settings, name = value_in(rules, loop) or {}, loop[-1]
        is_closed = not _is_read_outside(rules, loaded, loop)
        if "repeat" in settings:
            found["loop"].append(name)
            found["endable"] += [name] if is_closed or (is_done and loop == path[:-1]) else []
        if "turns" in settings and is_closed:
            found["skippable"].append(name)
    return found


def _is_read_outside(rules: Whole, loaded: Ruleset, loop: Path) -> bool:
    """Whether a value that is made in the loop is named by any rule that is not in it."""
    inside = set(_words(value_in(rules, loop)))
    actions = (x for step in loaded.every_step() if step.name in inside for x in step.actions)
    made = {name for action in actions for name in action.gives()} - set(loaded.counters)
    rest = deepcopy({key: rules.get(key) for key in (*SECTIONS, "procedures", "winner")})
    (value_in(rest, loop[:-1]) or {}).pop(loop[-1], None)
    return not (made & inside).isdisjoint(_words(rest))


def _of_the_dice(rules: Whole, rolls: list[str]) -> Facts:
    written = {path[-1]: str(step.get("roll")) for path, step in StepIndex(rules).at.items()}
    plain = {name: dice for name in rolls if (dice := _PLAIN_DICE.match(written.get(name, "")))}
    if not plain:
        return {}
    thrown, sides, kept = next(iter(plain.values())).groups()
    worst = int(kept or thrown or 1)
    best = worst * int(sides)
    figures = {"worst": worst, "middle": (worst + best + 1) // 2, "best": best}
    found = {"roll": list(plain), "any_roll": list(dict.fromkeys([*plain, *rolls]))}
    return found | {name: [str(figure)] for name, figure in figures.items()}


def _in_common(uses: list[Facts]) -> Facts:
    """A procedure's step has a scope for each use. It is in a turn if any of them is."""
    if not uses:
        return {}
    found = {k: [x for x in v if all(x in use[k] for use in uses)] for k, v in uses[0].items()}
    return found | {name: max(use[name] for use in uses) for name in ("gm", "turn")}


def _surely_taken(rules: Whole, path: Path, before: str | None) -> list[str]:
    """The steps that whoever comes to this place has taken for themselves, in order."""
    found: list[str] = []
    for n in range(1, len(path) + 1, 2):
        holder, inner = value_in(rules, path[:n]) or {}, path[n] if path[n:] else before
        for name, step in holder.items():
            if name == inner:
                found = [] if {"who", "everyone"} & set(step) else found
                found += [name] if path[n:] and "shared" not in step else []
                break
            is_for_all = set(step).isdisjoint((*_NOT_FOR_ALL, "shared"))
            if is_for_all and path[n - 1] not in ("first", "procedures"):
                found.append(name)
    return found


def _decisions(loaded: Ruleset) -> dict[str, Decision]:
    found = ((step.name, step.decision) for step in loaded.every_step())
    return {name: x for name, x in found if x and not (x.by_gm or x.by_lot)}


def _of_a_decision(name: str, decision: Decision) -> Facts:
    offer, gives = decision.offer, decision.gives()
    options: Iterable[str] = ()
    measures = [each for each, type in gives.items() if type == NUMBER]
    if list(gives) == [name] and decision.type == YES_NO:
        options = ("yes", "no")
    elif list(gives) == [name] and decision.type.kind is Kind.LABEL:
        options = (pick.text for pick in labels_of(decision.type))
    if isinstance(offer, Menu):
        measures += (f"{name}.{key}" for key, data in offer.data.items() if data.type == NUMBER)
    return _so(restricted=decision.allow or isinstance(offer, Entries)) | {
        "decision": [name],
        "option": list(options),
        "measure": measures if isinstance(offer, Menu | Numbers | Placing | Entries) else [],
    }
