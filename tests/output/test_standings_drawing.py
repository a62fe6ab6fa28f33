import re

import pytest
from rich.cells import cell_len

import tourney
from support.scripted import WITH_FOULS, chance, hold, knockout, round_robin, script
from support.stage_text import stage_lines
from tourney.model.stages import Measure


def drawn(stages, names, referee, **settings):
    record = hold(stages, names, referee).stages[0]
    return stage_lines(record, **settings)


def test_a_table_shows_tie_breaks_the_cut_and_leavers():
    stages = [round_robin(advance=2, tie_breaks=WITH_FOULS), knockout()]

    def referee(fixture):
        if "D" in fixture.contestants:
            return script("D0! A0, D0! B0, D0! C0")(fixture)
        return script("A9f B0, A3 C0", ["C1 B0"])(fixture)

    assert drawn(stages, "ABCD", referee) == [
        "#  Name  Points  W-D-L  Wins in tie  Fouls",
        "──────────────────────────────────────────",
        "1  A         12  2-0-0                   1",
        "2  C          0  0-1-1            0      0  play-off",
        "╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌ 2 go on ╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌",
        "3  B          0  0-1-1            0      0  play-off",
        "–  D     disqualified",
    ]


def test_a_counter_that_ranks_comes_first_and_points_may_be_hidden():
    stages = [round_robin(rank_by=Measure("fouls", fewest=True))]
    assert drawn(stages, "AB", script("A1f B0"), scored=False) == [
        "#  Name  Fouls  W-D-L",
        "─────────────────────",
        "1  B         0  0-0-1",
        "2  A         1  1-0-0",
    ]


def test_a_leaver_whose_results_stand_keeps_their_figures():
    lines = drawn([round_robin(leavers_count=True)], "AB", script("A4! B1"))
    assert lines[-1] == "–  A          4  0-0-1  disqualified"


@pytest.mark.parametrize("stem", ["Dame Isolde of Harrow ", "騎" * 22, "[bold]\x1b[2J"])
@pytest.mark.parametrize("leavers_count", [False, True])
def test_whole_names_fit_in_80_columns(stem, leavers_count):
    names = [f"{stem}{number}" for number in range(100, 228)]
    stages = [
        round_robin(advance=8, tie_breaks=WITH_FOULS, leavers_count=leavers_count),
        knockout(),
    ]
    record = hold(stages, names, chance(1, most=10, leaving=0.002)).stages[0]
    lines = stage_lines(record)
    assert max(cell_len(line) for line in lines) <= 80
    text = "\n".join(lines)
    assert [text.count(name.replace("\x1b", r"\x1b")) for name in names] == [1] * 128
    assert text.count("disqualified") == sum(line.rank is None for line in record.standings) > 0


def test_a_bye_that_ranks_equal_records_apart_is_shown(tmp_path):
    swiss = "tourney: 1\nextends: joust-5e\ntournament: {lists: {format: swiss}}"
    (path := tmp_path / "swiss.yaml").write_text(swiss)
    text = tourney.load(path).run(fill=11, seed=1).text()
    assert "W-D-L  Bouts won\n" in text
    rows = set(re.findall(r"^ ?(\d+) .* (\d-\d-\d) +(\d)$", text, re.M))
    assert len({row[:2] for row in rows}) > len({row[1] for row in rows}), "none are ranked apart"
    assert len(rows) == len({row[1:] for row in rows})
