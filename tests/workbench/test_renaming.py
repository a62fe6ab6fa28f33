"""A rename follows every use of a thing, and changes nothing else."""

import dataclasses
import re
from collections.abc import Mapping

import pytest

from support.commands import ROOT
from support.whole_rules import CONTESTS, EXAMPLES, as_block, as_draft, at, loaded, shipped, typed
from tourney.analysis.check.examples.read_examples import read_examples
from tourney.loader.findings import Findings
from tourney.loader.survey.mentions import Mentions
from tourney.loader.survey.senses import Sort
from tourney.problems import Place, TourneyError
from tourney.spelling import fold
from tourney.syntax.expression.ast import Span
from tourney.workbench.builder.editing.renaming import renamed, uses

GAME = """
options: {edge: 1}
contestant:
  might: {default: 2, also: [mgt]}
  wits: 1
menus:
  guards: {high: {bonus: edge}, low swing: {bonus: 2}}
  tides: {high: {bonus: 1}, ebb: {bonus: 0}}
tables:
  cover: {high: 1, low swing: 0}
counters:
  points: 0
  pack: {holds: standard pack, start: all}
  wounds: 0
formulas:
  hurt(wounds): wounds + foe.wounds
procedures:
  rest(edge):
    steps:
      mend: {add: {wounds: -edge}, leave: rest}
bout:
  order:
    turns: seat order
    steps:
      guard: {choose: guards, secret: until order}
  back:
    turns: reverse of order
    steps:
      card: {draw: standard pack}
      quit: {when: card.value == 1, leave: back}
  tide: {choose: tides}
  skill: {choose: [might, wits]}
  wounds: {when: tide == high, add: {foe.wounds: 1}}
  swing:
    roll: d20 + skill + guard.bonus + tide.bonus + cover(guard) + hurt(edge)
    say: $name has wounds, $wounds and ${wounds + 1} of them, and $$wounds
  score: {when: took(wounds) and guard == low_swing, add: {points: swing + count(pack)}}
  pause: {do: rest(edge)}
tactics:
  wary: {guard: high, tide: high}
tournament:
  final: {format: round robin, tie_breaks: [fewest wounds], options: {edge: edge + 1}}
examples:
  one:
    given:
      Ann: {might: 3, guard: low swing, tactic: wary}
      Bob: {tide: high}
    expect: {Ann: {wounds: 1}}
"""


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)


def texts(data):
    if isinstance(data, dict):
        return [text for key, value in data.items() for text in (key, *texts(value))]
    return [t for item in data for t in texts(item)] if isinstance(data, list) else [data]


def changes(path, name="x", text=GAME):
    draft, rules = typed(text)
    pairs = zip(texts(rules), texts(renamed(draft, rules, path, name)), strict=True)
    return [new for old, new in pairs if old != new]


def test_a_counter_is_told_from_a_step_a_parameter_and_prose():
    assert changes(["counters", "wounds"]) == [
        *("x", "wounds + foe.x", "x", "foe.x"),
        "$name has wounds, $x and ${x + 1} of them, and $$wounds",
        *("fewest x", "x"),
    ]
    assert changes(["bout", "wounds"]) == ["x", "took(x) and guard == low_swing"]


@pytest.mark.parametrize(
    ("path", "changed"),
    [
        (["bout", "order"], ["x", "until x", "reverse of x"]),
        (["bout", "back"], ["x", "x"]),
        (["counters", "pack"], ["x", "swing + count(x)"]),
        (["procedures", "rest(edge)"], ["x(edge)", "x", "x(edge)"]),
        (["tactics", "wary"], ["x", "x"]),
        (["tournament", "final"], ["x"]),
        (["menus", "tides", "high"], ["x", "tide == x", "x", "x"]),
        (["menus", "guards", "high"], ["x", "x", "x"]),
        (["tables", "cover", "low swing"], ["x", "x", "took(wounds) and guard == x", "x"]),
    ],
)
def test_only_its_uses_follow(path, changed):
    assert changes(path) == changed


def test_an_option_is_hidden_by_a_parameter():
    changed = changes(["options", "edge"])
    assert changed[-3:] == ["rest(x)", "x", "x + 1"]
    assert "-x" not in changed


def test_a_menus_figure_is_its_own():
    *keys, roll = changes(["menus", "guards", "high", "bonus"])
    assert keys == ["x", "x"]
    assert "guard.x + tide.bonus" in roll


def test_parameters_can_be_renamed():
    assert changes(["formulas", "hurt(wounds)"], "hurt(n)") == ["hurt(n)", "n + foe.wounds"]


def test_a_label_keeps_its_spaces_only_where_it_is_listed():
    changed = changes(["menus", "guards", "low swing"], "Low blow")
    assert changed == ["Low blow", "Low blow", "took(wounds) and guard == low_blow", "low_blow"]


@pytest.mark.parametrize("path", [["contestant", "might"], ["bout", "skill", "choose", "might"]])
def test_a_column_keeps_its_heading_and_takes_its_label_along(path):
    rules = renamed(*typed(GAME), path, "Brute force")
    assert rules["contestant"]["brute_force"]["also"] == ["mgt", "might"]
    assert rules["bout"]["skill"]["choose"] == ["brute_force", "wits"]


def test_a_faulty_line_follows_too():
    text = "counters: {luck: 0}\nbout: {a: {when: luck + > foe.luck, say: $luck}}"
    assert changes(["counters", "luck"], text=text) == ["x", "x + > foe.x", "$x"]


def test_a_name_that_a_faulty_line_waits_for_is_free():
    text = "counters: {new: 0}\nbout: {a: {when: luck > 1}}"
    assert changes(["counters", "new"], "luck", text) == ["luck"]


def test_a_contest_that_went_by_its_name_keeps_its_rules():
    rules = renamed(*typed("contests: {joust: , foot: }"), ["contests", "joust"], "opening")
    assert rules["contests"]["opening"] == {"rules": "joust"}
    assert list(rules["contests"]) == ["opening", "foot"]


@pytest.mark.parametrize(
    ("path", "name", "reason"),
    [
        (["counters", "wounds"], "might", "'might' is already a roster column"),
        (["counters", "wounds"], "ebb", "'ebb' is already a label"),
        (["counters", "wounds"], "d6", "means something else in an expression"),
        (["counters", "wounds"], "foe", "has a meaning of its own"),
        (["counters", "wounds"], "2nd", "cannot be a name"),
        (["counters", "wounds"], " ", "it needs a name"),
        (["counters", "points"], "tally", "know the score by that name"),
        (["tables", "cover"], "floor", "has a meaning of its own"),
        (["bout", "swing"], "score", "'score' is already a step"),
        (["menus", "tides", "ebb"], "High", "'High' is already a label"),
        (["bout", "nothing"], "x", "there is nothing called 'nothing'"),
    ],
)
def test_a_name_is_refused_with_the_reason(path, name, reason):
    with pytest.raises(TourneyError) as refusal:
        renamed(*typed(GAME), path, name)
    assert reason in refusal.value.problems[0].message


def test_uses_are_listed_by_setting():
    assert uses(*typed(GAME), ["bout", "tide"]) == [
        ["bout", "wounds", "when"],
        ["bout", "swing", "roll"],
        ["tactics", "wary", "tide"],
        ["examples", "one", "given", "Bob", "tide"],
    ]


NEW = "quuxed"
_UNCOMPARED = ("place", "span", "warnings", "origin", "outline", "also", "explain", "site")
_UNCOMPARED += ("if_lower", "if_higher")


def shape(thing, old):
    """All that a ruleset says, with the old name back in place of the new."""
    if isinstance(thing, str):
        return fold(re.sub(NEW, old, thing))
    if dataclasses.is_dataclass(thing) and not isinstance(thing, Place | Span):
        names = (each.name for each in dataclasses.fields(thing) if each.name not in _UNCOMPARED)
        return type(thing), [shape(getattr(thing, name), old) for name in names]
    if isinstance(thing, Mapping):
        return [(shape(key, old), shape(value, old)) for key, value in thing.items()]
    return [shape(each, old) for each in thing] if isinstance(thing, tuple | list) else thing


def things_in(rules):
    """The path and the name of each thing that can be renamed."""
    declared = (x for x in Mentions(rules).all if x.declares and x.sense.sort is not Sort.PARAMETER)
    for each in declared:
        is_fixed = each.word in ("points", "name", "tactic", "copies")
        if not is_fixed and (each.in_key or each.path[-2] in ("assign", "seats", "choose")):
            yield each.path, each.word


@pytest.mark.slow
@pytest.mark.parametrize("file", CONTESTS + EXAMPLES)
def test_any_shipped_name_can_be_changed_and_nothing_else_does(file):
    draft, rules = shipped(file)
    before, seen = loaded(rules), set()
    beneath = draft.source.parent
    for path, old in things_in(rules):
        is_inherited = beneath and path[0] != "bout" and not draft.source.own.top.lines(path[0])
        if (path[:2], old) in seen or is_inherited:
            continue
        seen.add((path[:2], old))
        changed = renamed(draft, rules, path, NEW)
        after, findings = loaded(changed), Findings()
        assert changed != rules
        assert [w.code for w in after.warnings] == [w.code for w in before.warnings], path
        assert shape(after, old) == shape(before, old), path
        read_examples(as_block(changed), after, findings)
        assert findings.problems == [], path


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        ("contestant", "strength"),
        ("tables", "location"),
        ("tables", "strike_points", "columns", "shield"),
        ("bout", "tilt", "steps", "charge"),
        ("bout", "tilt", "steps", "charge", "assign", "force"),
    ],
)
def test_the_odds_and_the_worked_examples_stay_as_they_were(path):
    draft, rules = shipped("rules/joust.yaml")
    changed = as_draft(renamed(draft, rules, path, NEW))
    assert NEW in at(renamed(draft, rules, path, NEW), path[:-1])
    assert changed.warnings() == []
    odds = [each.rules.odds("A:strength=16", "B", exact=True) for each in (draft, changed)]
    assert odds[0].win == odds[1].win


def test_an_expression_at_the_limit_of_nesting_follows_too():
    deep = "abs(1 + 2 * " * 39 + "luck" + ")" * 39
    text = f'counters: {{luck: 0}}\nbout: {{a: {{set: {{b: "{deep}"}}}}}}'
    assert changes(["counters", "luck"], text=text) == ["x", deep.replace("luck", "x")]
