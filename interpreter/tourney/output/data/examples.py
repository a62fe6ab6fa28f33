"""What `test` found, as JSON data."""

from typing import Any

from tourney.analysis.check.examples.testing import ExampleResults
from tourney.output.analysis.chances import chance_data
from tourney.output.data.problems import problem_data


def tested_data(file: ExampleResults) -> dict[str, Any]:
    examples = [
        {
            "name": r.example.name,
            "passed": not r.failed,
            "problems": list(map(problem_data, r.problems)),
            "chances": list(map(chance_data, r.chances)),
        }
        for r in file.runs
    ]
    return {
        "file": file.file,
        "problems": list(map(problem_data, file.problems)),
        "examples": examples,
        "unreached": list(file.unreached),
    }
