"""Problems of meaning are reported beside other errors, unless those errors could be the cause."""

import re
from random import Random

import pytest

from support.commands import ROOT
from support.rule_problems import problems, problems_of

TABLE = "tables: {t: {1 to 3: 1}} | counters: {n: 0}"
MEANING = {"no-row", "never-happens", "zero-divisor", "unset", "not-whole", "no-choice", "nobody"}
MEANING |= {"shared-clash", "goes-on-alone"}
FAULTS = {
    "no-row": "a: {roll: d6} | b: {set: {x: t(a)}}",
    "zero-divisor": "a: {roll: d6} | b: {set: {x: 1 / (a - 1)}}",
    "never-happens": "a: {roll: d6} | b: {when: a > 6, add: {n: 1}}",
    "unset": "a: {roll: d6} | b: {when: a > 3, roll: d4} | c: {set: {x: b}}",
}
SLIPS = ["z: {roll: d6 + nope}", "z: {roll: 2d6r1}", "z: {roll: d6, sya: hi}", "z: {say: '${'}"]


def codes(steps, top=TABLE):
    return [problem.code for problem in problems(steps, top)]


@pytest.mark.parametrize("code", FAULTS)
@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_elsewhere_hides_nothing(slip, code):
    (own,) = codes(slip)
    assert codes(f"{slip} | {FAULTS[code]}") == [own, code]
    assert codes(f"{FAULTS[code]} | {slip}") == [code, own]


@pytest.mark.parametrize(
    "steps",
    [
        "a: {add: {n: nope}} | b: {set: {x: 1 / n}}",
        "a: {add: {nn: 1}} | b: {set: {x: t(n)}}",
        "a: {roll: d6} | z: {when: a > nope, lose: yes} | b: {set: {x: t(a)}}",
        "a: {roll: d6, first: {z: {when: a > nope}, b: {set: {x: t(a)}}}}",
        "r: {repeat: 2, steps: {b: {set: {x: t(r + n)}}, a: {add: {n: nope}}}}",
        "r: {repeat: forever, until: nope, steps: {b: {set: {x: t(r)}}}}",
    ],
    ids=range(6),
)
def test_what_a_faulty_line_might_prevent_is_not_reported(steps):
    assert codes(steps) == ["unknown-name"]


FILES = [path for folder in ("rules", "examples") for path in (ROOT / folder).glob("*.yaml")]
WHOLE = sorted(path for path in FILES if "\nbout:" in path.read_text(encoding="utf-8"))


@pytest.mark.sweep(every=5)
@pytest.mark.parametrize("path", WHOLE, ids=lambda path: path.name)
def test_a_misspelling_in_sound_rules_brings_no_problem_of_meaning(path):
    text, random = path.read_text(encoding="utf-8"), Random(1)
    words = list(re.finditer(r"(?m)^ +(?:when|until|roll|\w+): [^#\n]*?\b([a-z_]{4,})\b", text))
    for word in random.sample(words, min(8, len(words))):
        found = problems_of(f"{text[: word.end()]}zq{text[word.end() :]}")
        if any(problem.code == "unknown-name" for problem in found):
            assert not MEANING & {problem.code for problem in found}, word[0]
