"""The shortcuts of exact odds and best play, each with a switch.

No pass changes a figure: it only makes the rows, or the states, fewer. With none, every step is
run on every way that the dice can fall. The tests leave each out in turn, as in
`exact_odds(matchup, ALL_PASSES & ~Pass.TALLYING)`, and compare with plain enumeration. So a new
pass is tested as soon as it is listed here.
"""

from enum import Flag, auto


class Pass(Flag):
    CONSTANT_FOLDING = auto()
    """Evaluates in advance whatever depends only on the options.

    With `blind: no`, the test `blind and aim < 5` is just `no`, so `aim` need not be kept for it.
    See `constant_folding.py`.
    """

    DEAD_STEP_REMOVAL = auto()
    """Skips a step that affects no result and cannot fault.

    A d100 for the weather, which only a `say` reads, is never thrown. See `liveness.py`.
    """

    DEAD_VALUE_REMOVAL = auto()
    """A value that nothing will read again is ignored when rows are compared.

    After `add: {points: hit}`, the rows (hit 1, points 5) and (hit 3, points 5) are alike. See
    `liveness.py`.
    """

    STALE_VALUE_REMOVAL = auto()
    """Ignores the values of a loop's last turn, or a procedure's last use, if the next replaces
    them for everyone who can read them.

    In a loop of `swing: {roll: d20}`, a turn starts in 1 way, not 400. See `liveness.py` and
    `procedure_values.py`.
    """

    IDLE_DECISION_REMOVAL = auto()
    """Takes out a decision that nothing reads and that cannot fault. A boast that depends on both
    hands no longer makes them be known at once. See `idle_decisions.py`."""

    SETTLED_DECISIONS = auto()
    """A small decision that no tactic leaves to chance is run like any other step. Rows are not
    sorted and merged before `default: total < 16`, as before a roll. See `idle_decisions.py`."""

    DELAYED_THROWS = auto()
    """A roll or a choice is put off until it is read. Bidding that ignores the cups is explored
    once, not for each of 63,504 pairs of them. See `delayed_throws.py`."""

    DICE_REDUCTION = auto()
    """Explosions and rerolls are summed up throw by throw. A d6 that explodes on 5 and 6 has some
    200 totals, where it has 2³⁸ paths. See `chained_throws.py`."""

    TURNS_AT_ONCE = auto()
    """Turns that have no bearing on each other are taken as plain steps, so that other passes can
    treat each seat alone. Two who reroll in turn are two tables of 252. See `turn_taking.py`."""

    TURN_UNROLLING = auto()
    """Each turn at one pack gets its own copy of the steps, so that the last is known to be the
    last, and its draws can be reweighted. See `turn_taking.py`."""

    TABULATION = auto()
    """A long formula is worked out once for each set of values that it reads. A hand's rank has
    252 answers, however many rows there are. See `tabulation.py`."""

    EXPRESSION_PROBES = auto()
    """Rows are told apart by what will be worked out from a value, not by the value. If a d20 is
    only read in `aim >= 15`, there are 2 kinds of row, not 20. See `transfer_functions.py`."""

    ADDITIVE_ABSTRACTION = auto()
    """Of counters that are only added to and compared, only the difference is kept. If the most
    points win, 7 to 4 and 5 to 2 are alike. See `additive_abstraction.py`."""

    LIKE_ENTRIES = auto()
    """One entry of a list stands for all that the rules cannot tell from it. If only the cards'
    values are read, two from a pack fall in 91 ways, not 1,326. See `like_entries.py`."""

    LIST_ABSTRACTION = auto()
    """Of a list that is only added to and totalled, only the totals are kept. If a hand is only
    read in `sum(hand.value)`, a 2 and a 7 are like a 4 and a 5. See `transfer_functions.py`."""

    ROW_MERGING = auto()
    """Rows that are alike become one before each roll or choice, and their chances are added. Two
    d6 that are added to a counter leave 11 rows, not 36. See `row_merging.py`."""

    LIGHT_ROW_REMOVAL = auto()
    """Drops very unlikely rows, if there are many.

    Four exploding d6 have totals up to 550, and those above 130 are less likely than 10⁻¹⁶. See
    `row_merging.py`.
    """

    SEAT_SERIALIZATION = auto()
    """Where nobody reads what another writes, the seats take the steps one after another. Four
    who each need 15 on a d20 make at most 160 rows, not 160,000. See `seat_serialization.py`."""

    SEGMENT_SHARING = auto()
    """Steps that see little of the state are run once, and their outcomes are paired with every
    row. An attack that ignores the score is not tried for each score. See `segment_sharing.py`."""

    LONG_SEGMENTS = auto()
    """A segment goes on through steps that change what the rows hold, while they read little of
    it. Ann's reroll is run for her 252 hands, not for 63,504 pairs. Without it, some bouts of many
    rerolls or rounds pass the allowance and are only estimated. See `long_segments.py`."""

    LOOP_NESTING = auto()
    """A whole loop is a segment. Ann's tries at a lock are worked out once, and not again for each
    number of tries that Bob took. See `loop_nesting.py`."""

    ROUND_SHARING = auto()
    """And for the part of a round that ignores the score. A hand of poker dice is worked out once,
    not at 0–0, 1–0, 0–1 and 1–1. See `round_sharing.py`."""

    DRAW_REWEIGHTING = auto()
    """The last seat to draw from a pack is run once, and the chances are adjusted for what the
    others took. Bob's twists are not tried for each of Ann's hands. See `reweighting.py`."""

    MID_TURN_STATES = auto()
    """Rows from different states that have come to be alike go on as one. If 900 states all roll
    for damage next, it is rolled for the few kinds of hit, not for each. See `explorer.py`."""

    STATELESS_TURNS = auto()
    """The reverse: many rows from one state stay rows through a round of `turns`. The 63,504 pairs
    of hands are not 63,504 states, each with its own edges for the reroll. See `explorer.py`."""

    TALLYING = auto()
    """A counter's average is the sum of its average gains, so the counter need not be kept. Three
    d6 of gold average 3.5 + 3.5 + 3.5, with no row for any total. See `tallying.py`."""

    LIKE_CONTESTANTS = auto()
    """Contestants who are identical to the rules share an answer.

    Eight archers with one skill have one table of scores, and their 28 pairings are one bout. See
    `chains.py` and `winners.py`.
    """

    LIKE_TEAMMATES = auto()
    """Teammates who start alike are sorted in each state. It then counts how many of a team of
    four have dropped out, and not which. See `like_teammates.py`."""

    JOINT_FIGURES = auto()
    """One exploration gives who wins, the points, the length and what happens, if that fits. If
    not, each gets its own, which keeps only what it needs. See `exact/bout.py`."""


NO_PASSES = Pass(0)
ALL_PASSES = ~NO_PASSES
