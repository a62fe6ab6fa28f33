"""What steps mean, and the faults that show only while a bout runs."""

from textwrap import dedent

import pytest

import tourney
from support.bouts import NAMES, entrants, fight, hold_tournament, refusal, sample, written
from tourney.engine.referee.bouts import Referee
from tourney.engine.tournament.records import Fixture
from tourney.model.expressions import PLACE

THREE = ({}, {}, {})


def test_a_step_takes_effect_in_a_fixed_order_and_warns_if_written_otherwise():
    rules = written(
        """
        counters: {points: 0}
        bout:
          all:
            win: yes
            say: $name has $points
            first: {high: {when: points == 11, add: {points: 100}}}
            add: {points: more}
            set: {twice: all * 2, more: twice + 1}
            roll: d6
            when: seat == 2
        """
    )
    fought = fight(rules, dice={"all": ([], [5])})
    assert (fought.said, fought.winner) == (["Bob has 111"], "Bob")
    assert [problem.code for problem in rules.warnings] == ["step-order"]


def test_others_are_read_as_they_stood_before_the_step():
    fought = fight(
        """
        counters: {purse: 0, points: 0}
        bout:
          deal: {set: {purse: seat * 10}}
          swap: {set: {purse: foe.purse}}
          gain:
            first:
              early: {when: seat == 1, add: {purse: 5}}
              late: {set: {points: foe.purse}}
        """
    )
    assert (fought["purse"], fought["points"]) == ([25, 10], [0, 20])


def test_cases_are_picked_together_and_take_effect_in_the_order_written():
    fought = fight(
        """
        counters: {pot: {shared: yes}, health: 9, seen: 0}
        bout:
          act:
            add: {pot: 1}
            first:
              early: {when: seat == 1, add: {pot: 5, foe.health: -4}}
              late: {when: pot == 2, set: {seen: pot * 100 + health}}
        """
    )
    assert (fought["seen"], fought["pot"], fought["health"]) == ([0, 705], [7, 7], [9, 5])


@pytest.mark.parametrize(
    ("step", "code"),
    [
        ("{set: {x: seat, y: foe.x}}", "same-step"),
        ("{set: {power: 1}}", "read-only"),
        ("{set: {x: d6 * 2}}", "dice-outside-roll"),
        ("{repeat: 10001, steps: {a: {say: hi}}}", "limit"),
        ("{repeat: forever, steps: {a: {say: hi}}}", "endless"),
        ("{choose: [power, guile], say: '${step == power} $power', set: {x: power}}", "ambiguous"),
    ],
)
def test_what_can_never_work_is_refused_before_it_runs(step, code):
    assert refusal(written, f"contestant: {{power: 1}}\nbout:\n  step: {step}").code == code


def test_a_value_lasts_one_turn_of_its_loop_unless_it_was_set_before_the_loop():
    fought = fight(
        """
        bout:
          start: {set: {total: 0}}
          lap:
            repeat: 2
            steps:
              maybe: {when: lap == seat, set: {mark: lap, total: total + 5}}
        """
    )
    assert (fought["mark"], fought["total"]) == ([None, 2], [5, 5])


def test_two_loops_that_use_one_name_each_forget_it():
    rules = """
        bout:
          one: {repeat: 2, steps: {a: {when: one == seat, set: {mark: 1}}}}
          two: {repeat: 2, steps: {b: {when: two == 1, set: {mark: 2}}}}
        """
    assert fight(rules)["mark"] == [None, None]


def test_counters_keep_within_their_bounds_and_hold_any_type():
    fought = fight(
        """
        contestant: {vigour: 3}
        counters:
          health: {start: vigour, min: 0, max: vigour + 1}
          winded: no
          footing: {one_of: [firm, off balance]}
          blade: d6
        bout:
          blow: {add: {health: 9 if seat == 1 else -9}}
          reel: {when: health == 0, set: {winded: yes, footing: off balance, blade: d4}}
          tell: {say: $footing $blade}
        """,
        {"vigour": 5},
        {},
    )
    assert (fought["health"], fought["winded"]) == ([6, 0], [False, True])
    assert fought.said == ["firm d6", "off balance d4"]


def test_simultaneous_additions_are_summed_before_a_bound_applies():
    rules = """
        counters: {marker: {shared: yes, min: -1, max: 1}}
        bout:
          pull: {add: {marker: 5 if seat == 1 else -5}}
        """
    assert fight(rules)["marker"] == [0, 0]


def test_a_shared_roll_is_thrown_once_for_everyone():
    rules = "seats: 3\nbout: {wind: {when: seat > 1, shared: yes, roll: d6}}"
    assert fight(rules, *THREE, dice={"wind": ([], [4], [])})["wind"] == [4, 4, 4]


@pytest.mark.parametrize(
    ("ann", "bob", "winner", "out"),
    [
        ("win: yes", "", "Ann", ""),
        ("lose: felled", "", "Bob", ""),
        ("out: cheated", "", "Bob", "cheated"),
        ("win: yes", "win: yes", None, ""),
        ("lose: yes", "lose: yes", None, ""),
        ("out: yes", "win: yes", "Bob", "out"),
    ],
)
def test_endings_take_effect_together_from_any_depth(ann, bob, winner, out):
    fought = fight(
        f"""
        bout:
          outer:
            repeat: 2
            steps:
              inner:
                repeat: 2
                steps:
                  end:
                    first:
                      a: {{when: seat == 1, first: {{deeper: {{{ann}}}}}}}
                      b: {{{bob}}}
                    say: $name acts
                  next: {{say: too late}}
          last: {{say: too late}}
        """
    )
    assert (fought.winner, fought.out[0]) == (winner, out)
    assert fought.said == ["Ann acts", "Bob acts"]


def test_leave_and_until_end_a_loop_for_each_contestant_alone():
    fought = fight(
        """
        counters: {laps: 0, strides: 0, rests: 0}
        bout:
          lap:
            repeat: forever
            steps:
              stride:
                repeat: 3
                steps:
                  quit: {when: seat == 1 and lap == 2 and stride == 2, leave: lap}
                  go: {add: {strides: 1}}
              count: {add: {laps: 1}}
            until: lap == 4
          rest: {add: {rests: 1}}
        """
    )
    assert [fought[name] for name in ("laps", "strides", "rests")] == [[1, 4], [4, 12], [1, 1]]


def test_each_contestant_may_repeat_a_different_number_of_times():
    rules = "counters: {n: 0}\nbout: {lap: {repeat: 3 * seat - 3, steps: {a: {add: {n: lap}}}}}"
    assert fight(rules)["n"] == [0, 6]


@pytest.mark.parametrize(
    ("order", "said"),
    [
        ("seat order", ["Ann 1", "Bob 2", "Cat 3"]),
        ("highest speed", ["Bob 1", "Cat 2", "Ann 3"]),
        ("[highest speed, highest seat]", ["Cat 1", "Bob 2", "Ann 3"]),
    ],
)
def test_turns_go_one_at_a_time(order, said):
    rules = f"""
        seats: 3
        contestant: {{speed: 2}}
        counters: {{pot: {{shared: yes}}}}
        bout:
          go: {{turns: {order}, steps: {{pay: {{add: {{pot: 1}}, say: $name $pot}}}}}}
        """
    assert fight(rules, {"speed": 1}, {}, {}).said == said


def test_whoever_falls_before_their_turn_does_not_take_it():
    rules = """
        seats: 3
        counters: {health: 1}
        bout:
          go:
            turns: seat order
            steps:
              dead: {when: health < 1, lose: yes}
              mark: {choose: foes, default: {prefer: lowest mark.seat}}
              hit: {add: {mark.health: -1}, say: $name hits $mark}
        """
    assert fight(rules, *THREE).said == ["Ann hits Bob", "Cat hits Ann"]


def test_sums_and_the_like_go_through_those_still_in_the_bout():
    fought = fight(
        """
        seats: 3 to 5
        bout:
          drop: {when: seat == 4, lose: yes}
          look:
            set:
              total: sum(everyone.seat)
              above: count(foes where foes.seat > seat)
              least: min(others.seat)
              most: max(foes.seat / 2 where foes.seat < 3 or seat < 3)
              chased: any(foes.seat < seat)
              last: all(foes.seat < seat)
              friends: count(allies)
              leaders: count(foes where foes.seat == max(everyone.seat))
        """,
        *THREE,
        {},
    )
    expected = {
        "total": [6, 6, 6],
        "above": [2, 1, 0],
        "least": [2, 1, 1],
        "most": [1.5, 1.5, 1],
        "chased": [False, True, True],
        "last": [False, False, True],
        "friends": [0, 0, 0],
        "leaders": [1, 1, 0],
    }
    assert {name: fought[name][:3] for name in expected} == expected


def test_those_still_in_are_placed_by_winner_and_then_later_leavers():
    rules = """
        seats: 5
        bout:
          early: {when: seat == 1, lose: yes}
          late: {when: seat == 2, lose: yes}
          mark: {set: {score: 1 if seat == 3 else 2}}
        winner: [highest score, lowest seat]
        """
    assert fight(rules, *THREE, {}, {})[PLACE] == [5, 4, 3, 1, 2]


def test_an_early_win_leaves_the_rest_tied_if_they_have_no_score_yet():
    rules = """
        seats: 3
        bout:
          sudden: {when: seat == 2, win: yes}
          score: {roll: d6}
        winner: highest score
        """
    assert fight(rules, *THREE)[PLACE] == [2, 1, 2]


def test_a_race_runs_from_a_file(tmp_path):
    path = tmp_path / "race.yaml"
    text = """
        tourney: 1
        seats: 2 to 8
        contestant: {pace: 0}
        counters: {distance: 0}
        bout:
          leg:
            repeat: forever
            steps:
              run: {roll: d6 + pace, add: {distance: run}}
              line:
                when: distance >= 30 and all(foes.distance < distance)
                say: $name leads ${count(foes)} others home
                win: yes
        """
    path.write_text(dedent(text))
    rules = tourney.load(path)
    race = rules.bout(*(rules.entrant(name, pace=6 * (name == "Dan")) for name in NAMES), seed=1)
    assert race.winner == "Dan"
    assert "Dan leads 4 others home" in race.text()


@pytest.mark.parametrize(("secret", "order"), [("yes", "a b"), ("until b", "b a")])
def test_a_secret_is_shown_when_its_step_ends_or_later(secret, order):
    events = fight(f"bout:\n  a: {{secret: {secret}, roll: d6}}\n  b: {{say: hi}}").events
    assert " ".join(e.rule for e in events if e.kind != "roll" and e.who != "Bob") == order
    assert [e.secret for e in events if e.kind == "roll"] == ["a", "a"]


def test_two_way_tables_take_ranges_labels_options_and_lists():
    fought = fight(
        """
        options: {prize: 7}
        tables:
          result:
            columns: [low, high guard]
            1: [[graze], [graze, stun]]
            2+: [[], miss]
          worth:
            columns: [2.5 or less, 3-00]
            graze: [1, prize]
            stun: [2, 0.5]
        bout:
          look:
            set:
              effects: result(seat, high_guard)
              stunned: stun in effects
              paid: worth(stun if stunned else graze, seat * 2.5)
        """
    )
    assert fought.words("effects") == [("graze", "stun"), ("miss",)]
    assert (fought["stunned"], fought["paid"]) == ([True, False], [2, 7])


def test_dice_are_stored_and_picked_and_only_a_roll_throws_them():
    rules = """
        contestant: {blade: 2d4+1}
        bout:
          arm: {set: {held: blade if seat == 1 else 3}}
          cut: {roll: foe.held + 10}
        """
    assert fight(rules, dice={"cut": ([], [4, 2])})["cut"] == [13, 17]


LASTING = """
    counters:
      points: 0
      purse: {carry: yes, report: has $purse}
    bout:
      fall: {when: name != "Ann", lose: yes}
    afterwards:
      prize: {when: won, add: {purse: 2.5, points: 3}}
      shame: {when: drew, say: $name drew}
      ban: {when: name == "Cat" and place == 2, out: banned}
    ceremony:
      crown: {when: champion, add: {purse: 100}}
      bow: {say: $name $rank $purse}
    tournament:
      pool: {format: round robin}
    """


def test_afterwards_is_taken_by_everyone_once_the_bout_is_decided():
    fought = fight(LASTING)
    assert (fought["purse"], fought["points"], fought.said) == ([2.5, 0], [3, 0], [])
    assert fight(dedent(LASTING).replace("Ann", "Zed")).said == ["Ann drew", "Bob drew"]


def test_carried_counters_reach_the_ceremony_which_leavers_miss():
    rules = written(LASTING)
    held = hold_tournament(rules, entrants(rules, *THREE), seed=1)
    assert [event.text for event in held.ceremony if event.kind == "say"] == [
        "Ann 1 105",
        "Bob 2 0",
    ]
    assert held.referee.arena.reports() == {"Ann": ["has 105"]}


def test_bouts_of_different_lengths_keep_their_own_results():
    rules = written(
        """
        contestant: {laps: 1}
        counters: {points: 0}
        bout: {lap: {repeat: laps, steps: {run: {add: {points: 1}}}}}
        """
    )
    referee = Referee(rules, entrants(rules, *({"laps": n} for n in (4, 3, 2, 1))), 1)
    results = referee.fight([Fixture("", 1, pair) for pair in (NAMES[:2], NAMES[2:4])])
    assert [result.points for result in results] == [(4, 3), (2, 1)]


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        ("{set: {x: 1 / (seat - 2)}}", "zero-divisor", "'seat - 2' is 0"),
        ("{when: 'remainder(1, seat - 2) > 0'}", "zero-divisor", "divides by zero"),
        ("{say: '${1 / (seat - 2)}'}", "zero-divisor", "divides by zero"),
        ("{set: {x: only(seat)}}", "no-row", "'only' has no row for 2"),
        ("{set: {x: only(seat / 2 + 0.5)}}", "no-row", "no row for 1.5"),
        ("{set: {x: rare}}", "unset", "'rare' has no value"),
        ("{add: {rare: 1}}", "unset", "has no value"),
        ("{set: {x: seat * 1000000000000000}}", "limit", "1,000,000,000,000,000"),
        ("{set: {x: 'min(foes.seat where seat == 1)'}}", "nobody", "nobody"),
        ("{roll: (seat * 1000)d6}", "bad-dice", "1,000, not 2000"),
        ("{roll: d(2 - seat)}", "bad-dice", "not 0"),
        ("{roll: (1 / seat)d6}", "not-whole", "it is 0.5"),
        ("{when: seat == 2, roll: d1!}", "bad-dice", "never stop"),
        ("{when: seat == 2, roll: d2rr1rr2}", "bad-dice", "never stop"),
        ("{when: seat == 2, roll: d2rr1!}", "bad-dice", "never stop"),
        ("{repeat: 1 / seat, steps: {a: {say: hi}}}", "not-whole", "'repeat'"),
        ("{repeat: forever, until: seat == 1, steps: {a: {}}}", "endless", "10,000"),
        ("{shared: yes, set: {x: seat}}", "shared-clash", "different values"),
        ("{shared: yes, choose: [left, right]}", "shared-clash", "more than one"),
        ("{choose: 1 to 3, allow: seat == 1}", "no-choice", "'allow' rules out every option"),
        ("{choose: '(seat + 1) from 1 to 2'}", "no-choice", "does not hold as many"),
        ("{draw: foes where foes.seat > 1}", "no-choice", "nobody to draw"),
        ("{choose: seat to 1}", "no-choice", "nothing left to choose"),
        ("{choose: 1 to seat * 1000}", "limit", "1,000 options"),
    ],
)
def test_a_fault_while_running_names_the_rule_and_the_contestants(step, code, words):
    rules = written(
        f"""
        tables: {{only: {{1: 1}}}}
        bout:
          sometimes: {{when: seat == 1, set: {{rare: 1}}}}
          faulty: {step}
        """
    )
    problem = refusal(fight, rules)
    assert (problem.code, problem.place.file, problem.place.line) == (code, "rules.yaml", 4)
    assert words in problem.message
    assert problem.message.endswith("(in 'faulty', for Bob against Ann)")


def test_a_fault_in_one_bout_of_a_batch_names_that_bout():
    rules = written("contestant: {luck: 1}\nbout: {split: {set: {share: 1 / luck}}}")
    referee = Referee(rules, entrants(rules, {}, {}, {"luck": 0}, {}), 1)
    problem = refusal(referee.fight, [Fixture("", 1, pair) for pair in (NAMES[:2], NAMES[2:4])])
    assert "for Cat against Dan" in problem.message


def test_a_number_that_keeps_growing_is_stopped():
    rules = "counters: {n: 1}\nbout: {lap: {repeat: 99, steps: {grow: {add: {n: n}}}}}"
    assert refusal(sample, rules, bouts=2).code == "limit"
