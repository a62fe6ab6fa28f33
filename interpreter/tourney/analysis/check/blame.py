"""Moves a problem to the house rule, or the `--set`, that brought it about."""

import re
from collections.abc import Mapping
from dataclasses import replace

from tourney.problems import Place, Problem
from tourney.spelling import fold


def blamed(problem: Problem, touched: Mapping[str, Place], otherwise: Place) -> Problem:
    """`problem` arose when the names in `touched` were changed, in the file of `otherwise`."""
    spot = problem.place
    changes = {fold(name): place for name, place in touched.items()}
    # Look for a changed name among the problem's subjects first, and then on the rule's line.
    words = map(fold, [*problem.subjects, *re.findall(r"\w+", spot.quote)])
    cause = next((changes[word] for word in words if word in changes), otherwise)
    if problem.code in ("unknown-name", "unknown-label", "unknown-decision"):
        problem = replace(problem, hint="change or remove that rule too", page_hint=None)
    message = f"with this change, {problem.message}"
    return replace(problem.quoting_its_rule(), message=message, place=cause)
