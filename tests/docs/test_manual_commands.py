"""The manual's commands work in a fresh clone, given only the files that their page has made."""

import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

from support.commands import ROOT, call

PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if page.name != "problems.md"
}
SHIPPED = {path.stem for path in (ROOT / "rules").glob("*.yaml")}
FOLDERS = ["examples", "rules"]
CLONE = {
    path.relative_to(ROOT)
    for folder in FOLDERS
    for path in [ROOT / folder, *(ROOT / folder).rglob("*")]
}
FENCE = re.compile(r"^```(?P<language>\w*)\n(?P<block>.*?)^```", re.M | re.S)
MARKS = re.compile(
    FENCE.pattern + r"|[Ss]ave\s+(?:\w+\s+){1,3}as\s+`(?P<saved>\w[^`]*)`|`(?P<inline>[^`]+)`",
    re.M | re.S,
)
PLACEHOLDER = re.compile(r"[A-Z]{3}")
SERVER = re.compile(r"^serve|--web")
HEAVY = re.compile(r"^(solve|compare|simulate)|tactic=best|^odds.*--roster")


class Block(NamedTuple):
    """A block that the reader is told to save."""

    writes: set
    text: str


class Command(NamedTuple):
    line: str
    in_console: bool = False

    @property
    def words(self):
        return shlex.split(re.sub(r"( --[\w-]+)=| (>)", r" \1\2 ", self.line), comments=True)

    @property
    def writes(self):
        words = self.words
        named = [
            word
            for flag, word in pairwise(words)
            if flag in (">", "--output", "--save", "--write-roster")
        ]
        if words[0] == "new":
            named += [word for word in words[2:3] if word[0] not in "->"]
        return set(map(Path, named))

    @property
    def reads(self):
        """Whatever looks like a path, or stands where only a file or a folder can."""
        return {
            Path(word)
            for before, word in pairwise(self.words)
            if re.fullmatch(r"[^=:]*(/[^=:]*|\.[a-z]+)", word)
            or before in (self.words[0], "--roster", "--resume")
            if word not in SHIPPED
            and word[0] not in "->"
            and not re.fullmatch(r"[A-Z\[\].]+", word)
        } - self.writes


def nearest_block(text, mark):
    language = Path(mark["saved"]).suffix[1:]
    blocks = [fence for fence in FENCE.finditer(text) if fence["language"] == language]
    blocks.sort(key=lambda fence: max(fence.start() - mark.end(), mark.start() - fence.end()))
    return [Block({Path(mark["saved"])}, fence["block"]) for fence in blocks[:1]]


def steps(text):
    """What a page tells the reader to type and to save, in order."""
    for mark in MARKS.finditer(text):
        if mark["saved"]:
            yield from nearest_block(text, mark)
            continue
        in_console = mark["language"] == "console"
        code = " ".join(mark["inline"].split()) if mark["inline"] else mark["block"]
        for typed in re.findall(r"^\$ (.*)" if in_console else ".+", code, re.M):
            for part in typed.split("&&"):
                if found := re.match(r"\s*(?:\S*/)?tourney (\S.*)", part):
                    yield Command(found[1].strip(), in_console)


def commands(text):
    """Each command, with the earlier steps that make a file."""
    makers = []
    for step in steps(text):
        if isinstance(step, Command):
            yield step, makers
        if step.writes:
            makers = [*makers, step]


def missing(text):
    return [
        f"{path.as_posix()} in: tourney {command.line}"
        for command, makers in commands(text)
        for path in sorted(command.reads.difference(CLONE, *(step.writes for step in makers)))
    ]


def follow(step, makers):
    """Takes a step in the current folder, after those that make the files that it reads."""
    if isinstance(step, Block):
        for path in step.writes:
            path.write_text(step.text, encoding="utf-8")
        return
    for at, maker in reversed(list(enumerate(makers))):
        if any(not path.exists() for path in maker.writes & step.reads):
            follow(maker, makers[:at])
    line, _, target = step.line.partition(" >")
    result = call(*shlex.split(line, comments=True))
    assert result.exit_code == 0, f"tourney {step.line}\n{result.output}"
    if target:
        Path(target.strip()).write_text(result.stdout, encoding="utf-8")
    assert result.stdout or "--output" in step.words
    assert all(path.stat().st_size for path in step.writes)


def runnable():
    """Console blocks are replayed elsewhere, test_fairness.py runs its page, and a server stays."""
    seen = {command.line for command, _ in commands(PAGES["is-it-fair.md"])}
    for page, text in PAGES.items():
        for command, makers in commands(text):
            line = command.line
            if command.in_console or SERVER.search(line) or PLACEHOLDER.search(line):
                continue
            if " " in line and line not in seen:
                if command.reads <= CLONE:
                    seen.add(line)
                marks = [pytest.mark.slow] if HEAVY.search(line) else []
                yield pytest.param(command, makers, id=f"{page}: {line}", marks=marks)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, folder)


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(("command", "makers"), list(runnable()))
def test_it_works(command, makers, clone):
    follow(command, makers)


@pytest.mark.parametrize("page", PAGES)
def test_every_file_named_is_in_a_clone_or_made_earlier(page):
    assert missing(PAGES[page]) == []


@pytest.mark.parametrize(
    "text",
    [
        "```sh\ntourney run joust --roster lost.csv\n```",
        "```\ntourney run joust --roster=lost.csv > out.txt\n```",
        "```sh\ncd . && .venv/bin/tourney run examples/lost.yaml\n```",
        "```console\n$ tourney check lost.yaml\n```",
        "| Type | `tourney compare joust lost.yaml --output out.html` |",
        "Type `tourney run RULES\n--roster lost.csv`.",
        "`tourney serve lost`",
        "`tourney check lost.yaml`, after `tourney new joust lost.yaml`",
        "Save it as `lost.yaml`, though there is no block: `tourney run lost.yaml`",
        "```csv\nname\n```\nNobody said to save that: `tourney run joust --roster lost.csv`",
    ],
)
def test_a_missing_file_is_noticed(text):
    (fault,) = missing(text)
    assert "lost" in fault.partition(" in: ")[0]


@pytest.mark.parametrize(
    "text",
    [
        "`tourney run joust --output a.html`, `tourney run joust > b.html`",
        "`tourney play RULES --roster FILE`, `tourney check [PATH ...]`",
        "`tourney new joust a.yaml`, `tourney play a.yaml --save b`, `tourney show b`",
        "```csv\nname\n```\nSave it as `a.csv`: `tourney run joust --roster a.csv`",
        "`tourney compare examples/melee.yaml --sweep gang_bonus=2..4/0.5`",
    ],
)
def test_a_file_that_is_written_or_made_earlier_is_not_missing(text):
    assert missing(text) == []


def test_a_command_is_not_handed_a_file_that_its_page_did_not_make(clone):
    with pytest.raises(AssertionError, match=r"knights\.csv"):
        follow(Command("run joust --roster knights.csv"), [Command("new joust house.yaml")])
