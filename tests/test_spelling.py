"""Plurals, and that a file's name in a printed command can be typed back as it stands."""

import subprocess
import sys

import pytest

from tourney.spelling import counted, quoted

NAMES = ["night.save", "our night.save", "Ann's.save", "a&b(2);c.save", "Zoë", r"games\n", "$5 !"]


@pytest.mark.parametrize("name", NAMES)
def test_the_systems_own_shell_reads_the_name_back(name):
    command = f'{quoted(sys.executable)} -c "import sys; print(ascii(sys.argv[1:]))" {quoted(name)}'
    said = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
    assert said.strip() == ascii([name])


def test_windows_is_never_given_the_single_quotes_that_cmd_would_keep(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert [quoted(name) for name in (r"C:\games\n.save", "$5")] == [r'"C:\games\n.save"', '"$5"']


@pytest.mark.parametrize(
    ("number", "noun", "said"),
    [
        (1, "pass", "1 pass"),
        (0, "bout", "0 bouts"),
        (2, "pass", "2 passes"),
        (2, "volley", "2 volleys"),
        (2000, "sally", "2,000 sallies"),
    ],
)
def test_a_count_has_its_noun_in_the_right_number(number, noun, said):
    assert counted(number, noun) == said
