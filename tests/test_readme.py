"""What the manual shows is what the program does."""

import re
import shlex

import pytest

from commands import ROOT, call

PAGES = ["README.md", "docs/commands.md"]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert found
    return found


@pytest.mark.parametrize("page", PAGES)
def test_sample_output_is_real(page, monkeypatch):
    """A line of three dots stands for any number of lines left out."""
    monkeypatch.chdir(ROOT)
    for block in blocks(page, "console"):
        command, _, shown = block.partition("\n")
        output = call(*shlex.split(command.removeprefix("$ tourney "))).output
        pattern = r"(?:.*\n)*?".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, output), f"{command} now prints:\n{output}"


def test_the_sample_rule_file_runs(tmp_path):
    path = tmp_path / "sample.yaml"
    path.write_text(blocks("README.md", "yaml")[0], encoding="utf-8")
    result = call("run", path, "--seed", 1)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Champion: " in result.stdout


def test_the_python_sample_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(blocks("docs/commands.md", "python")[0], {})
    assert "Champion: " in capsys.readouterr().out


def test_the_readme_links_every_page_and_no_other():
    linked = set(re.findall(r"\]\((docs/[\w-]+\.md)", (ROOT / "README.md").read_text("utf-8")))
    assert linked == {f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md")}
