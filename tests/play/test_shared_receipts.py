"""A ruling on a shared counter is not told as one contestant's."""

import tourney

RULES = """tourney: 1
counters: {water: {start: 0, shared: yes}, grit: 0}
bout: {dig: {roll: d6, add: {water: dig, grit: dig}}}
"""


def test_a_receipt_says_whose_counter_it_is(tmp_path):
    (path := tmp_path / "contest.yaml").write_text(RULES, encoding="utf-8")
    game = tourney.load(path).play_bout("Ann", "Bob", seed=1)
    assert "The shared water gets +3" in game.enter("add Ann water +3").text()
    assert "The shared water is set to 1" in game.enter("set Ann water 1").text()
    assert "Ann gets +3 grit" in game.enter("add Ann grit +3").text()
