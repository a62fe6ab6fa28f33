"""What may be chosen, and how tactics choose."""

import pytest

from support.bouts import agrees, fight, refusal, sample, written


def chosen(step, *sheets, before=""):
    """Every value that the first contestant's random tactic comes to."""
    rules = f"{before}\nbout:\n  pick: {step}"
    return set(sample(rules, *sheets, bouts=200)("pick")[0].tolist())


@pytest.mark.parametrize(
    ("step", "values"),
    [
        ("{choose: 1 to 3}", {1, 2, 3}),
        ("{choose: -1 to 1}", {-1, 0, 1}),
        ("{choose: seat to seat * 2}", {1, 2}),
        ("{choose: [5, 2.5]}", {5, 2.5}),
        ("{choose: [yes, no]}", {True, False}),
        ("{choose: 1 to 6, allow: 'remainder(pick, 2) == 0'}", {2, 4, 6}),
    ],
)
def test_a_number_or_a_listed_value_can_be_chosen(step, values):
    assert chosen(step) == values


@pytest.mark.parametrize(("crowd", "seats"), [("foes", {1, 2}), ("everyone", {0, 1, 2})])
def test_a_contestant_can_be_chosen(crowd, seats):
    assert chosen(f"{{choose: {crowd}}}", {}, {}, {}, before="seats: 3") == seats


def test_blows_on_one_target_add_up_and_leavers_are_no_target():
    rules = """
        seats: 4
        counters: {wounds: 0}
        bout:
          drop: {when: seat == 4, lose: yes}
          target: {choose: foes, default: {prefer: highest target.seat}}
          strike: {add: {target.wounds: seat}}
        """
    assert fight(rules, {}, {}, {}, {})["wounds"] == [0, 3, 3, 0]


def test_a_menu_entry_carries_data_and_what_it_leaves_out_is_nothing():
    rules = """
        menus:
          moves:
            wild swing: {bonus: 2, die: d4, risky: yes}
            wait:
        bout:
          move: {choose: moves}
          blow: {roll: move.die + move.bonus, set: {open: foe.move.risky}}
        """
    fought = fight(rules, choices={"move": (["wild swing"], ["wait"])}, dice={"blow": ([3], [])})
    assert (fought["blow"], fought["open"]) == ([5, 0], [False, True])


def test_fewer_names_than_dice_leave_some_unused():
    rules = """
        bout:
          place: {roll: 4d6dl1, assign: [a, b], default: {prefer: [lowest a, highest b]}}
        """
    fought = fight(rules, dice={"place": ([1, 4, 6, 3], [2, 2, 2, 2])})
    assert (fought["a"], fought["b"]) == ([3, 2], [6, 2])


def test_random_takes_each_allowed_placing_equally_often():
    end = sample("bout: {place: {assign: [a, b, c], from: [1, 2, 3], allow: a != 1 or b != 2}}")
    placings = (end("a") * 10 + end("b")).ravel()
    assert all(agrees(placings == placing, 1 / 5) for placing in (13, 21, 23, 31, 32))


def test_one_side_decides_for_both():
    rules = "bout: {ground: {when: seat == 2, shared: yes, choose: [mud, sand]}}"
    assert fight(rules, choices={"ground": ([], ["sand"])}).words("ground") == ["sand", "sand"]


FALLING_BACK = """
    contestant: {tactic: usual, mood: 0}
    bout:
      bid: {choose: 1 to 9, allow: bid != 5, default: 9}
    tactics:
      silent:
      usual:
        bid: {when: mood > 0, pick: mood}
      picky:
        bid:
          first:
            barred: {pick: 5}
            cross: {when: mood == 2, prefer: [bid > 3, lowest bid]}
            sulky: {when: mood == 3, pick: 1}
      stubborn: {bid: 5}
      varied:
        bid: {mix: {1: 1, 2: mood, 3: 0, 5: 50}}
    """


@pytest.mark.parametrize(
    ("tactic", "mood", "bid"),
    [("usual", 7, 7), ("usual", 0, 9), ("usual", 5, 9), ("silent", 7, 7), ("silent", 0, 9)],
)
def test_a_silent_tactic_falls_back_on_the_usual_one_and_then_the_default(tactic, mood, bid):
    assert fight(FALLING_BACK, {"tactic": tactic, "mood": mood}, {})["bid"] == [bid, 9]


@pytest.mark.parametrize(("mood", "bid"), [(2, 4), (3, 1)])
def test_a_case_that_picks_what_is_not_allowed_gives_way_to_the_next(mood, bid):
    assert fight(FALLING_BACK, {"tactic": "picky", "mood": mood}, {})["bid"][0] == bid


def test_a_tactic_that_insists_on_what_is_not_allowed_is_a_fault():
    problem = refusal(fight, FALLING_BACK, {}, {"tactic": "stubborn"})
    assert (problem.code, problem.place.line) == ("no-choice", 14)
    assert "'stubborn'" in problem.message
    assert "Bob against Ann" in problem.message


def test_with_one_option_left_any_tactic_takes_it():
    assert fight("bout: {bid: {choose: 1 to 3, allow: bid == 2, default: 3}}")["bid"] == [2, 2]


def test_a_mix_is_weighted_among_what_is_allowed_and_random_ignores_the_default():
    bids = sample(FALLING_BACK, {"tactic": "varied", "mood": 3}, {"tactic": "random"})("bid")
    assert set(bids[0].tolist()) == {1, 2}
    assert agrees(bids[0] == 2, 3 / 4)
    assert agrees(bids[1] == 9, 1 / 8)


def test_a_ruling_takes_its_default_whatever_the_tactic():
    rules = """
        bout:
          weather: {shared: yes, choose: [rain, sun, fog], by: gm, default: sun}
        """
    end = sample(rules, {"tactic": "random"}, {"tactic": "random"}, bouts=50)
    assert len(set(end("weather").ravel().tolist())) == 1
    assert fight(rules).words("weather") == ["sun", "sun"]


PEEK = """
    contestant: {sharp: no}
    bout:
      hand: {secret: yes, choose: 1 to 5, peek: sharp}
    tactics:
      top:
        hand:
          first:
            seen: {when: peeking, pick: foe.hand + 1}
            blind: {pick: seat}
    """


@pytest.mark.parametrize(
    ("ann", "bob", "hands"), [(True, False, [3, 2]), (False, False, [1, 2]), (True, True, [1, 2])]
)
def test_a_peeker_chooses_last_unless_all_would_peek(ann, bob, hands):
    assert fight(PEEK, {"sharp": ann}, {"sharp": bob})["hand"] == hands


def test_a_tactic_cannot_read_a_secret():
    rules = """
        bout:
          card: {secret: until bid, roll: d6}
          bid: {choose: 1 to 6, default: foe.card}
        """
    assert refusal(written, rules).code == "secret"
