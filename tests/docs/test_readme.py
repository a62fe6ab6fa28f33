"""What the manual shows is what the program does."""

import re
import shlex
from itertools import pairwise

import pytest

from support.commands import ROOT, call, is_excerpt

PAGES = ["README.md", "docs/commands.md", "docs/best-play.md"]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert found
    return found


def replay(block):
    command, _, shown = block.partition("\n")
    result = call(*shlex.split(command.removeprefix("$ tourney ")))
    assert is_excerpt(shown, result.output), f"{command} now prints:\n{result.output}"
    return result


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_sample_output_is_real(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for block in blocks(page, "console"):
        replay(block)


def test_the_guide_to_house_rules_can_be_followed(tmp_path, monkeypatch):
    """Each file is saved as house.yaml, and is clean unless an error is shown for it."""
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "house-rules.md").read_text(encoding="utf-8")
    found = re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S)
    for (language, block), (_, following) in pairwise([*found, ("", "")]):
        if language == "console":
            assert replay(block).exit_code == (": error: " in block)
        else:
            (tmp_path / "house.yaml").write_text(block, encoding="utf-8")
            assert call("check", "--strict", "house.yaml").exit_code == (": error: " in following)


@pytest.mark.parametrize("command", [("check", "--strict"), ("test",)])
def test_the_examples_are_clean(command):
    result = call(*command, ROOT / "examples")
    assert result.exit_code == 0, result.output


def test_the_sample_rule_file_runs(tmp_path):
    path = tmp_path / "sample.yaml"
    path.write_text(blocks("README.md", "yaml")[0], encoding="utf-8")
    result = call("run", path, "--seed", 1)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Champion: " in result.stdout


def test_the_python_sample_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(blocks("docs/library.md", "python")[0], {})
    assert "Champion: " in capsys.readouterr().out


def test_the_contents_link_every_page_and_no_other():
    linked = re.findall(r"\]\(([\w-]+\.md)", (ROOT / "docs" / "README.md").read_text("utf-8"))
    assert {*linked, "README.md"} == {path.name for path in (ROOT / "docs").glob("*.md")}
