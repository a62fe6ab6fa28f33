"""What the figures, the handout and the account say of rules that a newcomer writes."""

import re

import pytest

import tourney
from tourney.output.analysis.captions import captions

PICK = "bout: {way: {choose: [left, right]MORE}, out: {when: way == left, win: yes}}"
AT_RANDOM = "'way' is chosen at random. To change that, give that step a 'default'."


@pytest.fixture
def load(tmp_path):
    def load(*lines):
        path = tmp_path / "contest.yaml"
        path.write_text("\n".join(["tourney: 1", *lines]), encoding="utf-8")
        return tourney.load(path)

    return load


def said(result):
    return " ".join(result.text().split())


def test_a_choice_that_nothing_guides_is_named_with_the_figures(load):
    rules = load(PICK.replace("MORE", ""))
    for result in (rules.odds(), rules.simulate("A", "B", runs=10), rules.explain()):
        assert AT_RANDOM in said(result)


@pytest.mark.parametrize(
    ("more", "tactics", "columns", "is_named"),
    [
        (", default: left", "", {}, False),
        (", default: random", "", {}, False),
        (", default: left", "", {"tactic": "random"}, False),
        ("", "tactics: {bold: {way: left}}", {}, False),
        ("", "tactics: {idle: {about: Waits}}", {}, True),
    ],
)
def test_chance_that_was_asked_for_needs_no_remark(load, more, tactics, columns, is_named):
    rules = load(PICK.replace("MORE", more), tactics)
    assert (AT_RANDOM in said(rules.odds(rules.entrant("A", **columns), "B"))) == is_named


@pytest.mark.parametrize("inner", ["turns: seat order", "repeat: 2"])
@pytest.mark.parametrize(
    ("more", "tactics", "blamed"),
    [
        (", default: right", "", "the 'default' of 'way'"),
        ("", "tactics: {shy: {way: right}}", "the tactic 'shy' at 'way'"),
    ],
)
def test_the_loop_that_cannot_end_is_blamed_with_its_choice(load, inner, more, tactics, blamed):
    steps = PICK.replace("MORE", more).removeprefix("bout: ")
    loop = f"bout: {{day: {{repeat: forever, steps: {{go: {{{inner}, steps: {steps}}}}}}}}}"
    with pytest.raises(tourney.TourneyError) as refusal:
        load(loop, tactics).odds()
    (problem,) = refusal.value.problems
    assert problem.message.startswith("'day' can go on for ever")
    assert problem.hint.startswith(blamed)


def test_the_limit_on_repetitions_blames_the_loop_that_went_round(load, monkeypatch):
    loop = "go: {turns: seat order, steps: {d: {roll: d6}, out: {when: d > reach, win: yes}}}"
    rules = load("contestant: {reach: 3}", f"bout: {{day: {{repeat: forever, steps: {{{loop}}}}}}}")
    monkeypatch.setattr("tourney.limits.REPETITIONS", 31)
    with pytest.raises(tourney.TourneyError, match="in 'day'"):
        rules.bout(*(rules.entrant(name, reach=6) for name in "AB"), seed=1)


def test_the_handout_says_which_turn_is_asked_about(load):
    steps = "{aim: {roll: d6}, hit: {when: aim > 4, say: Hit}, more: {when: hit, say: More}}"
    text = said(
        load(
            f"bout: {{volleys: {{repeat: 2, steps: {steps}}}, prize: {{when: hit, win: yes}}}}"
        ).explain()
    )
    assert "More: If you took the step Hit:" in text
    assert "Prize: If you took the step Hit in the last volley," in text


def test_a_step_inside_anothers_is_told_to_the_one_who_takes_it(load):
    rules = load(
        "counters: {boss: {type: contestant, shared: yes}, may_pass: yes}",
        "bout:",
        "  vote: {who: gm, draw: everyone, set: {boss: vote}}",
        "  order:",
        "    who: boss",
        "    steps:",
        "      reply: {who: foe, when: may_pass, roll: d6}",
        "      forbid: {set: {foe.may_pass: no}}",
    )
    assert "May pass: Yes or no, and at first yes." in said(rules.explain())
    assert "Reply: For their foe: if you may pass, roll d6." in said(rules.explain())
    assert re.search(r"May pass \([AB]\): no", said(rules.bout("A", "B", seed=1)))


@pytest.mark.parametrize(
    ("amount", "verb"),
    [
        ("1", "adds to"),
        ("-1", "takes from"),
        ("-seat", "takes from"),
        ("-2 * seat", "takes from"),
        ("0 - seat", "takes from"),
        ("-1 if seat == 1 else 0", "takes from"),
        ("-1 if seat == 1 else 1", "changes"),
    ],
)
def test_a_caption_goes_by_the_sign(load, amount, verb):
    rules = load("counters: {grip: 0}", f"bout: {{slip: {{add: {{grip: {amount}}}}}}}")
    assert captions(rules._ruleset)["slip"] == f"Slip ({verb} grip)"


def test_a_hand_is_shown_after_the_card_that_left_it(load):
    rules = load(
        "counters: {hand: {holds: 1 to 2, start: all, secret: yes}}",
        "bout: {lead: {take: hand, default: 1, say: $name leads $lead}}",
    )
    assert "A leads 1 A Hand now 2 B leads 1 B Hand now 2" in said(rules.bout("A", "B", seed=1))


@pytest.mark.parametrize(
    ("style", "tests", "figures"),
    [
        ("0", "highest style", " (style 2 to 1)"),
        ("0", "highest level, highest style", " (style 2 to 1)"),
        ("0", "lowest 5 - style", " (3 to 4)"),
        ("{secret: yes}", "highest style", ""),
    ],
)
def test_a_tie_break_gives_its_figures_unless_they_are_secret(load, style, tests, figures):
    rules = load(
        f"counters: {{points: 4, level: 0, style: {style}}}",
        "bout: {pose: {set: {style: seat}}}",
        f"winner: [highest points, {tests}]",
    )
    assert f"B wins, 4 to 4, on the tie-break{figures}." in said(rules.bout("A", "B", seed=1))
