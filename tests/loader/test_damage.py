"""A shipped file with a slip in it either runs, or is refused with a line to look at."""

import re
from random import Random

import pytest

import tourney
from support.card_game import CARD_GAME
from support.commands import ROOT
from support.unchecked_rules import as_rules, source_of
from tourney.analysis.check.rule_file import check

FILES = [*sorted((ROOT / "rules").glob("*.yaml")), *sorted((ROOT / "examples").glob("*.yaml"))]


def damaged(text, random):
    lines = [line for line in text.splitlines() if line.strip() and line.lstrip()[0] != "#"]
    at, other = random.randrange(len(lines)), random.randrange(len(lines))
    line, words = lines[at], list(re.finditer(r"\w+", lines[at]))
    word = random.choice(words) if words else re.match("", line)
    letters = random.sample(word[0], len(word[0]))
    stranger = random.choice(re.findall(r"\w+", "\n".join(lines)))
    match random.randrange(4):
        case 0:
            del lines[at]
        case 1:
            lines[at], lines[other] = lines[other], line
        case 2:
            lines[at] = random.choice([f" {line}", f"  {line}", line[1:], line[2:]])
        case 3:
            slip = random.choice(["", word[0][1:], "".join(letters), stranger])
            lines[at] = line[: word.start()] + slip + line[word.end() :]
    return "\n".join(lines)


def outcome(text):
    try:
        ruleset = check(source_of(text.encode(), "damaged.yaml")).rules
        rules, teams = as_rules(ruleset), ruleset.teams
        seats = ruleset.seats.low * (teams.size if teams and teams.together else 1)
        rules.bout(*(rules.entrant(f"No. {n}") for n in range(seats)), seed=1).text()
    except tourney.TourneyError as refusal:
        errors = [problem for problem in refusal.problems if problem.severity == "error"]
        for problem in errors:
            assert problem.place.file == "damaged.yaml", problem
            assert 0 < problem.place.line <= text.count("\n") + 1, problem
        return errors[0].code
    return "ran"


@pytest.mark.sweep(every=5)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_damaged_file_runs_or_gives_a_located_error(path):
    text, random = path.read_text(encoding="utf-8"), Random(1)
    tries = 25 if path.stem in ("joust", "foot", "joust-5e") else 8
    assert {outcome(damaged(text, random)) for _ in range(tries)} - {"ran"}


@pytest.mark.sweep(every=20)
@pytest.mark.parametrize("seed", range(20))
def test_damage_to_lists_people_and_procedures(seed):
    random = Random(seed)
    assert {outcome(damaged(CARD_GAME, random)) for _ in range(15)} - {"ran"}
