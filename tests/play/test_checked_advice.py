"""A live game's odds and hints rest on checked figures."""

from click.testing import CliRunner

from support.planted_faults import copying_all_seats_counts
from tourney.cli import main


def said(folder, rules, typed):
    (path := folder / "rules.yaml").write_text(f"tourney: 1{rules}", encoding="utf-8")
    (roster := folder / "two.csv").write_text("name,player\nAnn,Pia\nBob,Quin\n", encoding="utf-8")
    arguments = "play", path, "--roster", roster, "--save", folder / "game.save", "--seed", 1
    output = CliRunner().invoke(main, list(map(str, arguments)), input=typed).stdout
    return " ".join(output.split())


def test_wrong_odds_give_way_to_an_estimate_and_say_why(tmp_path, monkeypatch):
    copying_all_seats_counts(monkeypatch)
    rules = """
bout:
  arm: {roll: d6}
  skip: {repeat: arm, steps: {splash: {say: it skips}}}
winner: highest skip
"""
    text = said(tmp_path, rules, "odds\n")
    assert "tourney is at fault" in text
    assert "in 20,000 trials" in text


def test_a_hint_knows_what_the_foe_chose_in_an_earlier_turn(tmp_path):
    rules = """
bout:
  turn:
    turns: seat order
    steps:
      pose: {choose: [crane, tiger, snake], default: random}
winner: highest (1 if (pose == foe.pose) == (seat == 2) else 0)
"""
    assert "snake 100%" in said(tmp_path, rules, "snake\nhint\n")
