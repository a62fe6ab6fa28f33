"""Whatever the rules, the arithmetic that an account shows is true."""

import re
from collections import Counter
from random import Random

import pytest

import tourney
from support.printed_arithmetic import Uncheckable, value_of
from support.random_rule_files import rule_file
from support.unchecked_rules import as_rules, load_bytes

DICE = (
    "d6|3d3!!kh2|3d4!(>=3)|4d3!3dl1|2d2!!min3|4dF|3dF!!|3d6min3|3d4ro<=2|2d3rr1|d3!!ro1"
    "|(n)d4|successes(4d3! >= 2)|successes(3d3!! > 3)|blow"
)
NUMBERS = (
    "0|1|2|-3|0.5|n|luck|-luck|edge|successes(hand > 2)|largest_set(hand)|highest_die(hand, 2)"
    "|sets(hand)|set_face(hand)|longest_run(hand)|lowest_die(hand, 6)"
)
FORMS = (
    "({} + {})|({} - {})|({} - {} + {})|({} * {})|({} / 2)|({} / 4 * {})|(-({}))|floor({})|ceil({})"
    "|round({})|abs({})|min({}, {})|max({}, {})|max({}, {}, {})|min({}, {}, {})|clamp({}, 1, 4)"
    "|remainder({}, 3)|({} if n > 2 else {})"
)
TESTS = (
    "{} < {}|{} >= {}|{} != {}|{} == {}|{} <= {} < {}|not {} > {}|{} > {} and {} > {}"
    "|{} < {} or {} < {}"
)


def filled(random, forms, words, depth):
    form = random.choice(forms.split("|"))
    parts = (
        filled(random, FORMS, words, depth - 1)
        if depth and random.random() < 0.5
        else random.choice(words.split("|"))
        for _ in range(form.count("{}"))
    )
    return form.format(*parts)


def sums(random):
    """Sound rules that are dense with arithmetic."""
    thrown = f"{DICE}|{NUMBERS}"
    return f"""
        tourney: 1
        contestant: {{n: {{default: 2, npc: d3}}}}
        counters: {{points: 0}}
        formulas: {{edge: n * 2 - points, blow: d4 + edge}}
        bout:
          round:
            repeat: 3
            steps:
              luck: {{roll: d4 - 2}}
              hand: {{roll: "{random.choice(["5d4", "4d3!", "4d3!!kh2", "4dF", "4d6min2"])}"}}
              again: {{reroll: hand < 2, up_to: 2}}
              throw:
                roll: {filled(random, FORMS, thrown, 2)} + {random.choice(DICE.split("|"))}
                advantage: luck > 0
              test: {{roll: "{filled(random, TESTS, thrown, 1)}"}}
              worth: {{set: {{figure: "{filled(random, FORMS, NUMBERS, 2)}"}}}}
              boost: {{add: {{figure: "{filled(random, FORMS, NUMBERS, 1)}"}}}}
              judge:
                first:
                  good: {{when: "{filled(random, TESTS, NUMBERS, 1)}", say: good}}
                  bad: {{say: bad, add: {{points: 1}}}}
        winner: highest throw + figure + hand
    """


def recheck(bout, tally):
    for event in bout.data()["events"]:
        working, value = event.get("working"), event.get("value", True)
        if not working or working == "yes" or event.get("capped"):
            continue
        if isinstance(value, str | list) or (event["kind"] == "roll" and "value" not in event):
            continue
        try:
            found = value_of(working)
        except Uncheckable:
            continue
        # Whichever way a condition went, the comparison that is shown for it is a true one.
        assert float(found) == pytest.approx(1 if isinstance(value, bool) else value), event
        tally[event["kind"]] += 1
    for format in ("text", "markdown", "html"):
        bout.render(format, aloud=True)
    assert not re.search(r"[×<>≤≥≠→\[]", bout.text(aloud=True))
    for figure, working in re.findall(r"Figure (−?[\d.]+) \((.*)\)$", bout.text(width=999), re.M):
        if not re.search(r" → |\.\d{6}", working):
            assert float(value_of(working)) == pytest.approx(float(figure.replace("−", "-")))
            tally["folded"] += 1


def bouts(texts):
    for seed, text in enumerate(texts):
        try:
            rules = as_rules(load_bytes(text.encode(), "rules.yaml"))
            yield rules.bout(rules.entrant("Ann"), rules.entrant("Bob"), seed=seed)
        except tourney.TourneyError:
            continue


@pytest.mark.parametrize("files", [16, pytest.param(40, marks=pytest.mark.slow)])
def test_dense_arithmetic_adds_up(files):
    tally = Counter()
    for bout in bouts(sums(Random(seed)) for seed in range(files)):
        recheck(bout, tally)
    assert min(tally[kind] for kind in ("roll", "set", "add", "say", "folded")) > 1.25 * files


@pytest.mark.slow
@pytest.mark.parametrize("files", [40, 100])
def test_the_workings_of_any_rule_file_add_up(files):
    tally = Counter()
    for bout in bouts(rule_file(Random(seed), 0) for seed in range(files)):
        recheck(bout, tally)
    assert tally.total() > 0.3 * files


@pytest.mark.parametrize(
    ("working", "value"),
    [
        ("3d6[6+2 (1) 1→3]−(2, raised to 3)×2", 5),
        ("higher of 4dF[+ − 0 +] and 2 dice[6 6]/4", 1),
        ("7 > 2×4", False),
    ],
)
def test_the_checker_reads_as_a_person_would(working, value):
    assert value_of(working) == value
