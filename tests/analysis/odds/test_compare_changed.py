"""`compare --changed`, in a campaign's git repository."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.commands import call, data, printed, schema
from tourney.output import github

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

QUOITS = """\
tourney: 1
name: Quoits
options: {mark: 4}
counters: {points: 0}
bout:
  throw: {roll: d6}
  hit: {when: throw >= mark, add: {points: 1}}
"""
HARDER = QUOITS.replace("mark: 4", "mark: 6")
HOUSE = "tourney: 1\nextends: ../quoits.yaml\n"
FILES = {
    "quoits.yaml": QUOITS,
    "our rules/big dié.yaml": HOUSE + "bout: {throw: {roll: d8}}\n",
    "our rules/fixed.yaml": HOUSE + "options: {mark: 2}\n",
    "roster.yaml": "- name: Ann\n",
}
BIG = "our rules/big dié.yaml"


def git(*words):
    settings = "-c", "user.name=gm", "-c", "user.email=gm@localhost", "-c", "commit.gpgsign=false"
    return subprocess.check_output(["git", *settings, *words], text=True).strip()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def commit(files):
    write(files)
    git("add", "-A")
    git("commit", "-qm", "Change the rules")
    return git("rev-parse", "HEAD")


@pytest.fixture(autouse=True)
def first(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "GITHUB_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "campaign").mkdir()
    monkeypatch.chdir(tmp_path / "campaign")
    git("init", "-qb", "main")
    return commit(FILES)


def changed(*flags):
    result = call("compare", "--changed", "--runs", 20, "--format", "json", *flags)
    report = json.loads(result.stdout)
    schema("compare").validate(report)
    return {file["file"]: file for file in report["files"]}


def statuses(*flags):
    return {name: file["status"] for name, file in changed(*flags).items()}


def draws(file):
    (contest,) = file["contests"]
    schema("compare").validate(contest["comparison"])
    (figure,) = (f for f in contest["comparison"]["figures"] if f["of"] == ["draw"])
    return pytest.approx((figure["before"], figure["after"]))


def test_a_change_reaches_the_files_that_inherit_it_and_no_others():
    assert "No rule file has changed." in printed("compare", "--changed")
    write({"quoits.yaml": HARDER, "roster.yaml": "- name: Bob\n"})
    state = git("status", "--porcelain")
    found = changed()
    assert statuses() == {"quoits.yaml": "edited", BIG: "inherited"}
    assert draws(found["quoits.yaml"]) == (1 / 2, 26 / 36)
    assert draws(found[BIG]) == (34 / 64, 34 / 64)
    assert git("status", "--porcelain") == state


def test_a_path_or_the_current_folder_narrows_it(monkeypatch):
    write({"quoits.yaml": HARDER})
    assert statuses("our rules") == statuses(Path(BIG).resolve()) == {BIG: "inherited"}
    monkeypatch.chdir("our rules")
    assert statuses() == {"big dié.yaml": "inherited"}


def test_new_deleted_renamed_and_reworded_files():
    git("mv", BIG, "our rules/d8.yaml")
    git("rm", "-q", "our rules/fixed.yaml")
    new = {"our rules/easy.yaml": HOUSE + "options: {mark: 1}\n", "other.yaml": HARDER}
    write(new | {"quoits.yaml": f"# Thrown at a peg.\n{QUOITS}"})
    found = changed()
    assert statuses() == dict.fromkeys(new, "new") | {
        "our rules/d8.yaml": "same",
        "our rules/fixed.yaml": "deleted",
        "quoits.yaml": "same",
    }
    assert found["our rules/d8.yaml"]["renamed_from"] == BIG
    assert draws(found["our rules/easy.yaml"]) == (1 / 2, 1)
    assert found["other.yaml"]["contests"] == []


@pytest.mark.parametrize("broken", [QUOITS.replace("throw >=", "thorw >="), "bout: [", "name: x"])
def test_a_file_that_is_broken_on_either_side_is_told_and_stops_no_other(broken):
    write({"quoits.yaml": broken, "zed.yaml": HARDER})
    result = call("compare", "--changed")
    assert result.exit_code == 1
    assert "quoits.yaml: edited; it has errors" in result.stdout
    assert "zed.yaml: new" in result.stdout
    commit({})
    write({"quoits.yaml": QUOITS})
    assert "quoits.yaml: edited; its errors are mended" in printed("compare", "--changed")
    found = changed()
    assert {p["file"] for p in found["quoits.yaml"]["earlier_problems"]} == {"quoits.yaml"}
    assert draws(found[BIG]) == (1 / 2, 34 / 64)


def test_deleting_a_base_breaks_what_extends_it():
    Path("quoits.yaml").unlink()
    assert [p["code"] for p in changed()[BIG]["problems"]] == ["missing-file"]


def test_a_festival_is_compared_contest_by_contest():
    fair = "tourney: 1\ncontests:\n  noon: {rules: quoits.yaml}\n  dusk: {rules: quoits.yaml}\n"
    commit({"the fair.yaml": fair})
    later = fair.replace("dusk: {", "dusk: {options: {mark: 1}, ")
    write({"the fair.yaml": later + "place_points: {1: 3}\n"})
    found = changed()["the fair.yaml"]
    assert (found["contests"][0]["contest"], draws(found)) == ("dusk", (1 / 2, 1))
    assert "New rule: Place points" in printed("compare", "--changed")
    write({"the fair.yaml": fair, "quoits.yaml": HARDER})
    text = printed("compare", "--changed", "--runs", 20)
    assert "the fair.yaml: changed by a file that it builds on" in text
    assert text.count("The same change is shown above, under quoits.yaml.") == 2


def test_a_challenge_is_compared_with_a_challenge_only():
    text = "tourney: 1\nextends: skill-challenge\noptions: {difficulty: 8}\n"
    commit({"ford.yaml": text})
    write({"ford.yaml": text.replace("8", "12")})
    figures = changed()["ford.yaml"]["contests"][0]["comparison"]["figures"]
    (success,) = (figure for figure in figures if figure["of"] == ["success"])
    assert success["after"] < success["before"]
    write({"ford.yaml": QUOITS})
    assert "The two versions cannot be compared" in printed("compare", "--changed")


def test_what_the_base_branch_did_later_is_not_counted():
    git("switch", "-qc", "idea")
    commit({"other.yaml": HARDER})
    git("switch", "-q", "main")
    commit({"quoits.yaml": HARDER})
    git("switch", "-q", "idea")
    assert statuses("--base", "main") == {"other.yaml": "new"}


def test_a_workflow_finds_its_own_base(first, tmp_path, monkeypatch):
    second = commit({"other.yaml": HARDER})
    git("update-ref", "refs/remotes/origin/main", second)
    git("update-ref", "refs/remotes/origin/old", first)
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))

    def base(branch, before, target=""):
        event = {"ref": f"refs/heads/{branch}", "repository": {"default_branch": "main"}}
        (tmp_path / "event.json").write_text(json.dumps(event | {"before": before}))
        monkeypatch.setenv("GITHUB_BASE_REF", target)
        return data("compare", "--changed", "other.yaml")["base"]

    assert base("main", first) == first
    assert base("idea", "0" * 40) == second
    assert base("idea", second, target="old") == first
    assert base("main", "0" * 40) is None
    assert base("main", "1" * 40) is None


def test_a_base_out_of_reach_is_an_error(first, tmp_path, monkeypatch):
    assert "'mian' is no branch" in call("compare", "--changed", "--base", "mian").stderr
    assert "no such file" in call("compare", "--changed", "lost").stderr
    assert "outside the git repository" in call("compare", "--changed", "..").stderr
    commit({"quoits.yaml": HARDER})
    git("clone", "-q", "--depth=1", Path.cwd().as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    result = call("compare", "--changed", "--base", first)
    assert (result.exit_code, "fetch-depth: 0" in result.stderr) == (1, True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert "git cannot read" in call("compare", "--changed").stderr


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "joust --base main",
        "joust foot --format github",
        "--changed --set mark=1",
        "--changed --format csv",
    ],
)
def test_flags_that_do_not_go_together(flags):
    assert call("compare", *flags.split()).exit_code == 2


def test_a_summary_that_is_too_long_is_cut_and_still_names_every_file(monkeypatch):
    write({"quoits.yaml": HARDER})
    whole = printed("compare", "--changed", "--format", "github")
    assert "does not fit" not in whole
    monkeypatch.setattr(github, "SUMMARY_BYTES", 700)
    cut = printed("compare", "--changed", "--format", "github")
    assert len(cut.encode()) <= 700 < len(whole)
    assert "- quoits.yaml: edited" in cut
    assert whole.startswith(cut[: cut.index("**The rest does not fit")])
