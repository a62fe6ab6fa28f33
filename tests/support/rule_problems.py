"""Puts a rule file through every check."""

import tourney
from support.unchecked_rules import source_of
from tourney.analysis.check.rule_file import check


def problems_of(text):
    try:
        return check(source_of(text.encode(), "rules.yaml")).rules.warnings
    except tourney.TourneyError as refusal:
        return refusal.problems


def problems(steps, top=""):
    """`steps` are the lines of the bout and `top` those above it, each split at " | "."""
    bout = [f"  {line}" for line in steps.split(" | ")]
    return problems_of("\n".join(["tourney: 1", *top.split(" | "), "bout:", *bout]))


def told(problem):
    return f"{problem.message}\n{problem.hint}"
