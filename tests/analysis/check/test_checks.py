"""The checks of meaning find real faults, and raise no false alarms."""

import json
import re
from random import Random

import pytest

import tourney
from support.commands import call
from support.random_rule_files import rule_file
from support.unchecked_rules import load_bytes, source_of
from tourney.analysis.check.lints.unreachable import unreachable
from tourney.analysis.check.rule_file import check
from tourney.analysis.check.trials.trial_bouts import fight_trials

TOP = {
    "T": "tables: {t: {1 to 3: 1, 4 to 6: 2}}",
    "N": "counters: {n: 0}",
    "C": "counters: {n: {carry: yes}}",
    "M": "contestant: {m: {default: 3, range: 0 to 8}}",
}


def problems(steps, top=""):
    """`steps` are the lines of the bout; a letter in `top` stands for a section in TOP."""
    sections = [TOP.get(line, line) for line in top.split(" | ")]
    bout = [f"  {line}" for line in steps.split(" | ")]
    text = "\n".join(["tourney: 1", *sections, "bout:", *bout])
    try:
        return check(source_of(text.encode(), "rules.yaml")).rules.warnings
    except tourney.TourneyError as refusal:
        return refusal.problems


A = "a: {roll: d6} | "
FAULTS = [
    ("no-row", "a: {roll: d6 + 2} | b: {set: {x: t(a)}}", "T", "7 or 8"),
    ("no-row", "a: {set: {x: t(m + 1)}}", "T | M", "m is"),
    ("no-row", "a: {roll: d6 / 2 + 2} | b: {say: '${t(a)}'}", "T", "3.5"),
    ("no-row", "r: {repeat: 30, steps: {a: {set: {x: t(ceil(r / 4))}}}}", "T", "r is 25"),
    ("no-row", "r: {repeat: 30, steps: {a: {add: {n: 1}}}} | b: {set: {x: t(n)}}", "T | N", "30"),
    ("no-row", "a: {choose: 0 to 6} | b: {set: {x: t(a)}}", "T", "a is 0"),
    ("no-row", A + "b: {set: {x: t(count(everyone) + 3)}}", "T | seats: 2 to 8", "7"),
    ("no-row", "a: {roll: d6}", "T | winner: highest a | ceremony: {c: {roll: t(d8)}}", "7 or 8"),
    ("overlap", "a: {set: {x: u(1)}}", "tables: {u: {1 to 4: 1, 3+: 2}}", "3 to 4"),
    ("zero-divisor", A + "b: {set: {x: 1 / (a - foe.a)}}", "", "foe.a is"),
    ("zero-divisor", A, "M | winner: highest a / m", "m is 0"),
    ("unset", A + "b: {when: a > 1, roll: d4} | c: {set: {x: b}}", "", "a is 1"),
    ("not-set-yet", "b: {when: a > 1} | a: {roll: d6}", "", "rules.yaml:5"),
    ("no-choice", A + "b: {choose: 2 to a}", "", "a is 1"),
    ("endless", "r: {repeat: forever, steps: {a: {roll: d6}, b: {when: a > 6, win: yes}}}", "", ""),
    (
        "secret",
        "a: {secret: yes, choose: [odd, even]}",
        "tactics: {sly: {a: {pick: foe.a}}}",
        "secret",
    ),
]
DOUBTS = [
    ("never-happens", "a: {roll: d10} | b: {when: a == 11}", "", "at most 10"),
    ("never-happens", "a: {roll: 2d6 + m} | b: {when: a > 20}", "M", "at most 20"),
    ("never-happens", A + "g: {when: a > 4, steps: {b: {when: a < 3}}}", "", "around it"),
    ("never-happens", A + "b: {first: {c: {}, d: {when: a > 3}}}", "", "'c' above it"),
    ("never-happens", "a: {add: {n: 1}} | b: {when: n > 3}", "counters: {n: {max: 3}}", "most 3"),
    (
        "never-happens",
        A + "b: {first: {c: {when: a > 2 * foe.a}, d: {when: a > 3 * foe.a}}}",
        "",
        "'c' above it",
    ),
    ("unused", A, "T", "table"),
    ("unused", A, "options: {x: 1}", "option"),
    ("no-row", "a: {set: {x: t(k)}}", "T | contestant: {k: 2}", "'range'"),
    (
        "no-row",
        A + "b: {add: {n: 2}} | c: {set: {x: t(n)}}",
        "T | C | winner: highest a",
        "carried",
    ),
    ("secret", "a: {secret: until b, roll: d6} | b: {when: foe.a > 3}", "", "give it away"),
]


@pytest.mark.parametrize(
    ("severity", "code", "steps", "top", "words"),
    [*(("error", *case) for case in FAULTS), *(("warning", *case) for case in DOUBTS)],
)
def test_a_fault_is_found_with_its_cause(severity, code, steps, top, words):
    (problem,) = (problem for problem in problems(steps, top) if problem.severity == severity)
    assert problem.code == code
    assert words in f"{problem.message} {problem.hint}"


SOUND = [
    ("a: {roll: d8} | b: {when: a <= 6 and t(a) > 1}", "T"),
    ("a: {roll: d8} | b: {when: a > 6 or t(a) > 1}", "T"),
    ("a: {roll: d8} | b: {set: {x: t(a) if a <= 6 else 0}}", "T"),
    ("a: {roll: d8} | b: {first: {c: {when: a > 6}, d: {set: {x: t(a)}}}}", "T"),
    ("a: {roll: d8} | b: {when: a > 6, lose: yes} | c: {set: {x: t(a)}}", "T"),
    ("a: {choose: 0 to 9, allow: 1 <= a <= 6} | b: {set: {x: t(a)}}", "T"),
    ("a: {set: {x: t(m)}}", "T | M | requirements: {r: {need: 1 <= m <= 6, otherwise: no}}"),
    ("a: {when: m > 0, set: {x: 1 / m}} | b: {when: m > 0 and x < 1}", "M"),
    ("a: {when: m > 0, roll: (m)d6!} | b: {when: m > 0 and a > 500}", "M"),
    ("a: {when: wet, set: {x: 1 / 0 if seat > 2 else 1}}", "options: {wet: no}"),
    (
        A + "b: {when: a > 2 and mode == hard}",
        "options: {mode: {default: easy, one_of: [easy, hard]}}",
    ),
    (A + "b: {first: {c: {when: cap > 0}, d: {when: a > 3}}}", "options: {cap: 1}"),
    ("a: {roll: 100d6} | b: {when: a == 600}", ""),
    (A + "b: {add: {a: 100}} | c: {when: a > 105 and foe.a > 105}", ""),
    ("g: {when: n == 0, steps: {a: {roll: 99d6, add: {n: a}}, b: {when: n == 594}}}", "N"),
    (A + "r: {repeat: 900, steps: {b: {add: {a: 1}}, c: {when: a > 900}}}", ""),
    (A + "r: {repeat: 900, steps: {b: {set: {a: a + 1}}, c: {when: a > 900}}}", ""),
    ("r: {repeat: forever, until: r == 5000, steps: {a: {when: r > 4000}}}", ""),
    ("a: {when: count(foes) > 50} | b: {when: seat == 100}", "seats: 2 or more"),
    (
        "a: {when: name == 'Ann'} | b: {when: rope in kit}",
        "contestant: {kit: {type: list, one_of: [rope]}}",
    ),
    ("a: {set: {x: 1 / (0 if name == foe.name else 1)}}", ""),
    ("a: {choose: [dry, wet], by: gm, default: dry} | b: {when: a == wet}", ""),
    ("a: {add: {n: 1}} | b: {when: n > 50, out: yes}", "C"),
    (
        "a: {roll: 9d9} | g: {when: count(others) - seat > 0, steps: {b: {when: a == 81,"
        " lose: yes}, c: {when: a == 9 and not count(others) - seat > 0}}}",
        "seats: 4",
    ),
    (
        "a: {roll: 9d9} | b: {when: n == 0, first: {c: {when: a == 81, add: {foe.n: 1}},"
        " d: {first: {e: {when: n == 1}}}}}",
        "N",
    ),
    (
        "a: {roll: d8, add: {n: a}} | b: {when: n > 6, out: yes}",
        "T | C | ceremony: {c: {set: {x: t(n)}}}",
    ),
    (
        A,
        "C | winner: highest a | afterwards: {w: {when: won, add: {n: 1}}}"
        " | ceremony: {c: {when: champion, set: {x: 60 / n}}}",
    ),
    (
        "a: {set: {x: hue}} | r: {roll: 9d9} | b: {when: r == 81, set: {x: green}}"
        " | c: {when: x == green}",
        "contestant: {hue: {default: red, one_of: [red, blue]},"
        " bow: {default: green, one_of: [green]}}",
    ),
]


@pytest.mark.parametrize(("steps", "top"), SOUND)
def test_sound_rules_raise_no_alarm(steps, top):
    assert list(map(str, problems(steps, top))) == []


@pytest.mark.slow
@pytest.mark.parametrize("files", [40, 100])
def test_a_rule_that_is_said_never_to_happen_is_never_taken(files):
    """The prover is not told what the trial saw, so that it has to judge every rule itself."""
    proved = 0
    for seed in range(files):
        try:
            rules = load_bytes(rule_file(Random(seed), slips=0).encode(), "rules.yaml")
        except tourney.TourneyError:
            continue
        found = [p for p in unreachable(rules, ()) if p.code == "never-happens"]
        if dead := {re.match(r"'(\w+)'", problem.message)[1] for problem in found}:
            assert dead.isdisjoint(fight_trials(rules).fired), seed
        proved += len(dead)
    assert proved >= files / 10


def test_a_large_folder_gives_what_its_files_give_one_by_one(tmp_path):
    for number in range(40):
        roll = "d6" if number % 9 else f"d6 + slip{number}"
        (tmp_path / f"{number:02}.yaml").write_text(f"tourney: 1\nbout: {{toss: {{roll: {roll}}}}}")

    def problems(path):
        return json.loads(call("check", path, "--format", "json").stdout)["problems"]

    alone = [problem for path in sorted(tmp_path.iterdir()) for problem in problems(path)]
    assert len(alone) == 5
    assert problems(tmp_path) == alone
