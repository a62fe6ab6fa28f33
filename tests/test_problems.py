"""Every problem code has bad input beside its expected message, and an entry in the manual.

A case in tests/problems is CODE.rules (a rule file), CODE.csv (a roster for the joust) or CODE.args
(a command), beside CODE.out. The rule files do not end in .yaml, so that `tourney check` passes
them by. An entry that has a fenced block shows its case there. To write the .out files and those
blocks afresh:  python tests/test_problems.py
"""

import ast
import json
import re
import shlex
import shutil
from contextlib import chdir
from tempfile import TemporaryDirectory

import pytest

from support.commands import ROOT, call
from support.planted_faults import copying_all_seats_counts

FOLDER = ROOT / "tests" / "problems"
PAGE = ROOT / "docs" / "problems.md"
CODES = sorted({path.stem for path in FOLDER.iterdir()})
INPUTS = {"rules": ("rules.yaml", "yaml"), "csv": ("roster.csv", "csv")}
INPUTS["save"] = "game.save", "json"
INPUTS |= {"json": ("hero.json", "json"), "txt": ("hero.txt", "text")}
INPUTS = {"base": ("base.yaml", "yaml"), **INPUTS}
INPUTS["format"] = "format.yaml", "yaml"
ENTRY = re.compile(r"^### (\S+)\n(.*?)(^```.*?)?(?=\n^##+ |\Z)", re.MULTILINE | re.DOTALL)


def inputs(code):
    paths = {FOLDER / f"{code}.{suffix}": use for suffix, use in INPUTS.items()}
    return [(path, *use) for path, use in paths.items() if path.exists()]


def command(code):
    if (typed := FOLDER / f"{code}.args").exists():
        return typed.read_text(encoding="utf-8").strip()
    is_roster = (FOLDER / f"{code}.csv").exists()
    return "check joust --roster roster.csv" if is_roster else "check rules.yaml"


def run(code):
    """The exit status, and what is said of the problem."""
    with TemporaryDirectory() as folder, chdir(folder), pytest.MonkeyPatch.context() as patches:
        if code == "own-fault":
            # No input is known to bring this one about.
            copying_all_seats_counts(patches)
        for path, name, _ in inputs(code):
            shutil.copy(path, name)
        result = call(*shlex.split(command(code)))
    return result.exit_code, result.stderr or re.sub(r"1 file checked.*\n", "", result.stdout)


def page():
    """The manual's page, with its examples as the cases now have them."""

    def entry(found):
        code, words, example = found.groups()
        if example is None:
            return found[0]
        files = [f"```{kind}\n{path.read_text('utf-8')}```\n\n" for path, _, kind in inputs(code)]
        said = (FOLDER / f"{code}.out").read_text(encoding="utf-8")
        return f"### {code}\n{words}{''.join(files)}```text\n$ tourney {command(code)}\n{said}```\n"

    return ENTRY.sub(entry, PAGE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("code", CODES)
def test_bad_input_gets_its_message(code):
    status, said = run(code)
    assert said == (FOLDER / f"{code}.out").read_text(encoding="utf-8")
    assert set(re.findall(r": (?:error|warning|note): .* \[(\S+)\]$", said, re.MULTILINE)) == {code}
    assert status == int(": error: " in said)


def codes_in_the_source():
    for path in (ROOT / "interpreter").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(
                    ast.Name("error" | "warning" | "Problem" | "Fault"), [first, _, _, *_]
                ):
                    either = [first.body, first.orelse] if isinstance(first, ast.IfExp) else [first]
                    yield from (code.value for code in either if isinstance(code, ast.Constant))


def test_every_code_has_a_case_and_an_entry():
    entries = [found[1] for found in ENTRY.finditer(PAGE.read_text(encoding="utf-8"))]
    assert sorted(set(codes_in_the_source())) == CODES == sorted(entries)


def test_an_entry_with_no_example_does_not_swallow_the_next():
    text = "### new\n\nWords.\n\n### old\n\nMore.\n\n```text\nsaid\n```\n"
    assert [found[1] for found in ENTRY.finditer(text)] == ["new", "old"]


def test_the_manual_shows_the_cases_as_they_are():
    assert PAGE.read_text(encoding="utf-8") == page()


START = "tourney: 1\nbout:\n  hit:\n    roll: d6\n  next:\n"
TABLE = "tourney: 1\ntables:\n  t: {%s}\nbout:\n  hit:\n    roll: t(%s) + d6\n"
ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9)
)


def step(*lines):
    return START + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def checked(tmp_path):
    def problems(text):
        path = tmp_path / "rules.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return json.loads(call("check", path, "--format", "json").stdout)["problems"]

    return problems


@pytest.mark.parametrize(
    "text",
    [
        step("choose: [on, off]", "set: {lit: next == on}", "quiet: TRUE", "secret: No"),
        step("say: 3:1", "about: 2018-02-30"),
        TABLE % ("10: 1", "010"),
        TABLE % ("-7 to -1: 1, 01–02: 1, 3: 1, 4-7: 1, 8 to 8: 1, 9+: 1", "d20"),
        step("when: hit × 2 − 1 ≥ 3 and name != “Ann”"),
        step("say: é").replace("\n", "\r\n"),
        step("say: é").encode("utf-8-sig"),
        step("say: é").encode("utf-16"),
    ],
    ids=range(8),
)
def test_what_yaml_would_misread_is_understood(checked, text):
    assert checked(text) == []


@pytest.mark.parametrize(
    ("text", "code", "line", "words"),
    [
        (step("say: a", "say: b"), "duplicate-key", 7, "6"),
        (TABLE % ("7-4: 1", "5"), "bad-range", 3, "4 to 7"),
        (step("when: >3"), "needs-quotes", 6, "> 3"),
        (step("when: ! hit"), "needs-quotes", 6, "not hit"),
        (step("when: != 3"), "needs-quotes", 6, "!= 3"),
        (step("say: Hit: 5"), "needs-quotes", 6, '"Hit: 5"'),
        (step("say: *crash*"), "needs-quotes", 6, '"*crash*"'),
        (step("say: 'Tis a hit"), "needs-quotes", 6, '"\'Tis a hit"'),
        (step("say: {name} wins"), "needs-quotes", 6, 'wins"'),
        (step("say: Knight #1 wins"), "cut-at-hash", 6, '"Knight #1 wins"'),
        (step("{when: max(hit, 2) > 3}"), "split-at-comma", 6, "line"),
        (step("choose:", "  • high", "  • low"), "bad-character", 7, "•"),
        (START + "\tsay: a\n", "bad-indent", 6, "tab"),
        (START + "\xa0\xa0\xa0\xa0say: a\n", "bad-indent", 6, "no-break space"),
        (step("when: hit = 3"), "bad-expression", 6, "=="),
        (step("when: hit => 3"), "bad-expression", 6, ">="),
        (step("when: 3 x hit > 2"), "bad-expression", 6, "*"),
        (step("say: é").encode("cp1252"), "bad-encoding", 6, "UTF-8"),
        ("tourney: 1\n" + ALIASES, "limit", None, "limit"),
        (step("say: " + "[" * 5000), "limit", 6, "40"),
        (step("when: " + "1 + " * 2000 + "1 > 2"), "limit", 6, "2,000"),
        (step("when: >", "  hit > 1 and", "  hti < 5"), "unknown-name", 8, "'hit'"),
    ],
    ids=range(22),
)
def test_a_slip_is_named_where_it_was_typed(checked, text, code, line, words):
    (problem,) = checked(text)
    assert (problem["code"], problem["line"]) == (code, line or problem["line"])
    assert words in f"{problem['message']} {problem['hint']}"


def test_a_folder_is_checked_in_one_run_and_annotated_for_github(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inner").mkdir()
    (tmp_path / "a,b.yaml").write_text(step("when: hti > 1", "sya: 100%"))
    (tmp_path / "inner" / "warned.yml").write_text(step("when: hit > 6"))
    (tmp_path / "roster.yaml").write_text("- name: Ann\n")
    *notes, summary = call("check", "--format", "github").stdout.splitlines()
    assert summary == "2 files checked: 2 errors and 1 warning."
    assert notes[0] == (
        "::error file=a%2Cb.yaml,line=6,col=11,endColumn=14,title=unknown-name"
        "::nothing here is called 'hti'%0Adid you mean 'hit'?"
    )
    assert [call("check", "inner", *flag).exit_code for flag in ([], ["--strict"])] == [0, 1]


if __name__ == "__main__":
    for case in CODES:
        (FOLDER / f"{case}.out").write_text(run(case)[1], encoding="utf-8")
    PAGE.write_text(page(), encoding="utf-8")
