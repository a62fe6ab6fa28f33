import pytest
from rich.cells import cell_len

from support.scripted import chance, favourites, hold, knockout, numbered, round_robin, script
from support.stage_text import stage_lines


def drawn(stages, names, referee, **settings):
    record = hold(stages, names, referee).stages[0]
    return "".join(f"\n{line}" for line in stage_lines(record, **settings)) + "\n"


def test_seeds_scores_a_bye_and_a_bout_fought_again():
    expected = """
    1 A           bye ───────────┐
                ┌─ Final ────────┴───┐
                │   1 A            4 │
                │ ▸ 3 C           10 ├─ ★ champion
                └────────────────┬───┘
┌─ Semi-final ───────┐           │
│   2 B            1 │           │
│ ▸ 3 C            2 ├───────────┘
└─ after 1 draw ─────┘
"""
    assert drawn([knockout()], "ABC", script("B3 C3, A4 C10", ["C2 B1"])) == expected


def test_leavers_lots_and_a_walkover_without_scores():
    expected = """
┌─ Semi-final ─────────────────┐
│ ✗ 1 A                        │╌╌╌╌╌╌╌╌╌╌╌┐
│ ✗ 4 D                        │           ╎
└─ ✗ disqualified ─────────────┘           ╎
                ┌─ Final ──────────────────┴───┐
                │     —                        │
                │ ▸ 3 C                        ├─ ★ champion
                └─ walkover ───────────────┬───┘
┌─ Semi-final ─────────────────┐           │
│   2 B                        │           │
│ ▸ 3 C                        ├───────────┘
└─ by lots after 11 draws ─────┘
"""
    assert drawn([knockout()], "ABCD", script("A0! D0!"), scored=False) == expected


def test_a_stage_that_stops_early_is_several_trees():
    expected = """
┌─ Round 1 ─────┐
│ ▸ 1 1       1 ├─ ▸ goes on
│   4 4       0 │
└───────────────┘
┌─ Round 1 ─────┐
│ ▸ 2 2       1 ├─ ▸ goes on
│   3 3       0 │
└───────────────┘
"""
    assert drawn([knockout(advance=2), round_robin()], numbered(4), favourites) == expected


def test_a_round_robin_has_no_bracket():
    assert "┌" not in drawn([round_robin()], "12", favourites)


@pytest.mark.parametrize("size", [2, 3, 8, 13, 65, 128])
@pytest.mark.parametrize("stem", ["Dame Isolde of Harrow ", "騎" * 22, "[bold]\x1b[2J"])
def test_whole_names_fit_in_80_columns(size, stem):
    names = [f"{stem}{100 + number}" for number in range(size)]
    (record,) = hold([knockout()], names, chance(size, most=10, leaving=0.2)).stages
    lines = stage_lines(record)
    assert max(cell_len(line) for line in lines) <= 80
    text = "\n".join(lines)
    sides = [name for each in record.bracket for match in each.matches for name in match.sides]
    for name in names:
        assert text.count(name.replace("\x1b", r"\x1b")) == sides.count(name)


def test_a_name_is_cut_short_where_nothing_else_will_fit():
    lines = drawn([knockout()], ["1" * 60, "2"], favourites, width=40).splitlines()
    assert lines[2] == "│   1 111111111111111111111111111…  0 │"
