"""The words on the builder's cards."""

import pytest

from support.commands import ROOT
from support.whole_rules import CONTESTS, EXAMPLES, as_draft, at, paths, shipped, typed, with_value
from tourney.loader.reading import read
from tourney.loader.survey.settings import setting_at
from tourney.output.handout.parts import Topic
from tourney.output.handout.sections import handout
from tourney.workbench.builder.showing.wording import Wording
from tourney.workbench.drafts import Draft

DUEL = """
options:
  mercy: no
  mark: {default: 10, range: 1 or more, about: What a swing needs}
  extra: 0
menus:
  guards: {open: {attack: 2, about: Bold}, closed: }
counters: {points: 0}
procedures:
  rally(boost):
    steps:
      cheer: {add: {points: boost}}
bout:
  round:
    repeat: 3
    steps:
      guard: {choose: guards}
      swing: {roll: d20 + guard.attack}
      outcome:
        first:
          hit: {when: swing >= mark, add: {points: 1}, say: $name hits $foe}
          miss: {explain: Nothing comes of it., add: {points: -1}}
          never: {when: swing == 1, lose: yes}
      spared: {when: mercy and swing < 5, lose: yielded}
      bonus: {add: {points: extra}}
      idle: {quiet: yes}
  turn:
    turns: seat order
    steps:
      dodge: {who: foe, when: swing > actor.swing, add: {points: 1}}
tactics:
  bold: {guard: open}
"""
STEPS = ("bout", "round", "steps")
CASES = (*STEPS, "outcome", "first")


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (("bout", "round"), "Take these steps 3 times:"),
        ((*STEPS, "spared"), "If the option “mercy” is on and Swing is less than 5, you lose"),
        ((*STEPS, "bonus"), "Score Extra."),
        ((*STEPS, "idle"), "Does nothing yet."),
        ((*CASES, "never"), "If Swing is 1, you lose the bout."),
        (("procedures", "rally(boost)", "steps", "cheer"), "Score Boost."),
        (("options", "mark"), "What a swing needs. Set to 10. It can be 1 or more."),
        (("menus", "guards"), "A choice of open or closed."),
        (("menus", "guards", "open"), "Bold. Attack 2."),
        (("tactics", "bold", "guard"), "Always choose open as your Guard."),
        (("seats",), "2 to a bout."),
    ],
)
def test_what_a_handout_leaves_out_is_worded_too(path, words):
    assert Wording(typed(DUEL)[0]).sentence(path).startswith(words)


def test_a_setting_has_a_meaning():
    wording = Wording(typed(DUEL)[0])
    assert wording.meaning((*CASES, "hit", "when")) == "Swing is 10 or more"
    assert wording.meaning((*CASES, "hit", "say")) == "“The contestant hits the foe.”"
    assert wording.meaning((*STEPS, "guard", "choose")).startswith("choose")
    dodging = wording.meaning(("bout", "turn", "steps", "dodge", "when"))
    assert dodging == "the foe's Swing is more than your Swing"
    assert wording.meaning(("bout", "round", "repeat")) == ""
    assert wording.meaning(("bout", "nothing", "when")) == ""


def test_the_gms_own_words_come_with_ours():
    wording = Wording(typed(DUEL)[0])
    assert wording.sentence((*CASES, "miss")) == "Nothing comes of it."
    assert wording.plain((*CASES, "miss")) == "Otherwise, take 1 from Points."
    assert wording.plain((*CASES, "hit")) == ""


@pytest.mark.parametrize(
    ("sound", "faulty", "silent"),
    [
        ("swing >= mark", "swing >=", [(*CASES, "hit")]),
        ("add: {points: -1}", "add: {pints: -1}", [(*CASES, "miss")]),
        ("{guard: open}", "{guard: ajar}", [("tactics", "bold", "guard")]),
        ("repeat: 3", "repeat: lots", [("bout", "round")]),
        ("repeat: 3", "repeat: forever", []),
    ],
)
def test_a_fault_silences_only_its_own_card(sound, faulty, silent):
    draft, rules = typed(DUEL)
    before, after = Wording(draft), Wording(typed(DUEL.replace(sound, faulty))[0])
    assert [p for p in paths(rules) if before.sentence(p) and not after.sentence(p)] == silent


def test_a_file_that_cannot_be_read_has_no_words():
    wording = Wording(Draft("a.yaml", "bout: [\n"))
    assert (wording.sentence(["bout", "a"]), wording.meaning(["winner"])) == ("", "")


def test_a_festivals_contest_keeps_its_words_beside_a_faulty_one():
    draft, _ = typed("contests: {joust: {place_points: {1: 5}}, other: nowhere.yaml}")
    wording = Wording(draft)
    assert wording.sentence(["contests", "joust"]) == "The Joust. For everyone. Points: 5 for 1st."
    assert wording.sentence(["contests", "other"]) == ""


@pytest.mark.sweep(every=12)
@pytest.mark.parametrize("file", CONTESTS + EXAMPLES)
def test_every_shipped_thing_has_the_handouts_words(file):
    draft, rules = shipped(file)
    wording = Wording(draft)
    things = [path for path in paths(rules) if path[1:] and not setting_at(path).key]
    assert [path for path in things if not wording.sentence(path)] == []
    chapters = handout(read(draft.source)).chapters
    printed = {x.key: x.text for c in chapters if c.topic is Topic.BOUT for x in c.items}
    steps = [path for path in things if path[0] == "bout" and path[-1] in printed]
    assert steps
    for path in steps:
        sentence, _, _ = wording.sentence(path).partition(" Every contestant who takes this step")
        assert sentence == " ".join(printed[path[-1]].split())


@pytest.mark.slow
@pytest.mark.parametrize("file", CONTESTS)
def test_any_setting_can_be_half_typed(file):
    _, rules = shipped(file)
    rules.pop("examples", None)
    settings = [path for path in paths(rules) if path[1:] and isinstance(at(rules, path), str)]
    for number, path in enumerate([path for path in settings if path[-1] != "about"][::5]):
        wording = Wording(as_draft(with_value(rules, path, ("1 +", "unheard_of", "")[number % 3])))
        said = [wording.sentence(each) + wording.meaning(each) for each in paths(rules)]
        assert sum(map(bool, said)) > 10, path
