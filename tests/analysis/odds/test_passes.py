"""No pass changes a figure: made-up bouts, with each left out in turn, against enumeration."""

from collections import Counter
from functools import cache
from itertools import islice
from random import Random

import pytest

from support import odds_comparisons
from support.bouts import written
from support.brute_force_odds import listed
from support.odds_comparisons import (
    AGREES,
    FAULTS,
    REFUSED,
    SWITCHES,
    UNLISTED,
    outcome,
    small_limits,
)
from support.planted_faults import (
    copying_all_seats_counts,
    dropping_counts,
    hiding_a_read,
    losing_gains,
)
from support.random_bouts import made_up_bout
from support.random_card_bouts import made_up_card_bout
from support.random_staged_bouts import made_up_staged_bout, made_up_team_bout
from support.small_random_rule_files import made_up
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact import bout as exact
from tourney.analysis.statespace import budget
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.engine.referee.field import plain


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


@cache
def invented(seed, author=made_up_bout):
    """A file's text, a bout under it and its figures by enumeration, or why it has none."""
    text, bout = author(Random(seed))
    return text, bout, outcome(listed, bout) if bout else UNLISTED


def verdict(compare, bout, listing, seed):
    """Tiny batches can use up the allowance, so a refusal is tried again with the true limits."""
    random = Random(seed)
    try:
        with small_limits(random):
            return compare(bout, listing, random)
    except odds_comparisons.NeedlessRefusal:
        return compare(bout, listing, random)


def verdicts(seeds, compare, author=made_up_bout):
    """How many bouts came to each verdict. A failure says which seed and file it was."""
    found = Counter()
    for seed in seeds:
        text, bout, listing = invented(seed, author)
        try:
            found[UNLISTED if listing == UNLISTED else verdict(compare, bout, listing, seed)] += 1
        except Exception as failure:
            failure.add_note(f"seed {seed}: {text}")
            raise
    return found


def assert_most_agree(found, share=0.75, refused=0.04):
    """So that a test cannot pass by refusing, or by making up files that do not run."""
    assert found[AGREES] >= share * found.total(), found
    assert found[REFUSED] <= 1 + refused * found.total(), found


def with_passes(passes):
    return lambda bout, listing, _: odds_comparisons.compare_odds(bout, listing, passes)


def name_of(passes):
    off = list(~passes)
    return "all" if not off else "none" if off[1:] else f"without {off[0].name}"


QUICK_SEEDS = [*range(30), 61, 143]
"""They include the seeds that show the planted faults, below."""
BATCHES = [range(first, first + 150) for first in range(0, 1000, 150)]


@pytest.mark.parametrize("seeds", [QUICK_SEEDS, *slow(*BATCHES)])
def test_every_figure_agrees_with_enumeration(seeds):
    found = verdicts(seeds, with_passes(ALL_PASSES))
    assert_most_agree(found)
    assert found[FAULTS]


@pytest.mark.sweep(every=10)
@pytest.mark.parametrize("count", [3, *slow(100)])
@pytest.mark.parametrize("passes", SWITCHES[1:], ids=name_of)
def test_it_agrees_with_a_pass_left_out(passes, count):
    first = SWITCHES.index(passes) * 5
    seeds = (seed for seed in range(first, 1000) if invented(seed)[2] != UNLISTED)
    # Without a pass, more bouts are too large.
    assert_most_agree(verdicts(islice(seeds, count), with_passes(passes)), 0.6, refused=0.07)


@pytest.mark.parametrize("first", slow(0, 40, 80, 120, 160))
def test_files_with_odd_dice_and_many_faults_agree_too(first):
    found = verdicts(range(first, first + 40), with_passes(ALL_PASSES), made_up)
    assert_most_agree(found, 0.25)
    assert found[FAULTS] >= 4


@pytest.mark.parametrize("count", [30, *slow(400)])
def test_the_odds_from_any_point_of_a_bout_agree(count):
    def compare(bout, _, random):
        return odds_comparisons.compare_midway(bout, random)

    assert_most_agree(verdicts(range(count), compare))


@pytest.mark.parametrize("count", [5, *slow(200)])
def test_bouts_that_are_explored_together_agree(count):
    assert_most_agree(
        verdicts(range(count), lambda bout, *_: odds_comparisons.compare_lineups(bout)), 0.6
    )


@pytest.mark.parametrize("count", [30, *slow(1000)])
def test_the_lean_program_gives_what_the_whole_one_does(count):
    assert_most_agree(
        verdicts(range(count), lambda bout, *_: odds_comparisons.compare_simulation(bout))
    )


def every_way(bout, listing, random):
    """The lean program, the odds from midway, and the odds with one pass off, none and all."""
    odds_comparisons.compare_simulation(bout, 40)
    odds_comparisons.compare_midway(bout, random)
    odds_comparisons.compare_odds(bout, listing, random.choice(SWITCHES[1:]))
    return odds_comparisons.compare_odds(bout, listing)


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [[*range(10), 20, 83], *slow(range(10, 200), range(200, 400))])
def test_lists_procedures_and_other_people_agree_with_enumeration(seeds):
    assert_most_agree(verdicts(seeds, every_way, made_up_card_bout), 0.6)


@pytest.mark.parametrize("seeds", [[20], *slow(range(100))])
def test_card_bouts_that_are_explored_together_agree(seeds):
    def compare(bout, *_):
        return odds_comparisons.compare_lineups(bout)

    assert_most_agree(verdicts(seeds, compare, made_up_card_bout), 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [range(4), *slow(range(4, 150), range(150, 300))])
def test_bouts_that_the_passes_rearrange_agree_with_enumeration(seeds):
    def compare(bout, listing, random):
        odds_comparisons.compare_odds(bout, listing, random.choice(SWITCHES[1:]))
        return odds_comparisons.compare_odds(bout, listing)

    found = verdicts(seeds, compare, made_up_staged_bout)
    # Under small limits a few leave out some figure, and only who wins is compared.
    assert found[AGREES] >= 0.75 * found.total(), found


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [range(6), *slow(range(6, 100))])
def test_teams_whose_members_drop_out_agree_with_enumeration(seeds):
    assert_most_agree(verdicts(seeds, with_passes(ALL_PASSES), made_up_team_bout))


@pytest.mark.slow
def test_the_made_up_card_bouts_use_every_construct():
    made = (made_up_card_bout(Random(seed)) for seed in range(80))
    texts = " ".join(text for text, bout in made if bout)
    words = ['"draw":', '"take":', '"who":', '"do":', '"turns": "random"', '"repeat": "hand"']
    words += ["up to", "2 of [", "with_highest", "next.", "nobody", "by_sets", "those("]
    assert [word for word in words if word not in texts] == []


@pytest.mark.slow
def test_the_made_up_bouts_use_the_whole_language():
    made = [made_up_bout(Random(seed)) for seed in range(150)]
    bouts = [(text, bout) for text, bout in made if bout]
    assert {len(bout.names) for _, bout in bouts} == {1, 2, 3, 4}
    words = "turns until everyone shared secret peek reroll assign allow otherwise first leave end"
    words += " win lose out afterwards survivor teams advantage by prefer"
    assert [word for word in words.split() if not any(f'"{word}":' in t for t, _ in bouts)] == []


@pytest.mark.parametrize(
    ("plant", "seed"),
    [
        (copying_all_seats_counts, 143),
        (losing_gains, 13),
        (dropping_counts, 61),
        (hiding_a_read, 13),
    ],
)
def test_a_planted_fault_fails_the_comparison(plant, seed, monkeypatch):
    """Each seed is the first that shows the fault, and is among those of the quick tests."""

    def compare():
        bout = made_up_bout(Random(seed))[1]
        return odds_comparisons.compare_odds(
            bout, listed(bout)
        ), odds_comparisons.compare_simulation(bout)

    monkeypatch.setattr(exact, "cross_check", lambda *_: [])
    assert compare() == (AGREES, AGREES)
    plant(monkeypatch)
    with pytest.raises((AssertionError, KeyError)):
        compare()


SHOTS = """
    counters: {points: 0}
    bout:
      round:
        repeat: 4
        steps:
          aim: {roll: d20}
          luck: {roll: d20}
          hit: {when: aim + luck >= 22, add: {points: 1}}
"""
LOCKS = """
    seats: 3
    bout:
      attempt: {repeat: 8, until: pick > 2, steps: {pick: {roll: d6}}}
    winner: fewest attempt
"""
DAMAGE = """
    counters: {health: 25}
    bout:
      round:
        repeat: forever
        steps:
          aim: {roll: d6}
          blow: {when: aim > foe.aim, roll: d8, add: {foe.health: -blow}}
          bleed: {roll: d4, add: {health: -bleed}}
          fall: {when: health <= 0, lose: yes}
"""
POKER = """
    counters: {hands: 0, pot: 0}
    formulas: {strength: "100 * largest_set(hand) + 10 * count(hand where hand > 3) + hand"}
    bout:
      round:
        repeat: forever
        steps:
          hand: {roll: 4d5}
          bet: {turns: seat order, steps: {folds: {when: strength + 290 < foe.strength, end: bet}}}
          again: {reroll: hand != set_face(hand)}
          takes: {when: strength > foe.strength, add: {hands: 1}}
          wins: {when: hands == 2, win: yes}
"""
HELPED = {
    Pass.CONSTANT_FOLDING: """
        options: {blind: no}
        bout:
          aim: {roll: d20}
          see: {roll: d20}
          miss: {when: blind and aim < foe.see, lose: yes}
    """,
    Pass.DEAD_STEP_REMOVAL: """
        bout: {weather: {roll: d10000}, shot: {roll: d6}}
        winner: highest shot
    """,
    Pass.DEAD_VALUE_REMOVAL: SHOTS.replace("repeat: 4", "repeat: 1").replace("d20", "d12"),
    Pass.STALE_VALUE_REMOVAL: SHOTS,
    Pass.IDLE_DECISION_REMOVAL: """
        bout:
          hand: {roll: 4d6}
          boast: {choose: [yes, no], default: hand > foe.hand}
          again: {reroll: hand < 4}
        winner: highest hand
    """,
    Pass.SETTLED_DECISIONS: """
        counters: {gold: 0}
        bout:
          round:
            repeat: 6
            steps:
              find: {roll: d4}
              keep: {choose: [yes, no], default: find + gold > foe.find}
              share: {choose: [yes, no], default: foe.keep and gold > 2}
              pocket: {when: keep and not foe.share, add: {gold: find}}
        winner: highest gold
    """,
    Pass.DELAYED_THROWS: """
        counters: {bid: {shared: yes}}
        bout:
          purse: {roll: d60}
          haggle: {repeat: 6, steps: {rise: {roll: d4, add: {bid: rise}}}}
          pays: {when: purse > bid and purse > foe.purse, win: yes}
    """,
    Pass.DICE_REDUCTION: "bout: {throw: {roll: d6!(>4)}}\nwinner: highest throw",
    Pass.TURNS_AT_ONCE: """
        bout:
          hand: {roll: 3d6}
          turn: {turns: seat order, steps: {again: {reroll: hand < 4}}}
        winner: highest hand
    """,
    Pass.TURN_UNROLLING: """
        counters: {pack: {holds: 1 to 8, start: 4 * all, shared: yes}, hand: {holds: 1 to 8}}
        bout:
          turn:
            turns: seat order
            steps:
              twist:
                repeat: 6
                until: sum(hand) > 13
                steps: {card: {draw: pack, add: {hand: card}}}
              bust: {when: sum(hand) > 17, lose: yes}
        winner: highest sum(hand)
    """,
    Pass.TABULATION: POKER,
    Pass.LONG_SEGMENTS: """
        counters: {health: 25, stance: 0}
        bout:
          round:
            repeat: 5
            steps:
              aim: {roll: d12 + stance}
              settle: {set: {stance: 1 if aim > 9 else 0}}
              guard: {roll: d12}
              blow: {when: aim > foe.guard, roll: d6, add: {foe.health: -blow}}
              fall: {when: health <= 0, lose: yes}
    """,
    Pass.STATELESS_TURNS: POKER,
    Pass.ROUND_SHARING: POKER,
    Pass.EXPRESSION_PROBES: """
        bout:
          aim: {roll: d200}
          luck: {roll: d4}
          hit: {when: aim > 99 and foe.aim < luck, win: yes}
    """,
    Pass.ADDITIVE_ABSTRACTION: """
        counters: {gold: 0}
        bout: {round: {repeat: 9, steps: {find: {roll: d10, add: {gold: find}}}}}
        winner: highest gold
    """,
    Pass.LIKE_ENTRIES: """
        counters: {pack: {holds: standard pack, start: all}}
        bout: {hand: {draw: 3 from pack}}
        winner: highest sum(hand.value * hand.value)
    """,
    Pass.LIST_ABSTRACTION: """
        counters: {hand: {holds: 1 to 12}}
        bout:
          round: {repeat: 5, steps: {die: {roll: d12, add: {hand: die}}}}
        winner: highest sum(hand)
    """,
    Pass.DRAW_REWEIGHTING: """
        counters: {pack: {holds: 1 to 9, start: 3 * all, shared: yes}, hand: {holds: 1 to 9}}
        bout:
          twist: {repeat: 6, until: sum(hand) > 13, steps: {card: {draw: pack, add: {hand: card}}}}
        winner: highest sum(hand)
    """,
    Pass.ROW_MERGING: SHOTS,
    Pass.LIGHT_ROW_REMOVAL: """
        teams: {size: 3}
        bout: {haul: {roll: d6!}, over: {when: sum(team.haul) > sum(foes.haul), win: yes}}
    """,
    Pass.SEAT_SERIALIZATION: "seats: 4\nbout: {aim: {roll: d20}, hit: {when: aim > 14, win: yes}}",
    Pass.SEGMENT_SHARING: SHOTS.replace("repeat: 4", "repeat: 9").replace("d20", "d40"),
    Pass.LOOP_NESTING: LOCKS,
    Pass.MID_TURN_STATES: DAMAGE,
    Pass.TALLYING: """
        counters: {gold: 0}
        bout: {round: {repeat: 5, steps: {find: {roll: d20, add: {gold: find}}}}}
    """,
    Pass.LIKE_CONTESTANTS: """
        seats: 4
        counters: {points: 0}
        bout: {shot: {roll: d6, add: {points: shot}}}
    """,
    Pass.LIKE_TEAMMATES: """
        teams: {size: 3}
        counters: {wind: 3}
        bout:
          heave:
            repeat: forever
            steps:
              pull: {roll: d2 - 1, add: {wind: -pull}}
              spent: {when: wind == 0, lose: yes, quiet: yes}
    """,
    Pass.JOINT_FIGURES: DAMAGE,
}


@pytest.mark.parametrize("shortcut", Pass, ids=lambda each: each.name)
@pytest.mark.slow
def test_each_pass_saves_work(shortcut, monkeypatch):
    """So a switch that does nothing, or a pass that buys nothing, is noticed."""
    rules, spend, spent = written(HELPED[shortcut]), budget.Budget.spend, Counter()
    bout = Matchup(rules, plain(rules, []))

    def counted(self, cells, calls=1):
        before = self.work
        try:
            spend(self, cells, calls)
        finally:
            spent[passes] += before - self.work

    monkeypatch.setattr(budget.Budget, "spend", counted)
    # These bouts are small, so that the test is quick.
    monkeypatch.setattr("tourney.analysis.statespace.sharing.segment_sharing._HARD_WORK", 0)
    refused = {}
    for passes in (ALL_PASSES, ALL_PASSES & ~shortcut):
        refused[passes] = outcome(exact.exact_odds, bout, passes) == "too-many-states"
    assert not refused[ALL_PASSES]
    assert refused[passes] or spent[passes] > 1.15 * spent[ALL_PASSES]
