"""Reads character files, using a contest that has a column for most of the values in them."""

import json

from support.unchecked_rules import source_of
from tourney.analysis.check.rule_file import check
from tourney.roster.files import read_roster

NUMBERS = "strength dexterity wisdom proficiency armor_class hit_points animal_handling insight"
FLAGS = "insight_proficient lance_proficient shield_proficient"
RULES = "tourney: 1\nname: Trial\nbout:\n  throw: {roll: d6}\nwinner: highest throw\ncontestant:\n"
RULES += "".join(f"  {column}: -9\n" for column in NUMBERS.split())
RULES += "".join(f"  {column}: no\n" for column in FLAGS.split())


def reader(folder):
    """Returns a function that reads a file as one dict per entrant. `?reason` means unknown."""
    columns = check(source_of(RULES.encode(), "trial.yaml")).rules.columns

    def read(content, name="hero.json", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / name).write_bytes(text.encode(encoding))
        roster = read_roster(folder / name, columns)
        allowed = {"missing-value", *["bad-encoding"] * (encoding == "cp1252")}
        assert {problem.code for problem in roster.warnings} <= allowed
        doubts = [each.message for each in roster.warnings if each.code == "missing-value"]
        return [
            {"name": each.name}
            | {c: value for c, value in each.attributes.items() if c not in each.defaults}
            | {column: f"?{why.reason}" for column, why in each.unknown.items()}
            | ({"warning": doubts[0]} if doubts else {})
            for each in roster.entrants
        ]

    return read
