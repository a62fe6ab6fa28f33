"""Lists: what can be read from one, and how drawing, taking and adding change it."""

import pytest

from support.bouts import fight, refusal, sample, worked_out, written

CARDS = """
    menus:
      cards:
        ace: {value: 11, suit: red, copies: 2}
        king: {value: 10, suit: black}
        nine: {value: 9, suit: red, copies: 3}
        two: {value: 0.5, suit: black}
    counters:
      hand: {holds: cards, start: [nine, ace, nine, king]}
      bare: {holds: cards}
      pack: {holds: cards, start: all, shared: yes}
      bids: {holds: 1 to 5, start: all}
      dice: {holds: [d4, d6, d6], start: all}
"""


def with_cards(steps, top=""):
    lines = "".join(f"      {line}\n" for line in steps)
    return f"{CARDS}    {top}\n    bout:\n{lines}"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("hand", "ace, king, nine, nine"),
        ("bare", "nothing"),
        ("count(hand)", "4"),
        ("count(pack) + count(cards)", "14"),
        ("sum(hand.value)", "39"),
        ("sum(pack.value)", "59.5"),
        ("sum(bare.value)", "0"),
        ("sum(min(hand.value, 10))", "38"),
        ("max(hand.value where hand.suit == black)", "10"),
        ("min(hand.value)", "9"),
        ("count(hand where hand.suit == red)", "3"),
        ("count(hand.suit == red)", "3"),
        ("count(hand where hand.value < max(hand.value))", "3"),
        ("count(pack where pack in hand)", "6"),
        ("any(hand.value > 10) and not all(hand.suit == red)", "yes"),
        ("all(bare.value > 99)", "yes"),
        ("ace in hand and two not in hand", "yes"),
        ("black in hand.suit and 9 in hand.value", "yes"),
        ("[nine, nine] in hand and [ace, ace] not in hand", "yes"),
        ("with_lowest(hand.value)", "nine"),
        ("with_highest(hand.value).suit", "red"),
        ("those(hand where hand.value > 9)", "ace, king"),
        ("pack - hand", "ace, nine, two"),
        ("hand - pack", "nothing"),
        ("hand + two - nine", "ace, king, nine, two"),
        ("count(hand + foe.hand)", "8"),
        ("hand == foe.hand and bare == none and pack == all", "yes"),
        ("different(hand) * 10 + different(hand.suit)", "32"),
        ("largest_set(hand.suit) * 10 + longest_run(hand.value)", "33"),
        ("set_face(hand.value)", "9"),
        ("count(everyone.hand where everyone.hand == nine)", "4"),
        ("sum(everyone.hand.value)", "78"),
        ("max(count(others.hand))", "4"),
        ("sum(hand.value - max(others.seat))", "31"),
        ("sum(bids) + max(bids * 2)", "25"),
        ("3 in bids and 7 not in bids", "yes"),
        ("with_lowest(abs(bids - 3.2)) + 1", "4"),
        ("d6 in dice and count(dice) == 3", "yes"),
    ],
)
def test_what_can_be_read_from_a_list(expression, value):
    assert worked_out(expression, CARDS) == value


@pytest.mark.parametrize(
    ("change", "held"),
    [
        ("set: {hand: all}", "ace, ace, king, nine, nine, nine, two"),
        ("set: {hand: []}", "nothing"),
        ("set: {hand: two}", "two"),
        ("set: {hand: 2 * two + king}", "king, two, two"),
        ("set: {hand: all - hand}", "ace, nine, two"),
        ("set: {hand: king if seat == 1 else none}", "king"),
        ("add: {hand: [two, two]}", "ace, king, nine, nine, two, two"),
        ("add: {hand: -nine}", "ace, king, nine"),
        ("add: {hand: -two}", "ace, king, nine, nine"),
        ("add: {foe.hand: two if seat == 2 else none}", "ace, king, nine, nine, two"),
    ],
)
def test_how_a_list_is_changed(change, held):
    assert worked_out("hand", CARDS, f"change: {{{change}}}") == held


def test_a_rosters_list_fills_a_counter_less_what_it_cannot_hold():
    rules = """
        contestant: {kit: [rope]}
        counters: {left: {holds: [rope, torch], start: kit}}
        bout: {tell: {say: "$left; ${count(kit)}"}}
    """
    assert fight(rules, {"kit": ["Torch", "lute", "torch"]}, {}).said == [
        "torch, torch; 3",
        "rope; 1",
    ]


def test_what_is_drawn_leaves_the_pack_and_nothing_is_made_or_lost():
    steps = [
        "deal: {draw: 3 from pack, add: {bare: deal}}",
        "whole: {set: {same: bare + foe.bare + pack == all, left: count(pack), mine: count(bare)}}",
    ]
    read = sample(with_cards(steps), bouts=500)
    assert read("same").all()
    assert {*read("left").ravel()} == {1}
    assert {*read("mine").ravel()} == {3}


def test_a_menu_never_runs_down_but_one_draw_takes_no_entry_twice():
    steps = ["deal: {draw: 7 from cards}", "whole: {set: {same: deal == pack}}"]
    assert sample(with_cards(steps), bouts=50)("same").all()


def test_a_draw_can_be_narrowed_and_can_rob_another():
    steps = [
        "pick: {when: seat == 1, draw: foe.hand where foe.hand.suit == black, add: {bare: pick}}",
        "tell: {say: $hand; $bare}",
    ]
    assert fight(with_cards(steps)).said == [
        "ace, king, nine, nine; king",
        "ace, nine, nine; nothing",
    ]


def test_a_shared_draw_is_made_once_and_added_once():
    steps = [
        "up: {shared: yes, draw: pack where pack == king, add: {pot: up.value, table: up}}",
        "back: {add: {pack: table}}",
        "tell: {say: '$pot $table ${count(pack)}'}",
    ]
    rules = with_cards(steps).replace(
        "counters:", "counters:\n      pot: {shared: yes}\n      table: {holds: cards, shared: yes}"
    )
    assert fight(rules).said == ["10 king 7"] * 2


def test_a_market_that_was_drawn_for_all_runs_down_for_all():
    steps = [
        "market: {shared: yes, draw: 2 from pack}",
        "turn: {turns: seat order, steps: {buy: {take: market}}}",
        "done: {set: {left: count(market), whole: pack + buy + foe.buy == all}}",
    ]
    read = sample(with_cards(steps), bouts=100)
    assert (read("left").any(), read("whole").all()) == (False, True)


def test_take_uses_an_entry_up_and_choose_leaves_it():
    steps = [
        "look: {choose: hand}",
        "lead: {take: hand}",
        "bid: {take: bids}",
        "tell: {say: '$hand; ${bid + 1}; $bids'}",
    ]
    choices = {"look": [["ace"], ["ace"]], "lead": [["nine"], ["king"]], "bid": [[2], [5]]}
    said = fight(with_cards(steps), choices=choices).said
    assert said == ["ace, king, nine; 3; 1, 3, 4, 5", "ace, nine, nine; 6; 1, 2, 3, 4"]


def test_a_die_that_is_taken_can_be_rolled():
    steps = ["die: {take: dice}", "throw: {roll: die + 1}"]
    bout = fight(with_cards(steps), choices={"die": [["d4"], ["d6"]]}, dice={"throw": [[4], [6]]})
    assert bout["throw"] == [5, 7]


def test_a_loop_goes_through_a_list_as_it_stood_with_every_copy():
    steps = [
        "card: {repeat: hand, steps: "
        "{show: {when: seat == 1, add: {hand: -card}, say: $card $card.value}}}"
    ]
    assert fight(with_cards(steps)).said == ["ace 11", "king 10", "nine 9", "nine 9"]


def test_lists_of_different_lengths_are_gone_through_side_by_side():
    steps = [
        "trim: {when: seat == 2, set: {hand: two}}",
        "card: {repeat: hand, steps: {show: {say: $card}}}",
    ]
    assert fight(with_cards(steps)).said == ["ace", "two", "king", "nine", "nine"]


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        ("draw: bare", "empty-list", "'bare' is empty"),
        ("draw: 4 from pack", "empty-list", "has only 3"),
        ("take: bare", "no-choice", "nothing left"),
        ("take: 5 from hand", "no-choice", "does not hold as many"),
        ("take: pack where pack == king", "shared-clash", "take the same entry"),
        ("set: {top: max(bare.value)}", "empty-list", "nothing for"),
        ("add: {bids: seat + 4}", "bad-value", "is 6, which this list cannot hold"),
        ("add: {hand: 247 * two}", "limit", "limited to 250"),
        ("set: {run: longest_run(pack.value)}", "bad-value", "whole numbers"),
    ],
)
def test_what_cannot_be_done_to_a_list_is_a_located_fault(step, code, words):
    problem = refusal(fight, with_cards([f"try: {{{step}}}"]))
    assert (problem.code, words in problem.message, problem.place.line) == (code, True, 15)


@pytest.mark.parametrize(
    ("step", "ending"),
    [
        ("draw: 4 from pack", "has only 3 once the earlier seats have drawn"),
        ("when: seat == 2, draw: 8 from pack", "has only 7"),
    ],
)
def test_a_short_pack_says_if_others_drew_from_it_first(step, ending):
    assert f"{ending} (in 'try'" in refusal(fight, with_cards([f"try: {{{step}}}"])).message


def test_two_standard_packs_fit_in_a_list():
    setting = "counters: {pack: {holds: standard pack with jokers, start: 2 * all}}"
    figures = "count(pack) == 108 and sum(pack.value) == 728 and different(pack.rank) == 14"
    assert worked_out(figures, setting) == "yes"
    suits = "count(pack where pack.suit == hearts and pack.colour == red and pack.ace_high > 10)"
    assert worked_out(suits, setting) == "8"


@pytest.mark.parametrize(
    ("look", "allowed"),
    [
        ("ace in hand", True),
        ("count(foe.hand) + count(pack) > 0", True),
        ("ace in foe.hand", False),
        ("ace in foe.deal", False),
        ("ace in pack", False),
        ("count(pack where pack.value > 9) > 1", False),
    ],
)
def test_a_decision_goes_only_by_what_its_maker_may_see(look, allowed):
    steps = [
        "deal: {draw: 2 from pack, add: {hand: deal}}",
        f"bet: {{choose: [yes, no], default: {look}}}",
    ]
    rules = with_cards(steps).replace("hand: {holds: cards,", "hand: {secret: yes, holds: cards,")
    if allowed:
        assert all(isinstance(answer, bool) for answer in fight(rules)["bet"])
    else:
        assert refusal(written, rules).code == "secret"


@pytest.mark.parametrize(
    ("mine", "theirs", "ranked", "winner"),
    [
        ([2, 2, 2, 6, 5], [3, 3, 3, 4, 1], "by_sets(hand)", "Bob"),
        ([2, 2, 2, 6, 5], [3, 3, 3, 4, 1], "by_highest(hand)", "Ann"),
        ([5, 5, 1, 1, 6], [5, 5, 2, 2, 1], "by_sets(hand)", "Bob"),
        ([6, 6, 5, 4, 3], [1, 1, 1, 2, 3], "ranking(largest_set(hand), by_sets(hand))", "Bob"),
        ([1, 2, 3, 4, 6], [6, 4, 3, 2, 1], "by_sets(hand)", None),
        ([1, 1, 1, 1, 2], [1, 1, 1, 1, 1], "ranking(-hand / 2, hand)", "Bob"),
    ],
)
def test_two_hands_are_compared_figure_by_figure(mine, theirs, ranked, winner):
    rules = f"""
        formulas: {{strength: "{ranked}"}}
        bout:
          hand: {{roll: 5d6}}
          better: {{when: strength > foe.strength, say: $name}}
        winner: highest strength
    """
    bout = fight(rules, dice={"hand": [mine, theirs]})
    assert (bout.winner, bout.said) == (winner, [winner] if winner else [])


def test_the_dice_of_a_roll_are_read_as_a_list_with_where():
    rules = """
        bout:
          hand: {roll: 5d6}
          tell:
            when: seat == 1
            say: ${sum(hand where hand != 1)} ${count(everyone.hand where everyone.hand == 6)}
    """
    assert fight(rules, dice={"hand": [[1, 6, 6, 2, 1], [6, 1, 1, 1, 1]]}).said == ["14 3"]
