"""The workbench's form changes one thing in a file's text, and nothing else."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tourney.syntax.yaml.editing import CannotEdit, value_at, with_key, with_value

CASES = [
    ("x: 1", "4", "x: 1\noptions:\n  a: 4\n"),
    ("x: 1  # one\n# end\n", "4", "x: 1  # one\noptions:\n  a: 4\n# end\n"),
    ("x: >\n  é李\n  more\n", "4", "x: >\n  é李\n  more\noptions:\n  a: 4\n"),
    ("x:\n- 1\n", "4", "x:\n- 1\noptions:\n  a: 4\n"),
    ("options:  # dials\n  # b: 2\nx: 1\n", "4", "options:  # dials\n  a: 4\n  # b: 2\nx: 1\n"),
    ("options:\n  ## A\n  # a: 2\nx: 1\n", "4", "options:\n  a: 4\n  ## A\n  # a: 2\nx: 1\n"),
    ("options:\n  a: 3\n  # a: 2\n", "4", "options:\n  a: 4\n  # a: 2\n"),
    ("x:\n  # a: 2\n  b: 1\n", "4", "x:\n  # a: 2\n  b: 1\noptions:\n  a: 4\n"),
    ("options:\n    b: 1 # b\n\nx: 1\n", "4", "options:\n    b: 1 # b\n    a: 4\n\nx: 1\n"),
    ("x: 🐎\noptions:\n  a: 2   # two\n", "4", "x: 🐎\noptions:\n  a: 4   # two\n"),
    ("options:\n  a:\n  b: 1\n", "4", "options:\n  a: 4\n  b: 1\n"),
    ("options:\n  a: {default: 2, about: A}\n", "4", "options:\n  a: {default: 4, about: A}\n"),
    ("options:\n  a:\n    about: A\n", "4", "options:\n  a:\n    about: A\n    default: 4\n"),
    ("options:\n  a:\n  - p\n  - q\n  b: 1\n", ["r"], "options:\n  a: [r]\n  b: 1\n"),
    ("options: {b: 1}\n", "4", "options: {a: 4, b: 1}\n"),
    ("options: {}\n", "4", "options: {a: 4}\n"),
    ('{"x": 1}\n', "4", '{options: {a: 4}, "x": 1}\n'),
    ("x: 1\noptions:\n  a: 2\n", None, "x: 1\n"),
    ("x: 1\n", None, "x: 1\n"),
    ("options:\n  a: 2\n  b: 1\n", None, "options:\n  b: 1\n"),
    ("options:\n  a: 2  # why\nx: 1\n", None, "options:\n  # why\nx: 1\n"),
    ("options:\n  a:\n    default: 2\nx: 1\n", None, "x: 1\n"),
    ("options:\n  a: {default: 2, about: A}\n", None, "options:\n  a: {about: A}\n"),
    ("options: {a: 2, b: 1}\n", None, "options: {b: 1}\n"),
    ("x: 1\noptions: {a: 2}\n", None, "x: 1\n"),
]


def with_option(text, value):
    declared = isinstance(value_at(text, ["options", "a"]), dict)
    return with_value(text, ["options", "a", *["default"] * declared], value)


@pytest.mark.parametrize(("before", "value", "after"), CASES)
def test_only_that_option_changes(before, value, after):
    assert with_option(before, value) == after


@pytest.mark.parametrize(
    "text",
    [
        "options:\n  b: &n 1\n  a: *n\n",
        "options:\n  a: &n 1\n  b: *n\n",
        "options: [a]\n",
        "options:\n  a:\n  - p  # why\n  - q\n",
    ],
)
def test_what_would_change_more_than_that_is_refused(text):
    with pytest.raises(CannotEdit):
        with_option(text, "4")


def test_an_item_of_a_list_and_a_key_change_in_place():
    text = "t:\n  1 to 3: [a,  b]  # low\n  4: [c, d]\n"
    assert with_value(text, ["t", "1 to 3", 1], "x, y") == text.replace(" b]", " 'x, y']")
    assert with_key(text, ["t", "1 to 3"], "3 or less") == text.replace("1 to 3", "3 or less")


@given(st.sampled_from(CASES), st.text(st.characters(categories=("L", "N", "P", "S", "Zs"))))
def test_any_text_reads_back_as_typed(case, typed):
    option = yaml.load(with_option(case[0], typed), yaml.BaseLoader)["options"]["a"]
    assert (option["default"] if isinstance(option, dict) else option) == typed
