"""An account can be checked by hand. One-sided dice make each of these fall out one way."""

import re
from textwrap import dedent, indent

import pytest
from rich.cells import cell_len

import tourney


@pytest.fixture
def fight(tmp_path):
    def fight(steps, counters="points: 0", names=("A", "B"), seed=1, more=""):
        path = tmp_path / "contest.yaml"
        path.write_text(
            f"tourney: 1\nname: Trial\nseats: {len(names)}\ncounters: {{{counters}}}\n"
            f"bout:\n{indent(dedent(steps), '  ')}\n{more}"
        )
        return tourney.load(path).bout(*names, seed=seed)

    return fight


def lines(bout):
    return [" ".join(line.split()) for line in bout.text().splitlines()]


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("roll: d1", "1 (d1)"),
        ("roll: 2d1 + 3", "5 (2d1[1 1]+3)"),
        ("roll: d1 + -3", "−2 (d1[1]−3)"),
        ("roll: d1 - -3", "4 (d1[1]−(−3))"),
        ("roll: d1 - (2 + 3)", "−4 (d1[1]−(2+3))"),
        ("roll: (d1 + 6) / 2", "3.5 ((d1[1]+6)/2)"),
        ("roll: d1 * -2", "−2 (d1[1]×(−2))"),
        ("roll: 3d1kh2", "2 (3d1[1 1 (1)])"),
        ("roll: d1, advantage: yes", "1 (d1[1 (1), advantage])"),
        ("roll: d1 + d1, disadvantage: yes", "2 (d1[1 (1), disadvantage]+d1[1])"),
        ("roll: d1, advantage: yes, disadvantage: yes", "1 (d1)"),
        ("roll: d1 + (d6 if 1 > 2 else 0)", "1 (d1)"),
        ("roll: 'max(0, d1 + 3)'", "4 (d1[1]+3)"),
        ("roll: 'max(0, d1 - 3)'", "0 (d1[1]−3, raised to 0)"),
        ("roll: 'd1 + min(0, points)'", "1 (d1)"),
        ("roll: 'max(d1, 2d1)'", "2 (higher of d1[1] and 2d1[1 1])"),
        ("roll: floor(2d1 / 2)", "1 (2d1[1 1]/2)"),
        ("roll: floor(3d1 / 2)", "1 (3d1[1 1 1]/2, rounded down)"),
        ("roll: 2d1min3", "6 (2d1[1→3 1→3])"),
        ("when: seat == 2, roll: d6, otherwise: 2", "2 (skipped)"),
    ],
)
def test_a_roll_shows_its_dice_and_arithmetic(fight, step, told):
    assert f"A Luck {told}" in lines(fight(f"luck: {{{step}}}"))


def test_a_table_hides_its_arithmetic_but_not_its_dice(fight):
    bout = fight("luck: {roll: prize(d1) + 1}", more="tables:\n  prize: {1 or more: 7}")
    assert "A Luck 8 ((d1[1] → 7)+1)" in lines(bout)


def test_advantage_keeps_the_higher_die(fight):
    text = fight("go:\n  repeat: 20\n  steps:\n    luck: {roll: d20, advantage: yes}").text()
    rolls = re.findall(r"Luck (\d+) \(d20\[(.*), advantage\]\)", text)
    assert len(rolls) == 40
    for total, dice in rolls:
        assert re.sub(r"\(\d+\)", "", dice).strip() == total
        assert max(map(int, re.findall(r"\d+", dice))) == int(total)


def test_a_cap_is_named_even_when_the_total_equals_the_amount(fight):
    steps = """
        small: {add: {points: 3}, say: $name taps}
        large: {add: {points: 10}, say: $name smites}
    """
    told = lines(fight(steps, "points: {max: 10}"))
    assert "A taps +3" in told
    assert "A smites +10 (total held at 10)" in told


@pytest.mark.parametrize(
    ("step", "counter", "told"),
    [
        ("add: {foe.vim: -5}", "{start: 2, min: 0}", "A B's vim −5 (total held at 0)"),
        ("add: {foe.vim: -1}", "{start: 2, min: 0}", "A B's vim −1 (now 1)"),
        ("add: {vim: 2}", "{shared: yes, max: 3}", "B Vim +2 (total held at 3)"),
        ("add: {vim: 2}", "{shared: yes, max: 4}", "B Vim +2 (now 4)"),
        ("add: {vim: 2}", "{shared: yes, max: 4}", "A Vim +2"),
        ("add: {vim: 0.2}", "{start: 0.1, max: 4}", "A Vim +0.2 (now 0.3)"),
        ("set: {vim: 9}", "{max: 4}", "A Vim 4 (9, held at 4)"),
    ],
)
def test_a_bound_is_named_only_where_it_bites(fight, step, counter, told):
    assert told in lines(fight(f"blow: {{{step}}}", f"vim: {counter}"))


def test_additions_fold_into_a_roll_but_not_into_each_other(fight):
    steps = """
        luck: {roll: d1}
        boost: {add: {luck: 2, vim: 1}}
        again: {add: {vim: 2}}
    """
    told = lines(fight(steps, "vim: 10"))
    assert "A Luck 3 (d1[1]+2) Vim +1 (now 11)" in told
    assert "A Vim +2 (now 13)" in told


def test_a_sentence_gives_its_condition_and_a_last_case_the_one_that_failed(fight):
    steps = """
        size: {set: {might: seat * 5}}
        clash:
          first:
            strong: {when: might > 1.5 * foe.might, say: $name prevails}
            weak: {say: $name gives way}
    """
    told = lines(fight(steps))
    assert "A gives way (5 ≤ 1.5×10)" in told
    assert "B prevails (10 > 1.5×5)" in told


def test_a_crowd_is_told_seat_by_seat(fight):
    steps = """
        size: {set: {might: seat * 2}}
        lead:
          when: might > max(foes.might)
          add: {points: sum(foes.might) + 1}
          say: $name leads
    """
    told = lines(fight(steps, names="ABC", more="winner: highest points"))
    assert "C leads (6 > 4) +7 (6+1)" in told
    assert told[-1] == "C wins: C 7, A 0, B 0."


def test_a_win_from_behind_is_not_put_down_to_points(fight):
    steps = "cheat: {when: seat == 1, add: {points: 9}, out: disqualified}"
    told = lines(fight(steps, more="winner: highest points"))
    assert "A is out: disqualified" in told
    assert told[-1] == "B wins (A: disqualified); points 0 to 9."


def test_a_quiet_step_is_left_out_of_the_text_but_not_the_data(fight):
    bout = fight("luck: {roll: d1, quiet: yes}\ncheer: {say: The crowd roars}")
    assert "Luck" not in bout.text()
    assert bout.text().count("The crowd roars") == 1
    assert [event["kind"] for event in bout.data()["events"]] == ["roll", "roll", "say", "say"]


@pytest.mark.parametrize("width", [40, 60, 80])
@pytest.mark.parametrize("rules", ["joust", "foot", "joust-5e"])
def test_a_narrow_page_loses_no_number(rules, width):
    bout = tourney.load(rules).bout("Ser Maximilian Fortescue-Smythe", "武田信玄", seed=2)
    text = bout.text(width=width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert "".join(text.split()) == "".join(bout.text(width=200).split())


def test_the_points_in_the_margin_come_to_the_score():
    result = tourney.load("joust", {"tilts": 3}).run(fill=10, seed=1).data()
    capped = 0
    for bout in (bout for stage in result["stages"] for bout in stage["bouts"]):
        totals = dict.fromkeys(bout["contestants"], 0)
        for event in bout["events"]:
            if (event["kind"], event.get("what")) == ("add", "points"):
                unbounded = totals[event["who"]] + event["value"]
                totals[event["who"]] = min(unbounded, 10)
                assert event["total"] == totals[event["who"]]
                assert ("capped" in event) == (unbounded > 10)
                capped += unbounded > 10
        assert totals == bout["points"]
    assert capped


@pytest.mark.parametrize(
    ("condition", "why"),
    [
        ("low < 20 and high != low", "1 < 20"),
        ("low < high and low < high / 2", "1 < 6/2"),
        ("points < 3 and low < high", "1 < 6"),
        ("low > high or high > 3 * low", "6 > 3×1"),
        ("not (low >= high)", "1 < 6"),
        ("successes(hand == 1) >= 2", "count[1 1 1] ≥ 2"),
    ],
)
def test_a_sentence_gives_only_the_comparison_that_decided(fight, condition, why):
    steps = f"""
        hand: {{roll: 3d1}}
        size: {{set: {{low: 1, high: 6}}}}
        blow: {{when: {condition}, say: $name strikes}}
    """
    assert f"A strikes ({why})" in lines(fight(steps))


def test_what_came_to_nothing_is_left_out_unless_it_is_compared(fight):
    steps = "spend: {choose: 0 to 3, default: 0}\nluck: {roll: d1 + spend}"
    assert "A Luck 1 (d1)" in lines(fight(steps))
    assert "A Spend 0 Luck 1 (d1)" in lines(fight(steps, more="winner: lowest spend"))


@pytest.mark.parametrize(
    ("roll", "shape"),
    [
        ("4d2!!kh3", r"4d2\[.*2(\+2)*\+1"),
        ("3d4!(>=3)", r"3d4\[\d( \d){3,}, exploding\]"),
        ("6d4ro<=3", r"6d4\[.*\([123]\)"),
        ("4dF", r"4dF\[[−0+]( [−0+]){3}\]"),
    ],
)
def test_dice_show_how_they_came_to_count(fight, roll, shape):
    assert re.search(shape, fight(f"luck: {{roll: {roll}}}").text(width=200))


def test_a_reroll_shows_the_dice_that_were_held_and_is_not_told_if_all_were(fight):
    steps = """
        hand: {roll: 3d1}
        push: {reroll: hand == 1, up_to: 1}
        idle: {reroll: hand == 2}
    """
    told = lines(fight(steps, more="winner: highest hand"))
    assert [line for line in told if line.startswith("A Hand")] == [
        "A Hand 3 (3d1[1 1 1])",
        "A Hand rerolled 3 (3d1[1, holding 1 1])",
    ]


def test_a_formula_is_worked_through_only_if_it_can_change(fight):
    more = "options: {reach: 2}\nformulas: {fixed: reach + 1, vigour: 5 - points}"
    bout = fight("luck: {roll: d1 + fixed + vigour}", "points: 1", more=more)
    assert "A Luck 8 (d1[1]+3+5−1)" in lines(bout)


@pytest.mark.parametrize(
    ("amount", "told"), [("fixed", "3"), ("half(reach + 5)", "3"), ("vigour", "(4−1)")]
)
def test_so_it_is_with_a_formula_that_is_all_of_an_addition(fight, amount, told):
    more = "options: {reach: 2}\nformulas:\n  fixed: reach + 1\n  half(n): floor(n / 2)\n"
    steps = f"luck: {{roll: d1}}\nboost: {{add: {{luck: {amount}}}}}"
    bout = fight(steps, "points: 1", more=more + "  vigour: 4 - points")
    assert f"A Luck 4 (d1[1]+{told})" in lines(bout)


def test_a_skipped_steps_value_can_be_added_to(fight):
    steps = "luck: {when: seat == 2, roll: d1, otherwise: 2}\nboost: {add: {luck: 1}}"
    assert "A Luck 3 (2+1)" in lines(fight(steps))


def test_the_margin_says_whose_points_they_are_if_the_sentence_does_not(fight):
    told = lines(fight("blow: {when: seat == 1, add: {points: 3}, say: $foe yields}"))
    assert "B yields A's points +3" in told


def test_a_teams_value_is_printed_once(tmp_path):
    (path := tmp_path / "tug.yaml").write_text(
        "tourney: 1\nteams: {size: 2}\nwinner: highest heave\nbout:\n"
        "  pull: {roll: d1 + seat}\n  rope: {shared: team, set: {heave: sum(team.pull)}}\n"
    )
    told = lines(tourney.load(path).bout(*"ABCD", seed=1))
    assert [line for line in told if "eave" in line] == [
        "Team Red Heave 5",
        "Team Blue Heave 9",
        "Team Blue wins; heave 9 to 5.",
    ]


@pytest.mark.parametrize(
    ("when", "told"), [("", []), ("when: heat < 2, ", ["“Heat” ends for everyone (1 < 2)"])]
)
def test_the_end_of_a_loop_is_told_once_and_only_to_say_why(fight, when, told):
    steps = f"heat:\n  repeat: 3\n  steps:\n    stop: {{{when}end: heat}}\nlast: {{end: bout}}"
    assert lines(fight(steps))[4:-2] == ["Heat 1", *told, "The bout ends"]


@pytest.mark.parametrize(
    ("steps", "names", "more", "verdict"),
    [
        ("hit: {add: {points: 1}}", "A", "", "A finishes, with 1 point."),
        ("hit: {add: {points: 2}}", "A", "winner: nobody", "A does not win, with 2 points."),
        ("luck: {roll: d1}", "AB", "winner: nobody", "Nobody wins."),
        (
            "one: {when: seat == 1, lose: asleep}\ntwo: {lose: sick}",
            "AB",
            "survivor: plays on",
            "Nobody wins (A: asleep; B: sick).",
        ),
        (
            "luck: {roll: d1}",
            "AB",
            "winner: [highest luck, highest seat]",
            "B wins; luck 1 to 1, on the tie-break.",
        ),
    ],
)
def test_the_verdict(fight, steps, names, more, verdict):
    assert lines(fight(steps, names=names, more=more))[-1] == verdict
