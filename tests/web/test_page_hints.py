"""The workbench advises on its own controls, and leaves users' text in a message as it is."""

import pytest

import tourney
from tourney.problems import Place, Problem
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.messages import problems_data


def on_page(problem):
    return problems_data([problem])["problems"][0]


def test_the_page_names_its_box_where_the_terminal_names_a_flag():
    _, problems, _ = Sheet("field.csv", [["name"], ["Bo --fast"]]).examined(
        tourney.load("joust"), None
    )
    (problem,) = problems
    assert problem.hint == "add entrants to the roster, or raise the number with --fill"
    assert on_page(problem)["hint"] == "add entrants to the roster, or raise 'Fill up to'"


def test_a_cell_of_the_grid_is_told_by_its_place_and_not_in_the_message():
    sheet = Sheet("field.csv", [["name", "str"], ["Bo", "much"]])
    with pytest.raises(tourney.TourneyError) as refusal:
        sheet.entrants(tourney.load("joust"))
    shown = on_page(refusal.value.problems[0])
    assert (shown["line"], shown["column"]) == (2, 2)
    assert "'much'" in shown["message"]
    assert "Bo" not in shown["message"]


def test_text_that_looks_like_a_flag_or_a_row_is_left_alone():
    message, hint = "nobody is called 3 states (row 2)", "did you mean 'Bo --fast'?"
    shown = on_page(Problem("bad-value", message, Place("field.csv", 2), hint))
    assert (shown["message"], shown["hint"]) == (message, hint)


def test_a_problem_that_is_moved_keeps_both_hints():
    place = Place("base.yaml", 7, quote="  seats: 3")
    problem = Problem("too-few", "too few", place, "use --fill", page_hint="fill up")
    moved = problem.quoting_its_rule()
    assert moved.hint == "the rule is at base.yaml:7:  seats: 3\nuse --fill"
    assert on_page(moved)["hint"] == "the rule is at line 7 of base.yaml:  seats: 3\nfill up"
