"""A word that the language has gained never takes a name from a stored file."""

import pytest

from support.commands import data

GAINED = [
    *("next", "previous", "actor", "nobody", "gm", "who", "from", "reverse", "random"),
    *("draw", "take", "swap", "holds", "copies", "all", "any", "none", "count", "those", "of"),
    *("different", "shift", "ranking", "by_sets", "with_highest", "value", "labels"),
    *("do", "procedures", "for", "moment", "challenge", "success", "chances", "best_of"),
]
"""Each was free for a file's own use in the releases."""

USES = {
    "option": """
options: {WORD: 2}
bout:
  lap: {repeat: WORD, steps: {toss: {roll: d6 + WORD, add: {points: toss}}}}""",
    "column": """
contestant: {WORD: {default: 1, npc: d1 + 2}}
bout:
  turn: {turns: highest WORD, steps: {toss: {roll: d6 + foe.WORD, add: {points: toss}}}}
  stake: {choose: 0 to WORD, add: {points: stake}}""",
    "value": """
bout:
  toss: {roll: 2d6, set: {WORD: toss + 1}}
  lead: {when: WORD > foe.WORD, add: {points: WORD}}""",
    "table": """
tables: {WORD: {1 to 3: 1, 4 or more: 5}}
bout:
  toss: {roll: d6, add: {points: WORD(toss)}}""",
    "menu": """
menus: {WORD: {high: {WORD: 2}, low: {WORD: 3}, wide: {reach: 1}}}
bout:
  aim: {choose: WORD, add: {points: aim.WORD + aim.reach}}""",
    "label": """
bout:
  aim: {choose: [WORD, wide], default: WORD if seat == 1 else wide}
  hit: {when: aim == WORD, add: {points: seat}}""",
}


@pytest.mark.sweep(every=23)
@pytest.mark.parametrize("word", GAINED)
@pytest.mark.parametrize("use", USES)
def test_it_plays_as_it_would_under_any_other_name(use, word, tmp_path):
    def points(name):
        path = tmp_path / "own.yaml"
        path.write_text("tourney: 1\ncounters: {points: 0}" + USES[use].replace("WORD", name))
        return data("bout", path, "--seed", 4)["points"]

    scored = points("plain")
    assert any(scored.values())
    assert points(word) == scored
