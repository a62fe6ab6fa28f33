"""What the builder offers for a field is just what the loader takes there."""

import re

import pytest

from support.commands import ROOT
from support.whole_rules import CONTESTS, at, errors_in, paths, shipped, typed, with_value
from tourney.loader.expressions.calls import EXAMPLES
from tourney.loader.survey.mentions import Mentions
from tourney.loader.survey.senses import Sort
from tourney.loader.survey.settings import setting_at
from tourney.workbench.builder.picking.names import in_scope
from tourney.workbench.builder.picking.picks import FUNCTIONS
from tourney.workbench.drafts import Draft
from tourney.workbench.editor.completion import offers

GAME = """
options: {mark: 10}
contestant: {might: 2}
menus:
  guards: {open: {attack: 2}, closed: {attack: 0}}
counters:
  points: 0
  prone: no
  hand: {holds: guards, start: all}
formulas:
  heavy: swing > mark
  twice(n): 2 * n
procedures:
  rest(time):
    steps:
      mend: {add: {points: time}}
bout:
  round:
    repeat: 3
    steps:
      guard: {choose: guards, secret: until swing}
      feint: {choose: [yes, no]}
      swing: {roll: d20 + might}
      hit: {when: heavy, add: {points: twice(1)}}
tactics:
  bold: {guard: open}
tournament:
  all_play_all: {format: round robin}
"""
STEPS = ["bout", "round", "steps"]


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)


def offered(draft, path):
    return [pick.text for group in in_scope(draft, path) for pick in group.picks]


@pytest.mark.parametrize(
    ("path", "some", "none"),
    [
        ([*STEPS, "hit", "when"], "swing foe.swing heavy guard.attack twice() > open", "hit d6"),
        ([*STEPS, "swing", "when"], "guard might mark round count(hand)", "swing heavy"),
        ([*STEPS, "swing", "roll"], "d20 might", "swing"),
        ([*STEPS, "swing", "set", "new"], "swing heavy", "foe.swing"),
        ([*STEPS, "feint", "allow"], "feint guard", "foe.guard foe.feint"),
        ([*STEPS, "swing", "add"], "points foe.points swing hand", "prone might mark"),
        ([*STEPS, "swing", "set"], "points prone foe.prone", "might round"),
        ([*STEPS, "hit", "say"], "$name $foe $swing $foe.points", "swing >"),
        ([*STEPS, "hit", "explain"], "$mark", "$swing $name"),
        ([*STEPS, "hit", "who"], "foe everyone gm", "points actor"),
        ([*STEPS, "hit", "do"], "rest() swing", "hit"),
        (["bout", "round", "until"], "swing hit", ""),
        (["bout", "new", "choose"], "guards hand foes", "points"),
        (["bout", "new", "take"], "hand", "guards foes"),
        (["procedures", "rest(time)", "steps", "mend", "when"], "time points", "mend"),
        (["formulas", "twice(n)", "is"], "n mark swing", "twice()"),
        (["counters", "points", "max"], "mark might", "swing foe.might"),
        (["tournament", "all_play_all", "advance"], "mark", "might points"),
        (["tournament", "all_play_all", "rank_by"], "points wins", "prone might"),
        (["tactics", "bold", "guard", "pick"], "open closed random", "swing"),
        (["afterwards", "new", "when"], "won", "champion"),
        (["ceremony", "new", "when"], "champion points", "foe swing"),
    ],
)
def test_the_picks_fit_the_field(path, some, none):
    texts = set(offered(typed(GAME)[0], path))
    assert set(some.split()) - texts == set()
    assert set(none.split()) & texts == set()


@pytest.mark.parametrize(
    ("path", "texts"),
    [
        ([*STEPS, "hit", "leave"], ["round"]),
        ([*STEPS, "hit", "end"], ["round", "bout"]),
        ([*STEPS, "swing", "secret"], ["no", "yes", "until hit", "until round", "until bout"]),
        (["procedures", "rest(time)", "steps", "mend", "do"], []),
        (["procedures", "rest(time)", "steps", "mend", "leave"], ["rest"]),
        (["tactics", "bold"], ["guard", "feint"]),
        ([*STEPS, "hit", "about"], []),
    ],
)
def test_a_field_that_names_one_thing(path, texts):
    assert offered(typed(GAME)[0], path) == texts


def test_the_winner_and_a_festivals_rules():
    assert "highest points" in offered(typed(GAME)[0], ["winner"])
    files = offered(typed("contests: {one: joust}")[0], ["contests", "one", "rules"])
    assert {"foot", "examples/melee.yaml"} <= set(files)


def test_a_fault_elsewhere_or_in_the_field_is_no_obstacle():
    faulty = GAME.replace("when: heavy", "when: heavy +").replace("[yes, no]", "nothing")
    assert {"swing", "foe.points"} <= set(offered(typed(faulty)[0], [*STEPS, "hit", "when"]))
    assert in_scope(Draft("a.yaml", "bout: [\n"), ["winner"]) == []


def test_a_column_that_is_also_a_label_is_told_apart():
    draft, _ = typed(GAME.replace("[yes, no]", "[might, luck]"))
    assert "me.might" in offered(draft, [*STEPS, "hit", "set", "new"])
    assert "might" in offered(draft, [*STEPS, "hit", "roll"])


def test_every_function_is_described():
    assert FUNCTIONS.keys() == EXAMPLES.keys()


def test_the_text_editor_offers_only_what_is_in_scope():
    before, after = f"tourney: 1\n{GAME}".split("      swing: {roll: d20 + might}")
    early = offers("a.yaml", f"{before}      swing:\n        when: foe.", after)
    assert early[1] == []
    words = offers("a.yaml", f"{before}      swing:\n        when: foe.p", after)[1]
    assert [offer.word for offer in words] == ["points", "prone", "player"]
    assert offers("a.yaml", f"{before}      swing:\n        when: hea", after)[1] == []


def rules_of(file):
    draft, rules = shipped(file)
    rules.pop("examples", None)
    return draft, rules, [p for p in paths(rules) if setting_at(p)[::2] == ("step", "")]


@pytest.mark.slow
@pytest.mark.parametrize("file", CONTESTS)
def test_a_sentence_is_offered_all_that_it_can_read_and_no_more(file):
    draft, rules, steps = rules_of(file)
    mentions = Mentions(rules)
    names = sorted(mentions.values | mentions.steps.keys())
    for step in (step for step in steps if not {"steps", "do"} & set(at(rules, step))):
        path = (*step, "say")
        texts = [text for text in offered(draft, path) if "()" not in text]
        assert errors_in(with_value(rules, path, " ".join(texts))) == [], path
        said = {re.sub(r"^\$(\{took\()?|\)\}$", "", text) for text in texts}
        rest = [
            name
            for name in names
            if name not in said and name not in mentions.senses.survey.scope.labels
        ]
        faults = errors_in(with_value(rules, path, " ".join(f"${name}" for name in rest)))
        blamed = " ".join(f"{fault.message} {fault.hint}" for fault in faults)
        for name in (name for name in rest if f"'{name}'" not in blamed):
            is_a_ranking = "ranking" in str(rules.get("formulas", {}).get(name))
            assert is_a_ranking or errors_in(with_value(rules, path, f"${name}")), (path, name)


@pytest.mark.slow
@pytest.mark.parametrize("file", CONTESTS)
def test_a_condition_takes_all_that_it_is_offered(file):
    draft, rules, _ = rules_of(file)
    columns = rules.get("contestant", ())
    unfit = ("Dice", "Comparisons", "Joining words", "Functions", "Labels", "Yes or no")
    conditions = ("when", "until", "allow", "peek", "need")
    for path in (p for p in paths(rules) if p[-1] in conditions and p[0] != "menus"):
        picks = [x for group in in_scope(draft, path) if group.title not in unfit for x in group[1]]
        # A column may also be a label, so it is compared with what can only be the column.
        pairs = ((x.text, f"me.{x.text}" if x.text in columns else x.text) for x in picks)
        tests = [f"{one} == {other}" for one, other in pairs if not one.endswith("()")]
        assert tests, path
        for start in range(0, len(tests), 30):
            faults = errors_in(with_value(rules, path, " and ".join(tests[start : start + 30])))
            assert [fault.message for fault in faults] == [], path


@pytest.mark.slow
@pytest.mark.parametrize("file", CONTESTS)
def test_whatever_a_shipped_rule_names_is_offered_there(file):
    draft, rules, _ = rules_of(file)
    named = {}
    for each in Mentions(rules).all:
        if not each.declares and each.sense.sort not in (Sort.OTHER, Sort.LABEL, Sort.DATUM):
            path = each.path[:-1] if each.in_key or each.path[-1].isdecimal() else each.path
            named.setdefault(path, set()).add(each.word)
    for path, words in named.items():
        if path[0] not in ("tables", "menus"):
            shown = set(re.findall(r"\w+", " ".join(offered(draft, path))))
            assert words - shown == set(), path


@pytest.mark.slow
@pytest.mark.parametrize("file", CONTESTS)
def test_a_new_step_takes_each_thing_that_it_is_offered(file):
    draft, rules, _ = rules_of(file)
    for key in ("choose", "take", "draw", "reroll", "who", "end", "add"):
        path = ("bout", "brand_new", key)
        for text in offered(draft, path)[::3]:
            amounts = ({text: "1"}, {text: "none"}) if key == "add" else (text,)
            assert not all(errors_in(with_value(rules, path, x)) for x in amounts), (key, text)


def test_a_step_that_the_foe_took_reads_as_a_sentence():
    draft = Draft("game.yaml", f"tourney: 1{GAME}")
    labels = {p.text: p.label for g in in_scope(draft, [*STEPS, "hit", "when"]) for p in g.picks}
    assert labels["took(foe.swing)"] == "The foe took the step Swing"
