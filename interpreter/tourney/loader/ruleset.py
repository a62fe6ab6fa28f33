"""A rule file's sections, read in the order in which they can refer to each other.

The order is options, tables, formulas, tactics, roster columns, counters, requirements, and then
the steps. So a counter's `start` can read an option or a roster column, but not a step's roll.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tourney.loader.blocks import Block
from tourney.loader.expressions import scope as scopes
from tourney.loader.expressions.binder import bind, bind_as
from tourney.loader.expressions.phrases import direction, narration, preference
from tourney.loader.expressions.scope import Opposition, Role, Scope, Symbol
from tourney.loader.sections.counters import fit, read_counters
from tourney.loader.sections.fields import headed, read_columns, read_options, type_of
from tourney.loader.sections.formulas import declare_formulas, read_formulas, read_once
from tourney.loader.sections.list_types import declare_shipped_menus
from tourney.loader.sections.measures import solo_ranking
from tourney.loader.sections.own_words import read_explanation
from tourney.loader.sections.ranked_stages import rankings_in_tables
from tourney.loader.sections.seats import (
    declare_seats,
    read_challenge,
    read_seats,
    read_survivor,
    read_teams,
    seat_names,
)
from tourney.loader.sections.stages import read_stages
from tourney.loader.sections.tables import read_tables
from tourney.loader.sections.tactics import Tactics
from tourney.loader.steps.offers import listed_labels
from tourney.loader.steps.procedures import Procedures
from tourney.loader.steps.secrets import hide_packs
from tourney.loader.steps.steps import StepReader
from tourney.loader.steps.verbs import changed_names, every_block, given_names
from tourney.model.actions import Decision, Roll
from tourney.model.entrants import Columns
from tourney.model.expressions import TACTIC, Across, Expr, Party, Preference, Read
from tourney.model.fields import Field
from tourney.model.ruleset import POINTS, Requirement, Ruleset, Tactic, Teams
from tourney.model.ruleset import Counter as CounterRule
from tourney.model.steps import Rule, Step, walk
from tourney.model.tables import DICE, RANKING, YES_NO
from tourney.model.values import Range
from tourney.problems import Place, TourneyError, error, warning
from tourney.spelling import fold, series
from tourney.syntax.yaml.tree import Scalar

SECTIONS = ("bout", "afterwards", "ceremony")
_OTHER_WINNERS = {
    r"(none|no_?one|draw)$": "if only a 'win' wins, write  winner: nobody",
    r"(the_)?(last_|survivor$)": "the last one left wins as it is: delete this line",
    r"(the_)?first_": "add a step with the goal as its 'when', and  win: yes",
}


def read_ruleset(top: Block, overrides: Mapping[str, str], scope: Scope) -> Ruleset:
    """Reads as much as it can. The result can be run only if `scope.findings` holds no error."""
    findings = scope.findings
    steps = written_steps(top)
    _look_ahead(top, steps, scope)
    options, settings = read_options(top, overrides, scope)
    read_tables(top, scope)
    declare_shipped_menus(_lists_named(top, steps), scope)
    formulas = declare_formulas(top, scope)
    tactics = Tactics.read(top, steps, scope)
    tactic = Symbol(TACTIC, Role.BUILT_IN, type_of(tactics.column))
    scope.built_in |= scopes.OF_ENTRANT | {"tactic": tactic}
    attributes = read_columns(top, scope)
    scope.challenge = challenge = bool(findings.attempt(read_challenge, top, scope))
    teams = findings.attempt(read_teams, top, scope)
    scope.teams = challenge or bool(teams.together if teams else "teams" in top)
    npc_rolls = tuple(_npc_rolls(top, attributes, scope))
    counters = read_counters(top, scope)
    hide_packs(steps, scope)
    carried = {name: counter.field for name, counter in counters.items() if counter.carry}
    requirements = tuple(_requirements(top, counters, scope))
    seats = findings.attempt(read_seats, top, teams, challenge) or Range(2, 2)

    named: dict[str, Place] = {}
    changes = Counter(name for step in steps for name in changed_names(step))
    closing = scopes.CHALLENGE_CEREMONY if challenge else scopes.CEREMONY
    outside = replace(scope, symbols=dict(scope.symbols), built_in=scope.built_in | closing)
    company = _company(seats, teams, scope)
    inside = replace(scope, company=company, built_in=scope.built_in | scopes.IN_BOUT)
    inside.two_teams = bool(teams and teams.together and seats == Range(2, 2))
    findings.attempt(declare_seats, top, inside)
    procedures = Procedures.read(top, scope)
    bout = StepReader(inside, tactics, "bout", named, changes, top, procedures).read()
    must_win = fold(top.text("winner")) == "nobody" and not inside.find(top.text("winner"))
    must_win |= challenge
    winner = [findings.attempt(_test, item, inside) for item in _winner(top, bout) if not must_win]
    decided = scopes.AFTER_CHALLENGE if challenge else scopes.AFTERWARDS
    after = replace(inside, built_in=inside.built_in | decided)
    afterwards = StepReader(after, tactics, "afterwards", named, changes, top, procedures).read()
    ceremony = StepReader(outside, tactics, "ceremony", named, changes, top, procedures).read()
    for name in formulas:
        findings.attempt(read_once, name, after)
    findings.problems += [] if findings.failed or "extends" in top else procedures.unused()
    findings.problems += tactics.unknown_decisions(scope)
    findings.attempt(_check_has_bout, top, scope)

    own_choices = tuple(_contestants_decisions(bout + afterwards))
    stages = read_stages(top, scope, seats, solo_ranking(bout, winner, counters))
    findings.problems.extend(rankings_in_tables(stages, winner, counters))
    return Ruleset(
        name=top.text("name") or top.name,
        place=top.place,
        about=top.text("about"),
        credit=top.text("credit"),
        options=options,
        settings=settings,
        columns=Columns(headed(attributes, carried, top), tactics.column, carried, own_choices),
        npc_name=_npc_name(top),
        npc_rolls=npc_rolls,
        requirements=requirements,
        tables=scope.tables,
        menus=scope.menus,
        labels=(*scope.labels.values(), *tactics.column.labels),
        counters=counters,
        seats=seats,
        teams=teams,
        bout=bout,
        winner=tuple(filter(None, winner)),
        afterwards=afterwards,
        ceremony=ceremony,
        tactics={name: _tactic(block) for name, block in tactics.blocks.items()},
        stages=stages,
        formulas=read_formulas(formulas, after, top.place),
        plays_on=bool(findings.attempt(read_survivor, top)),
        must_win=must_win,
        challenge=challenge,
        seat_names=tuple(name.text for name in seat_names(top)),
    )


def written_steps(top: Block) -> list[Block]:
    """Every step, case and group in the file, with those of a procedure listed once."""
    outermost = [block for section in SECTIONS for block in top.blocks(section)]
    outermost += [block for each in top.blocks("procedures") for block in each.blocks("steps")]
    return list(every_block(outermost))


def _lists_named(top: Block, steps: list[Block]) -> Iterator[Scalar]:
    """The settings that could name a shipped menu."""
    for block in (*top.blocks("counters", "start"), *steps):
        yield from filter(None, map(block.scalar, ("holds", "one_of", "draw", "choose", "repeat")))


def _requirements(
    top: Block, counters: Mapping[str, CounterRule], scope: Scope
) -> Iterator[Requirement]:
    """They can read only the counters that carry. A name that is also a label means the label."""
    unseen = {n for n, counter in counters.items() if not counter.carry or fold(n) in scope.labels}
    entering = replace(scope, symbols={n: s for n, s in scope.symbols.items() if n not in unseen})
    for block in top.blocks("requirements"):
        if requirement := scope.findings.attempt(_requirement, block, entering, top):
            yield requirement


def _company(seats: Range, teams: Teams | None, scope: Scope) -> Opposition:
    if seats.high == 1 and not scope.teams:
        return Opposition.SOLO
    if seats == Range(2, 2) and not (teams and teams.together):
        return Opposition.DUEL
    return Opposition.CROWD


def _check_has_bout(top: Block, scope: Scope) -> None:
    if not top.lines("bout") and "bout" not in scope.findings.doubtful:
        hint = "list its steps under 'bout:', or name the rules that it changes with 'extends:'"
        raise error("missing", "this file does not say what happens in a bout", top.place, hint)


def _contestants_decisions(rules: tuple[Rule, ...]) -> Iterator[Decision]:
    for rule in walk(rules):
        if isinstance(rule, Step) and rule.decision and not rule.decision.by_gm:
            yield rule.decision


def _npc_name(top: Block) -> str:
    """The pattern for the names of generated entrants."""
    columns = top.blocks("contestant", "default")
    return next((block.text("npc") for block in columns if block.name == "name"), "")


def _tactic(block: Block) -> Tactic:
    return Tactic(block.text("about"), tuple(key for key in block.entries if key != "about"))


def _test(item: Scalar, scope: Scope) -> Preference:
    """One test of `winner`."""
    try:
        wish = preference(item, scope)
    except TourneyError as refusal:
        hint = next(
            (h for words, h in _OTHER_WINNERS.items() if re.match(words, fold(item.text))), ""
        )
        raise TourneyError(*(replace(p, hint=hint or p.hint) for p in refusal.problems)) from None
    if wish.of.type == RANKING and (scope.teams or scope.company is Opposition.SOLO):
        message = "a ranking cannot be added up, as a team's or a lone contestant's score is"
        raise error("wrong-type", message, item.place, "list its figures one by one, in [ ]")
    if wish.of.type == YES_NO and direction(item.text)[1]:
        text = wish.of.span.text
        message = f"'{text}' is yes or no, so this ranks nothing but a yes against a no"
        condition = f"not ({text})" if wish.lowest else text
        hint = f"if a number is meant, look at where it comes from\nif not, write {condition}"
        scope.findings.problems.append(warning("ranks-yes-or-no", message, item.place, hint))
    return replace(wish, once=scope.teams and _of_team(wish.of, scope) is True)


def _of_team(expr: Expr, scope: Scope) -> bool | None:
    """Whether it is one value for a whole team. None if it reads nobody's values."""
    if isinstance(expr, Across):
        return expr.crowd is Party.TEAM
    if isinstance(expr, Read):
        symbol = scope.symbols.get(expr.name)
        return bool(symbol and symbol.shared == "team")
    found = {_of_team(part, scope) for part in expr.parts()} - {None}
    return all(found) if found else None


def _winner(top: Block, bout: tuple[Rule, ...]) -> list[Scalar]:
    """Where a bout scores points and the file says nothing else, they decide it."""
    scored = any(POINTS in rule.changes() for rule in walk(bout) if isinstance(rule, Step))
    counted = any(block.name == POINTS for block in top.blocks("counters", "start"))
    if "winner" not in top and counted and scored:
        return [Scalar(f"highest {POINTS}", top.place)]
    return top.items("winner")


def _look_ahead(top: Block, steps: list[Block], scope: Scope) -> None:
    """Records the labels and names declared later, to tell a name used too early from a typo."""
    for section in ("options", "tables", "menus", "contestant", "counters", "formulas"):
        scope.declared |= {key.text.partition("(")[0]: key.place for key, _ in top.lines(section)}
    for step in steps:
        scope.step_names.add(step.name)
        scope.add_labels(listed_labels(step))
        for name in given_names(step):
            scope.declared.setdefault(name.text, name.place)
        if not any(key in step for key in ("repeat", "turns", "reroll", "draw")):
            scope.valueless[step.name] = _in_place_of(step)
        if "assign" in step or step.lines("choose") or step.lines("take"):
            scope.in_parts.add(step.name)


def _in_place_of(step: Block) -> str:
    """The hint for an expression that names a step which has no value."""
    if "assign" in step:
        return f"read what it assigns: {series([name.text for name in step.words('assign')], 'or')}"
    if parts := step.lines("choose") or step.lines("take"):
        return f"read its parts: {series([part.key.text for part in parts], 'or')}"
    return f"after it has ended, {step.name} or took({step.name}) says whether it was taken"


def _npc_rolls(top: Block, attributes: Mapping[str, Field], scope: Scope) -> Iterator[Step]:
    """One step for each column that generated entrants roll for. It can read those above it."""
    for block in top.blocks("contestant", "default"):
        if block.name in attributes and (dice := block.scalar("npc")):
            type, total = type_of(attributes[block.name]), None
            with scope.findings.collecting():
                total = fit(bind(dice, scope, type, rolling=type != DICE), type)
            if total:
                yield Step(block.name, block.place, actions=(Roll(total, block.name),))


def _requirement(block: Block, scope: Scope, top: Block) -> Requirement:
    need = bind_as(block.need("need", "strength >= 10"), scope, YES_NO)
    otherwise = narration(block.need("otherwise", "is too weak"), scope)
    return Requirement(block.name, need, otherwise, read_explanation(block, scope, top.place))
