"""Which events are moments, and the key that marks one."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import tourney
from support.commands import ROOT
from tourney.analysis.moments.extreme_rolls import extreme
from tourney.analysis.moments.lore import Lore
from tourney.analysis.moments.spotting import moments
from tourney.analysis.moments.tides import Contestant
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.referee.field import generate
from tourney.engine.referee.teams import seat_sides
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import compile_bout
from tourney.engine.trace.recorder import Recorder
from tourney.loader.reading import read
from tourney.loader.source.files import read_source
from tourney.model.events import AmountAdded, DiceRolled, EndingTaken, Said, Working
from tourney.output.bout.account import account_by_line
from tourney.problems import TourneyError

DARTS = """counters: {points: 0}
bout:
  leg:
    repeat: 3
    steps:
      dart: {roll: d30}
      board:
        first:
          bull: {when: dart == 15, say: $name finds the bull}
          fair: {when: dart > 15, add: {points: 1}, say: $name scores}
winner: highest points
"""
HANDS = """counters:
  points: 0
  hand: {holds: [ace, king], secret: yes}
  pack: {holds: [ace, king], start: all, shared: yes}
bout:
  deal: {draw: pack, add: {hand: deal}}
  look: STEP
winner: highest points
"""


@pytest.fixture
def file(tmp_path):
    def written(text):
        (path := tmp_path / "rules.yaml").write_text(f"tourney: 1\n{text}")
        return str(path)

    return written


def rules_of(name, **options):
    return read(read_source(name), options)


def fought(rules, bouts=20, seats=2):
    """Who sat in each bout, and its events."""
    team = "party" if rules.challenge else ""
    entrants = [replace(e, team=team) for e in generate(rules, "ABCD"[:seats], 5)]
    machine = Machine(rules, entrants)
    recorder, dice = Recorder(machine, bouts), keys(np.arange(bouts), "test")
    start = machine.seat(np.arange(seats)[:, None], dice, None, seat_sides(rules, seats))
    machine.run(compile_bout(rules), start, Sampler(), recorder)
    seated = [Contestant(e.name, e.team) for e in entrants]
    return [(seated, recorder.events(bout)) for bout in range(bouts)]


def sentences(rules, step, **how):
    """The moment, or None, of each sentence of that step."""
    return [
        found.get(at)
        for seated, events in fought(rules, **how)
        for found in [moments(rules, seated, events)]
        for at, event in enumerate(events)
        if isinstance(event, Said) and event.rule == step
    ]


@pytest.mark.parametrize(
    ("contest", "step", "words"),
    [
        ("joust", "unhorsed", "Unhorsed!"),
        ("joust", "lance_whole", None),
        pytest.param("twenty-one", "bust", "Bust!", marks=pytest.mark.slow),
        pytest.param("twenty-one", "standing", None, marks=pytest.mark.slow),
        pytest.param("liars-dice", "lie", "Lie!", marks=pytest.mark.slow),
        pytest.param("liars-dice", "bid", None, marks=pytest.mark.slow),
        pytest.param("joust-5e", "critical", "Critical!", marks=pytest.mark.slow),
        pytest.param("joust-5e", "seated", None, marks=pytest.mark.slow),
    ],
)
def test_what_is_a_moment_in_the_shipped_contests(contest, step, words):
    found = sentences(rules_of(contest), step, bouts=40)
    assert {moment and moment.words for moment in found} == {words}


@pytest.mark.slow
def test_what_happens_several_times_in_most_bouts_is_no_moment():
    lore = Lore(rules_of(str(ROOT / "examples/melee.yaml")))
    assert "parried" not in {*lore.turning, *lore.rare}
    assert "clings" in lore.rare


def test_a_disqualification_is_called_by_its_reason():
    found = sentences(rules_of("joust", foul_limit="1", tilts="9"), "marshal", bouts=40)
    assert {moment[:2] for moment in found} == {("decisive", "Disqualified!")}


def test_a_success_is_at_the_last_gasp_only_if_one_more_failure_would_have_lost():
    rules, seen = rules_of("skill-challenge"), set()
    for seated, events in fought(rules, seats=4):
        if isinstance(events[-1], EndingTaken) and events[-1].how == "win":
            failures = sum(isinstance(e, AmountAdded) and e.what == "failures" for e in events)
            found = moments(rules, seated, events)
            seen.add((failures == rules.settings["failure_limit"] - 1, found[max(found)].words))
    assert seen == {(True, "At the last gasp!"), (False, "Success!")}


def test_a_rare_case_says_how_rare(file):
    assert set(sentences(rules_of(file(DARTS)), "bull")) == {("rare", "Bull!", "About 1 in 30")}


@pytest.mark.parametrize(("legs", "most"), [(3, 1), (30, 4)])
def test_only_in_a_brief_bout_does_a_rare_moment_give_way_to_an_earlier_one(file, legs, most):
    rules = rules_of(file(DARTS.replace("repeat: 3", f"repeat: {legs}")))
    seated, events = fought(rules, bouts=1)[0]
    turn = next(event for event in events if event.kind == "turn")
    bulls = [Said(rule="bull", who=who, text=f"{who} finds the bull") for who in "ABAB"]
    assert len(moments(rules, seated, [e for bull in bulls for e in (turn, bull)])) == most


def test_a_late_lead_turns_the_tide_and_an_early_one_does_not(file):
    text = "counters: {points: 0}\nbout:\n  lap:\n    repeat: 4\n    steps:\n"
    rules = rules_of(
        file(text + "      run: {roll: d8, add: {points: run}}\nwinner: highest points")
    )
    seated, events = fought(rules, bouts=1)[0]

    def with_runs(*runs):
        amounts, totals = iter(runs), {"A": 0, "B": 0}
        for event in events:
            if isinstance(event, AmountAdded):
                totals[event.who] += (amount := next(amounts))
                event = replace(event, value=amount, total=totals[event.who])
            yield event

    late = list(with_runs(4, 4, 4, 4, 2, 5, 8, 1))
    ((at, moment),) = moments(rules, seated, late).items()
    assert (late[at].who, late[at].value, moment.words) == ("A", 8, "The tide turns!")
    assert not moments(rules, seated, list(with_runs(8, 1, 4, 4, 4, 4, 4, 4)))


@pytest.mark.parametrize(
    ("working", "low_is_better", "expected"),
    [
        ("d20[20]+3", False, ("Natural 20!", 20)),
        ("d20[20]+3", True, None),
        ("d20[1]", True, ("Natural 1!", 20)),
        ("d20[(4) 20, advantage]", False, ("Natural 20!", None)),
        ("d20[4 (20), disadvantage]", False, None),
        ("d6[6]", False, None),
        ("2d6[6 6]", False, ("What a roll!", 36)),
        ("2d6[6 5]", False, None),
        ("3d6[1 1 1]", False, ("Wretched dice!", 216)),
        ("d6[6 6 6 2, exploding]", False, ("The dice explode!", 216)),
    ],
)
def test_extreme_rolls(working, low_is_better, expected):
    found = extreme(
        DiceRolled(rule="a", what="a", value=0, working=Working(working)), low_is_better
    )
    assert (found and found[:2]) == expected


def test_the_odds_of_a_roll_agree_with_counting():
    ways = sum(sum(faces) >= 28 for faces in product(range(1, 11), repeat=3))
    roll = DiceRolled(rule="a", what="a", value=28, working=Working("3d10[10 9 9]"))
    assert extreme(roll, False).one_in == 1000 / ways


def test_the_trials_learn_that_a_low_roll_is_better(file):
    text = "bout:\n  test: {roll: d20}\nwinner: lowest test"
    assert Lore(rules_of(file(text))).better_low == {"test"}


def test_a_fault_in_the_trials_is_not_raised(file):
    text = "bout:\n  die: {roll: d6}\n  share: {set: {part: 6 / (die - 1)}}\nwinner: highest part"
    assert not Lore(rules_of(file(text))).turning


@pytest.mark.slow
@pytest.mark.parametrize("contest", ["wrestling", "twenty-one", "liars-dice", "archery"])
def test_moments_are_scarce_stand_on_their_own_line_and_never_look_ahead(contest):
    rules, count, told = rules_of(contest), 0, 0
    for seated, events in fought(rules, bouts=8):
        found, (account, spans) = moments(rules, seated, events), account_by_line(events)
        count, told = count + len(found), told + len(spans)
        for at, moment in found.items():
            (line,) = (line for line, span in zip(account.lines, spans, strict=True) if at in span)
            assert "[20]" in repr(line) or moment.words != "Natural 20!"
        for cut in [at for at, event in enumerate(events) if event.kind == "turn"][::3]:
            assert moments(rules, seated, events[:cut]) == {
                at: moment for at, moment in found.items() if at < cut
            }
    assert 0 < count < told / 8


@pytest.mark.parametrize(
    ("mark", "expected"),
    [("yes", {"Fair!"}), ("$name has $points", {"A has 1", "B has 1"})],
)
def test_a_rule_file_marks_a_moment(file, mark, expected):
    text = DARTS.replace("scores}", f"scores, moment: {mark}}}").replace("repeat: 3", "repeat: 1")
    found = sentences(rules_of(file(text)), "fair")
    assert {moment[:2] for moment in found} == {("marked", words) for words in expected}


@pytest.mark.parametrize("step", ["unhorsed", "strike"])
def test_a_house_rule_hushes_a_case_or_its_step(file, step):
    rules = rules_of(file(f"extends: joust\nbout:\n  {step}: {{moment: no}}"))
    assert set(sentences(rules, "unhorsed", bouts=40)) == {None}


def test_a_mark_is_told_and_changes_no_dice_or_odds(file):
    plain = tourney.load(file(DARTS))
    marked = tourney.load(file(DARTS.replace("scores}", "scores, moment: <Go> $name!}")))
    one, other = (rules.bout("A", "B", seed=1) for rules in (plain, marked))
    assert [e for e in other.data()["events"] if e["kind"] != "moment"] == one.data()["events"]
    assert other.text() == one.text()
    assert "<Go> B!\n  B scores." in other.text(aloud=True)
    assert "&lt;Go&gt; B!</span> B scores" in other.render("html")
    assert marked.odds().data() == plain.odds().data()


def test_a_mark_with_no_sentence_is_the_sentence_and_takes_no_name(file):
    text = "counters: {moment: 2}\nbout:\n  moment: {set: {moment: 3}, moment: Now $moment}\n"
    assert "Now 3" in tourney.load(file(text + "winner: highest moment")).bout("A", "B").text()


@pytest.mark.parametrize(
    ("step", "code"),
    [
        ("{say: $name looks, moment: $hand!}", "secret"),
        ("{when: ace in hand, moment: An ace!}", "secret"),
        ("{first: {high: {when: ace in hand, say: Oh}, low: {moment: yes}}}", "secret"),
        ("{say: $name looks, quiet: yes, moment: yes}", "conflict"),
        ("{say: $name looks, moment: $hnad}", "unknown-name"),
    ],
)
def test_a_moment_that_would_tell_a_secret_or_nothing_is_refused(file, step, code):
    with pytest.raises(TourneyError) as refusal:
        tourney.load(file(HANDS.replace("STEP", step)))
    assert [p.code for p in refusal.value.problems if p.severity == "error"] == [code]


def test_a_moment_may_repeat_what_its_sentence_shows(file):
    step = "{when: ace in hand, say: $name shows $hand, moment: The $hand!}"
    assert "The ace!" in tourney.load(file(HANDS.replace("STEP", step))).bout("A", "B").render(
        "html"
    )
