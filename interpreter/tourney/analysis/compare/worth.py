"""What each option of a decision is worth to a side that takes it whenever it may.

Each is measured by a tactic, written as it would be in the file, so the one that a GM goes on to
add is the very one that was measured. For the option `feint` of the step `move`, that is

    always_feint: {move: {when: yes, pick: feint}}

The `when` lets it fall back on the default tactic where a feint is not allowed.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from re import findall
from typing import Any, NamedTuple

from tourney import limits
from tourney.analysis.bout_odds import Chances, Lineup, Matchup
from tourney.analysis.compare.figures import Playtest
from tourney.analysis.compare.unpicked import decisions_in, options_of
from tourney.analysis.compare.usage import (
    BoutUsage,
    DecisionOption,
    is_for_points,
    is_script,
    listed_in,
    slots_of,
)
from tourney.analysis.odds import chances_of, odds_of
from tourney.loader.blocks import Block
from tourney.loader.reading import read
from tourney.loader.source.files import Source
from tourney.loader.survey.reading import node_of
from tourney.model.actions import RANDOM
from tourney.model.expressions import Const
from tourney.model.offers import Entries, Parts
from tourney.model.ruleset import POINTS
from tourney.model.steps import Step
from tourney.model.values import Kind
from tourney.problems import Place, TourneyError, error
from tourney.spelling import fold
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.schema import as_plain

MOST_OPTIONS = 12
Data = dict[str, Any]


class OptionScore(NamedTuple):
    chances: Chances
    points: float | None = None
    """The average, for one who plays alone and only for points."""

    @property
    def merit(self) -> float:
        return self.chances.score if self.points is None else self.points


@dataclass(frozen=True)
class Worth:
    as_now: OptionScore
    options: dict[DecisionOption, OptionScore | None]
    """None if a bout cannot be finished with that option always taken."""
    left_out: int
    """How many more options there are."""


def worth_of(source: Source, playtest: Playtest, wanted: Sequence[DecisionOption]) -> Worth:
    """The `wanted` options, which are all of one part, and the others of that part."""
    step, like = step_of(playtest, wanted[0]), Matchup(playtest.rules, playtest.contestants)
    usage = BoutUsage(like)
    every = [o for o in options_of(step, usage) if o.part == wanted[0].part and o in usage.offered]
    measured = sorted(every, key=lambda option: option not in wanted)[:MOST_OPTIONS]
    tactics, names = first_tactics(playtest), {}
    for option in measured:
        names[option], tactic = tactic_for(source, playtest, option, tactics)
        tactics[names[option]] = tactic
    rules = read(_with_tactics(source, tactics))
    usual = str(rules.columns.tactic.default)
    seated = [
        e if e.tactic in rules.columns.tactic.labels else replace(e, tactic=usual)
        for e in playtest.contestants
    ]
    first, rest = seated[: playtest.first_side], seated[playtest.first_side :]
    lineups = [[*(replace(e, tactic=name) for e in first), *rest] for name in names.values()]
    as_now, found = _measures(Matchup(rules, seated), lineups)
    return Worth(as_now, dict(zip(measured, found, strict=True)), len(every) - len(measured))


def step_of(playtest: Playtest, option: DecisionOption) -> Step:
    step = decisions_in(playtest).get(option.step)
    if step is None or option.part not in (slot.part for slot in slots_of(step)):
        raise error("unknown-decision", f"there is no decision '{option.part}' now", Place(""))
    return step


def _measures(
    like: Matchup, lineups: Sequence[Lineup]
) -> tuple[OptionScore, list[OptionScore | None]]:
    def measured(some: Sequence[Lineup]) -> list[OptionScore]:
        if is_for_points(like.rules, len(like.side_names)):
            return [_points(Matchup(like.rules, lineup)) for lineup in some]
        return list(
            map(OptionScore, chances_of(like, some, most=limits.COMPARED_BOUTS, briefly=True))
        )

    with suppress(TourneyError):
        as_now, *rest = measured([like.contestants, *lineups])
        return as_now, list(rest)
    found: list[OptionScore | None] = [None] * len(lineups)
    for at, lineup in enumerate(lineups):
        with suppress(TourneyError):
            (found[at],) = measured([lineup])
    return measured([like.contestants])[0], found


def _points(matchup: Matchup) -> OptionScore:
    odds = odds_of(matchup, most=limits.COMPARED_BOUTS)
    chances = Chances(tuple(odds.win.values()), odds.draw, odds.runs)
    return OptionScore(chances, odds.mean[matchup.names[0]].get(POINTS))


def first_tactics(playtest: Playtest) -> Data:
    """The first tactic in a file is the default. So one with none needs one to play as before."""
    has_some = any(kind == "tactic" for kind, _ in playtest.rules.outline)
    about = "Takes a step's default if it has one, and otherwise picks at random"
    return {} if has_some else {"default": {"about": about}}


def tactic_for(
    source: Source, playtest: Playtest, option: DecisionOption, taken: Collection[str] = ()
) -> tuple[str, Data]:
    """A free name, and a tactic that takes the option if it may, and is else the first seat's."""
    step, tactic = step_of(playtest, option), _as_now(source, playtest)
    plan, otherwise = _plan(step, option), tactic.get(step.name)
    if "when" in plan and otherwise:
        otherwise = otherwise if isinstance(otherwise, dict) else {"pick": otherwise}
        cases = otherwise.get("first") or {"as_before": otherwise}
        plan = {"first": {_free("if_allowed", cases): plan, **cases}}
    words = findall(r"[^\W_]+", option.value.lower().replace("-", "minus "))
    is_plain = option.value[:1].isalpha() and option.value not in ("yes", "no")
    name = "_".join(["always", *(() if is_plain else findall(r"\w+", option.part)), *words])
    what = option.value if is_plain else f"{option.part} {option.value}"
    about = f"Takes {what.replace('_', ' ')} whenever it may"
    used = [*taken, *playtest.rules.columns.tactic.labels]
    return _free(name, used), {**tactic, "about": about, step.name: plan}


def _free(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{n}" if n > 1 else name for n in count(1))
    return next(each for each in numbered if fold(each) not in map(fold, taken))


def _as_now(source: Source, playtest: Playtest) -> Data:
    """What a new tactic must say to play as the first seat does."""
    rules, own = playtest.rules, playtest.contestants[0].tactic
    if own == rules.columns.tactic.default:
        return {}
    if own == RANDOM:
        steps = (
            s for s in rules.every_step() if s.decision and s.decision in rules.columns.decisions
        )
        return {step.name: {"pick": RANDOM} for step in steps}
    written = {block.name: block.entries for block in source.top.blocks("tactics")}
    return {key: as_plain(line.value) for key, line in written.get(own, {}).items()}


def _plan(step: Step, option: DecisionOption) -> Data:
    decision, value = step.decision, option.value
    assert decision
    slot = next(slot for slot in slots_of(step) if slot.part == option.part)
    if is_script(decision):
        return {"prefer": f"highest count({step.name} where {step.name} == {value})"}
    if slot.type.kind is Kind.MULTISET and isinstance(slot.offer, Entries):
        held, plan = slot.offer.source, {"prefer": f"{value} in {slot.name}"}
        return plan if isinstance(held, Const) else {"when": f"{value} in {held.span.text}"} | plan
    if isinstance(decision.offer, Parts):
        return {"when": "yes", "pick": {slot.name: value}}
    is_always_allowed = listed_in(slot.offer) and not decision.allow
    return {"pick": value} if is_always_allowed else {"when": "yes", "pick": value}


def _with_tactics(source: Source, tactics: Data) -> Source:
    top = source.top
    added = node_of({"tactics": tactics}, top.place)
    assert isinstance(added, tree.Mapping)
    key, new = added.entries["tactics"]
    lines = {line.key.text: line for line in top.lines("tactics")} | Block.of(
        tree.KeyValue(key, new)
    ).entries
    section = tree.KeyValue(key, tree.Mapping(lines, top.place))
    return replace(source, top=Block(top.key, top.entries | {"tactics": section}))
