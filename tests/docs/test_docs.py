"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest
from click.testing import CliRunner

import tourney
from support.commands import ROOT, is_excerpt
from tourney import limits
from tourney.cli import main
from tourney.engine.dice.scoring import EXPLOSIONS
from tourney.loader.expressions.calls import EXAMPLES
from tourney.model.modifiers import MODIFIERS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LANGUAGE = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
DICE = (ROOT / "docs" / "dice.md").read_text(encoding="utf-8")
COOKBOOK = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
RECIPES = {recipe.split("\n")[0]: recipe for recipe in COOKBOOK.split("\n## ")[1:]}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(text, language):
    return [found[2] for found in FENCE.finditer(text) if found[1] == language]


def rule_files():
    for page in (page for page in PAGES if page.name != "problems.md"):
        text = page.read_text(encoding="utf-8")
        for block in blocks(text, "yaml"):
            if block.startswith("tourney: 1") and "\nbout:" in block and "\nextends:" not in block:
                line = text.count("\n", 0, text.index(block)) + 1
                yield pytest.param(block, id=f"{page.name}:{line}")


def rows(heading, page=LANGUAGE):
    """The cells of every table on the page whose headings start with `heading`."""
    tables = [table for table in page.split("\n\n") if table.startswith(f"| {heading} |")]
    assert tables, heading
    lines = [line for table in tables for line in table.strip().split("\n")[2:]]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def code(cell):
    return re.findall(r"`([^`]+)`", cell)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def bout(tmp_path):
    """Runs `tourney bout` on a rule file, which must give neither an error nor a warning."""

    def fight(text, seed=1):
        path = tmp_path / "rules.yaml"
        path.write_text(text, encoding="utf-8")
        assert tourney.load(path).warnings == ()
        result = CliRunner().invoke(main, ["bout", str(path), "--seed", str(seed)])
        assert result.exit_code == 0, result.output
        return result.output

    return fight


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("text", list(rule_files()))
def test_a_complete_example_runs(bout, text):
    for seed in range(5):
        bout(text, seed)


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("title", RECIPES)
@pytest.mark.parametrize(
    "commands",
    [
        pytest.param(["check --strict", "test --strict", "run --seed 1"], id="runs"),
        pytest.param(["explain", "simulate --runs 20 --seed 1"], id="is studied"),
    ],
)
def test_a_recipe_works(title, commands, tmp_path):
    (text,), path = blocks(RECIPES[title], "yaml"), tmp_path / "mine.yaml"
    path.write_text(text, encoding="utf-8")
    for command in commands:
        result = CliRunner().invoke(main, [*command.split(), str(path)])
        assert result.exit_code == 0, result.output


def test_the_cookbook_lists_its_recipes_in_order():
    assert [re.match(r"\[(.+)\]", row[0])[1] for row in rows("I want", COOKBOOK)] == list(RECIPES)


def test_the_opening_example_prints_what_the_manual_shows(tmp_path, monkeypatch):
    command, shown = blocks(LANGUAGE, "console")[0].split("\n", 1)
    arguments = shlex.split(command.removeprefix("$ tourney "))
    (tmp_path / arguments[1]).write_text(blocks(LANGUAGE, "yaml")[0], encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert is_excerpt(shown, CliRunner().invoke(main, arguments).output)


@pytest.fixture
def gives(tmp_path):
    """Checks what `look` comes to, once the step `hand` has rolled exactly these faces."""

    def check(roll, faces, look, value):
        path = tmp_path / "rules.yaml"
        path.write_text(
            "tourney: 1\nseats: 1\noptions: {skill: 2}\n"
            f"bout:\n  hand:\n    roll: {roll}\n    set:\n      seen: {look}\n"
            f"examples:\n  listed:\n    given: {{Ann: {{hand: '{faces}'}}}}\n"
            f"    expect: {{Ann: {{seen: {value}}}}}\n",
            encoding="utf-8",
        )
        result = CliRunner().invoke(main, ["test", str(path)])
        assert result.exit_code == 0, result.output

    return check


ROLLS = [(roll, *row[2:]) for row in rows("Roll", DICE) for roll in code(row[0])]


@pytest.mark.parametrize(("roll", "faces", "value"), ROLLS)
def test_a_listed_roll_has_its_value(gives, roll, faces, value):
    gives(roll, faces, "hand", value)


@pytest.mark.parametrize(("look", "value"), [row[:2] for row in rows("Look", DICE)])
def test_a_listed_look_at_the_dice_has_its_value(gives, look, value):
    roll, faces = re.search(r"has rolled `(\w+)`, and they show ([\d ]+)", DICE).groups()
    gives(roll, faces, look.strip("`"), value)


@pytest.mark.parametrize("modifier", MODIFIERS)
def test_a_dice_modifier_is_in_the_manual(modifier):
    assert any(re.search(rf"\d{re.escape(modifier)}(?!!)", roll) for roll, _, _ in ROLLS)


@pytest.mark.parametrize(("expression", "value"), [row[:2] for row in rows("Expression")])
def test_a_listed_expression_has_its_value(bout, expression, value):
    sentence = f"gives ${{{expression.strip('`')}}} exactly"
    assert f"gives {value} exactly" in bout(f"tourney: 1\nbout:\n  tell:\n    say: {sentence}\n")


@pytest.mark.parametrize("function", EXAMPLES)
def test_a_function_is_in_the_manual(function):
    assert f"`{function}(" in LANGUAGE + DICE


def test_the_listed_limits_are_the_real_ones():
    listed = dict(rows("What | At most"))
    for what, limit in [
        ("A rule file", limits.FILE_BYTES),
        ("A rule file", limits.NESTING),
        ("Files in a chain of `extends`", limits.EXTENDS_FILES),
        ("An expression", limits.EXPRESSION_CHARACTERS),
        ("Formulas or procedures, one inside another", limits.FORMULAS_DEEP),
        ("Kinds of dice in one stored value", limits.KINDS_OF_DICE),
        ("Explosions of one die", EXPLOSIONS),
        ("Dice thrown together", limits.DICE),
        ("Dice thrown together", limits.SIDES),
        ("Times round all the loops of one bout, turns included", limits.REPETITIONS),
        ("Seats", limits.SEATS),
        ("Options in one decision", limits.OPTIONS_IN_A_DECISION),
        ("A number", limits.NUMBER),
    ]:
        assert f"{limit:,}" in re.findall(r"\d+(?:,\d+)*", listed[what])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
