"""A house rule reaches a step by its name alone, and swaps a table for a formula."""

from pathlib import Path

import pytest

import tourney
from support.commands import call
from support.unchecked_rules import source_of
from tourney.loader.shipped import shipped
from tourney.loader.source.files import Source, read_source
from tourney.loader.source.origins import origin
from tourney.loader.step_paths import lines_at, long_form, step_paths
from tourney.syntax.yaml.schema import as_plain
from tourney.workbench.editor.completion import offers


def text(body: str, base: str = "joust") -> str:
    return f"tourney: 1\nextends: {base}\n{body}\n"


def merged(body: str, base: str = "joust") -> Source:
    return source_of(text(body, base).encode(), "house.yaml")


def rules_of(body: str, base: str = "joust") -> str:
    source = merged(body, base)
    assert not source.problems
    return str({key: as_plain(line.value) for key, line in source.top.entries.items()})


def listed(body: str, *path: str, base: str = "joust") -> list[str]:
    source = merged(body, base)
    assert not source.problems
    return [*lines_at(source.top.entries, path)]


def written(folder: Path, body: str, base: str = "joust") -> str:
    (folder / "house.yaml").write_text(text(body, base), encoding="utf-8")
    return str(folder / "house.yaml")


def refused(folder: Path, body: str, base: str = "joust") -> tourney.Problem:
    with pytest.raises(tourney.TourneyError) as refusal:
        tourney.load(written(folder, body, base))
    (problem,) = refusal.value.problems
    assert problem.place.file.endswith("house.yaml")
    return problem


@pytest.mark.parametrize("base", shipped())
def test_the_short_form_means_what_the_long_form_does(base: str) -> None:
    paths = sorted(step_paths(read_source(base).top.entries), key=len)
    for *steps, name in {paths[-1], *(path for path in paths if path[0] != "bout")}:
        for line in (f"{name}: {{say: Ho}}", f"remove: {name}", f"x: {{before: {name}, say: Ho}}"):
            long = long_form(tuple(steps)).replace("...", f"{{{line}}}")
            assert rules_of(f"bout: {{{line}}}", base) == rules_of(long, base)


def test_a_neighbour_may_be_new_and_come_later() -> None:
    body = "bout: {c: {after: b, say: C}, a: {after: marshal, say: A}, b: {after: a, say: B}}"
    assert listed(body, "bout", "tilt", "steps")[-4:] == ["marshal", "a", "b", "c"]


def test_levels_may_be_skipped_beneath_a_name() -> None:
    short = rules_of("bout: {unhorsed: {say: Ho}}")
    assert rules_of("bout: {tilt: {steps: {unhorsed: {say: Ho}}}}") == short
    assert rules_of("bout: {strike: {first: {unhorsed: {say: Ho}}}}") == short


def test_lines_take_effect_from_the_top() -> None:
    assert listed("bout: {marshal: {after: tilt}, tilt: {remove: yes}}", "bout") == ["marshal"]


def test_leaving_a_loop_is_told_as_a_change() -> None:
    (change,) = origin(merged("bout: {marshal: {after: tilt}}")).amendments
    assert change.name == "marshal"


def test_a_step_that_moves_and_changes_loses_its_old_words() -> None:
    for change, keeps_words in (("say: Ho", True), ("when: fouls > 4", False)):
        source = merged(f"bout: {{tilt: {{steps: {{marshal: {{after: tilt, {change}}}}}}}}}")
        assert ("explain" in lines_at(source.top.entries, ("bout", "marshal"))) == keeps_words


@pytest.mark.parametrize("removal", ["tilt: {steps: {remove: marshal}}", "remove: marshal"])
def test_a_removed_name_starts_afresh(removal: str) -> None:
    body = f"bout: {{marshal: {{after: tilt, say: Ho}}, {removal}}}"
    assert listed(body, "bout", "marshal") == ["say"]


@pytest.mark.parametrize(
    ("body", "code", "hint"),
    [
        ("bout: {missed: {after: tilt, say: Ho}}", "duplicate-name", "{first: {missed: ...}}"),
        ("bout: {missed: {after: aim, say: Ho}}", "duplicate-name", "a name of its own"),
        ("afterwards: {missed: {say: Ho}}", "duplicate-name", "under 'bout'"),
        ("bout: {unhorsd: {say: Ho}}", "unknown-name", "did you mean 'unhorsed'?"),
        ("bout: {x: {after: strik, say: Ho}}", "unknown-name", "did you mean 'strike'?"),
        ("bout: {strike: {after: missed}}", "conflict", "outside it"),
        ("bout: {x: {after: missed, when: force > 9, who: foe, say: Ho}}", "unknown-key", "a case"),
        ("bout: {marshal: {remove: yes}, x: {after: marshal}}", "unknown-name", "this first"),
        ("formulas:\n  bonus(a, b): a + b", "bad-call", "bonus(dexterity)"),
        ("formulas:\n  strike_points(a, b): 2 if a == brokn else 1", "unknown-label", "broken"),
    ],
)
def test_a_slip_is_one_error_in_the_house_rule(
    tmp_path: Path, body: str, code: str, hint: str
) -> None:
    problem = refused(tmp_path, body)
    assert (problem.code, hint in problem.hint) == (code, True)


def test_only_the_bout_reaches_other_sections(tmp_path: Path) -> None:
    problem = refused(tmp_path, "afterwards: {x: {after: stance, say: Ho}}", "foot")
    assert "under 'bout'" in problem.hint


def test_steps_that_wait_for_each_other_are_refused() -> None:
    assert merged("bout: {a: {after: b, say: A}, b: {after: a, say: B}}").problems


def test_a_name_that_occurs_twice_needs_the_long_form(tmp_path: Path) -> None:
    twice = "tourney: 1\nbout: {a: {steps: {x: {roll: d6}}}, b: {steps: {x: {roll: d8}}}}"
    (tmp_path / "twice.yaml").write_text(twice, encoding="utf-8")
    house = written(tmp_path, "bout: {x: {remove: yes}}", "twice.yaml")
    (problem,) = read_source(house).problems
    assert problem.code == "ambiguous"
    assert "bout: {b: {steps: {x: ...}}}" in problem.hint


def test_formulas_stand_in_for_tables(tmp_path: Path) -> None:
    body = """
formulas:
  bonus(score): floor((score - 10) / 2)
  location(n): shield if n > 9 else body if n > 2 else miss if n > 1 else foul
  strike_points(lance, spot): (5 if lance in [broken, shattered] else 0) + reach(spot, body)
  reach(a, b): 1 if a == b else 2
examples:
  all_three:
    given:
      Job: {strength: 16, charge: 3 1 9}
      Betyn: {charge: 10 1 3}
    expect:
      Job: {force: 4, hit: body, points: 6}
      Betyn: {lance_whole: yes, points: 2}
"""
    assert "1 example passed" in call("test", written(tmp_path, body)).stdout


def test_two_parameters_may_be_different_labels(tmp_path: Path) -> None:
    body = """
formulas:
  same(a, b): {is: a == b, labels: [oak, ash]}
bout:
  unlike: {before: charge, when: 'same(oak, oak) and not same(oak, ash)', add: {points: 3}}
examples:
  it: {given: {Job: {charge: 4 1 1}, Betyn: {charge: 4 1 1}}, expect: {Job: {unlike: yes}}}
"""
    assert "1 example passed" in call("test", written(tmp_path, body)).stdout


def test_a_table_stands_in_for_a_formula(tmp_path: Path) -> None:
    body = "tables: {bonus: {9 or less: 0, 10 or more: 3}}"
    assert "bonus(score)" not in listed(body, "formulas", base="wrestling")
    assert "10 or more" in call("explain", written(tmp_path, body, "wrestling")).stdout


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("  unhorsed:\n    add:\n      poi", "points: "),
        ("  lance_sh", "lance_shattered: "),
        ("  strike:\n    first:\n      fou", "fouled: "),
        ("  bow:\n    after: mar", "marshal"),
    ],
)
def test_completion_knows_the_short_form(typed: str, offer: str) -> None:
    found = offers("house.yaml", text("bout:") + typed, "")[1]
    assert offer in [each.word for each in found]


@pytest.mark.parametrize("base", ["joust", "wrestling"])
def test_the_sample_in_a_new_file_works(tmp_path: Path, base: str) -> None:
    file = tmp_path / "new.yaml"
    call("new", base, str(file))
    started = file.read_text(encoding="utf-8")
    sample = started[started.index("# bout:\n") : started.index("#\n# These are the names")]
    file.write_text(started + sample.replace("# ", ""), encoding="utf-8")
    tourney.load(str(file))
    assert [each.how for each in origin(read_source(str(file))).amendments] == ["changed"]


def test_steps_given_to_a_case_are_marked_apart_from_it(tmp_path: Path) -> None:
    body = "bout: {missed: {steps: {sway: {roll: d6}}}, jeer: {after: sway, say: Boo}}"
    handout = call("explain", written(tmp_path, body)).stdout
    assert "[changed] Missed" in handout
    assert "[new] Jeer" in handout
    assert "@" not in handout
