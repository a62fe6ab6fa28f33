"""Each dice mechanic, in every use of the rules, against plain enumeration and Icepool."""

import re
from random import Random

import icepool
import pytest

import tourney
from support.dice_mechanics import MECHANICS, Mechanic, blown, chances

each_mechanic = pytest.mark.parametrize("mechanic", MECHANICS.values(), ids=MECHANICS)


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
        return tourney.load(tmp_path / "rules.yaml")

    return load


def scores(odds):
    return {int(score): chance for score, chance in odds.data()["points"]["A"].items()}


def furthest(one, other):
    return max(abs(one.get(score, 0) - other.get(score, 0)) for score in {*one, *other})


def in_floats(die):
    return {int(score): ways / die.denominator() for score, ways in die.items()}


@each_mechanic
def test_the_odds_agree(mechanic, load):
    rules = load(mechanic.rules)
    exact = scores(rules.odds("A", "B"))
    assert furthest(exact, chances(mechanic.plainly)) < 1e-9
    assert furthest(exact, in_floats(mechanic.in_icepool())) < 1e-9
    assert furthest(exact, scores(rules.simulate("A", "B", runs=40_000, seed=1))) < 0.01
    assert {warning.code for warning in rules.warnings} <= {"unused"}


def test_roll_and_keep(load):
    odds = load(Mechanic("5d10!!kh3", None, None).rules).odds("A", "B")
    assert odds.data()["mean"]["A"]["points"] == pytest.approx(24.512605, abs=1e-6)
    assert furthest(scores(odds), in_floats(blown(icepool.d10).highest(5, 3))) < 1e-9


@pytest.mark.sweep(every=4)
@each_mechanic
def test_best_play_takes_the_dice_when_they_are_the_better_bet(mechanic, load):
    """Each takes either the roll or a sure score, in secret."""
    odds = chances(mechanic.plainly)
    sure = sum(score * chance for score, chance in odds.items()) // 1 + 0.5
    text = mechanic.rules.replace("bout:\n", "bout:\n  bet: {choose: [dice, sure], secret: yes}\n")
    beats = sum(chance for score, chance in odds.items() if score > sure)
    rules = load(
        text.replace("{points: x}", f"{{points: x if bet == dice else {sure}}}")
        + "tactics: {timid: {bet: sure}}\n"
    )
    solved = rules.solve("A", rules.entrant("B", tactic="timid")).data()
    assert solved["value"]["A"] == pytest.approx(max(beats, 0.5), abs=1e-6)


@pytest.mark.sweep(every=4)
@each_mechanic
def test_real_dice_at_the_table_and_in_an_example(mechanic, load, tmp_path):
    rules, random = load(mechanic.rules), Random(1)
    for _ in range(6):
        game = rules.play([rules.entrant("A", player="Maya"), "B"], seed=1)
        typed, thrown = {}, []
        while not game.view()["bouts"]:
            asked = game.view()["prompt"]
            count, sides = re.match(r"(\d*)d(\d+|F)", asked["dice"]).groups()
            faces = ["-", "0", "+"] if sides == "F" else [*range(1, int(sides) + 1), int(sides)]
            fallen = random.choices(faces, k=int(count or 1))
            thrown += [faces.index(face) + 1 for face in fallen]
            line = " ".join(map(str, fallen))
            typed[asked["step"]] = f"{typed.get(asked['step'], '')} {line}".strip()
            game.enter(line)
        points = game.data()["stages"][0]["bouts"][0]["points"]["A"]
        assert (mechanic.plainly(lambda _, thrown=thrown: thrown.pop(0)), thrown) == (points, [])
        example = f"examples:\n  typed:\n    given: {{A: {typed}, B: {typed}}}\n"
        load(f"{mechanic.rules}{example}    expect: {{A: {{points: {points}}}}}\n")
        assert tourney.run_examples(tmp_path / "rules.yaml").ok
