"""The words on the builder's cards.

    wording = Wording(draft)
    wording.sentence(["bout", "gain"])           If Effort is more than the foe's Effort, score 1.
    wording.meaning(["bout", "gain", "when"])    Effort is more than the foe's Effort

A thing with a fault in it has no words, since they would leave that part out. The rest keep theirs.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from tourney.loader.blocks import Block, scalars
from tourney.loader.expressions.scope import Reading, Watcher
from tourney.loader.festivals import (
    USUAL_POINTS,
    contest_source,
    is_festival,
    read_place_points,
)
from tourney.loader.step_paths import Path
from tourney.loader.steps.procedures import plain_name
from tourney.loader.survey.reading import TRIAL, Survey, survey, with_trials
from tourney.loader.survey.settings import Address, as_path, entry_at, setting_at
from tourney.output.handout.cards import CardWriter
from tourney.output.handout.festivals import terms_of_entry
from tourney.output.handout.parts import Item, sentence
from tourney.output.words import spaced, titled
from tourney.problems import TourneyError
from tourney.spelling import fold, series
from tourney.syntax.yaml.tree import KeyValue, Scalar
from tourney.workbench import folder
from tourney.workbench.drafts import Draft

_PICKING = ("choose", "take", "draw", "reroll")
_IN_SECTION = {
    "options": CardWriter.option,
    "contestant": CardWriter.column,
    "requirements": CardWriter.requirement,
    "tables": CardWriter.table,
    "menus": CardWriter.menu,
    "counters": CardWriter.counter,
    "formulas": CardWriter.formula,
    "procedures": CardWriter.procedure,
    "tactics": CardWriter.tactic,
    "tournament": CardWriter.stage,
}


class _Readings(Watcher):
    def __init__(self) -> None:
        self.of: dict[Scalar, Reading] = {}

    def read(self, text: Scalar, reading: Reading) -> None:
        self.of.setdefault(text, reading)


class Wording:
    def __init__(self, draft: Draft) -> None:
        self._top: Block | None = None
        self._survey: Survey | None = None
        self._readings = _Readings()
        with suppress(TourneyError):
            source = draft.source
            self._top = source.top
            if not is_festival(source):
                self._survey = survey(with_trials(source.top), self._readings, source.doubtful)

    def sentence(self, path: Iterable[object]) -> str:
        """The thing at `path` as the handout has it, without the steps inside it."""
        keys = as_path(path)
        item = self._item(keys)
        return _one_line(f"{item.text} {self._added_by_each(keys)}") if item else ""

    def _added_by_each(self, path: Path) -> str:
        """A step that all take at once adds to a shared counter once for each of them.

        The handout says so itself of a shared step.
        """
        top, writer = self._top, self._writer
        if not (top and writer and setting_at(path).kind == "step") or writer.rules.seats.high == 1:
            return ""
        step = next((each for each in writer.rules.every_step() if each.name == path[-1]), None)
        is_in_turns = any(entry_at(top, (*path[:n], "turns")) for n in range(2, len(path) + 1, 2))
        if not step or is_in_turns or step.by_gm or step.shared:
            return ""
        common = {name for name, each in writer.rules.counters.items() if each.shared == "bout"}
        names = series(titled(add.name) for add in step.adds if add.name in common)
        return names and f"Every contestant who takes this step adds to the same {names}."

    def plain(self, path: Iterable[object]) -> str:
        """Where `sentence` is the GM's own words: how tourney would put it. Otherwise empty."""
        item = self._item(as_path(path))
        is_reworded = item and item.own and not item.text.startswith(item.plain)
        return _one_line(item.plain) if item and is_reworded else ""

    def meaning(self, path: Iterable[object]) -> str:
        """A setting's expression, dice or sentence in words. Empty if that would only repeat it."""
        keys = as_path(path)
        entry = entry_at(self._top, keys) if self._top and keys else None
        if not (entry and self._writer):
            return ""
        setting = setting_at(keys)
        rule = setting.owner[-1] if setting.kind == "step" else ""
        if setting.kind == "step" and setting.key in _PICKING and not setting.beneath:
            return "" if self._is_spoilt(setting.owner) else _one_line(self._writer.picking(rule))
        if setting.key == "explain":
            return ""
        texts = scalars(entry.value)
        readings = [self._reading(text, setting) for text in texts]
        if not all(readings):
            return ""
        meanings = [self._writer.meaning(reading, rule) for reading in readings if reading]
        meant = _one_line(", then ".join(meanings))
        return "" if meant == ", then ".join(text.text for text in texts) else meant

    def _reading(self, text: Scalar, setting: Address) -> Reading | None:
        """A formula is read wherever it is used, and perhaps first as the foe's."""
        if setting.owner[0] == "formulas" and setting.key in ("is", "") and self._writer:
            formula = self._writer.rules.formulas.get(plain_name(setting.owner[-1]))
            return formula.value if formula else None
        return self._readings.of.get(text)

    @cached_property
    def _writer(self) -> CardWriter | None:
        if not (self._survey and (rules := self._survey.rules)):
            return None
        return CardWriter(rules, [rule for rule in rules.bout if not rule.name.startswith(TRIAL)])

    def _is_spoilt(self, path: Path) -> bool:
        entry = entry_at(self._top, path) if self._top else None
        return bool(entry and self._survey and entry.key in self._survey.scope.findings.spoilt)

    def _item(self, path: Path) -> Item | None:
        if not (self._top and path):
            return None
        top, entry = self._top, entry_at(self._top, path)
        match path:
            case ("examples", _) if entry:
                return Item("", "", _example(Block.of(entry)))
            case ("contests", name):
                return Item("", "", _contest(name, top))
        if not (writer := self._writer):
            return None
        match path:
            case ("seats" | "teams" | "challenge",):
                return writer.seats()
            case ("winner" | "survivor",):
                tests = 0 if writer.rules.must_win else len(top.items("winner"))
                return writer.winner() if len(writer.rules.winner) >= tests else None
            case (section, name) if section in _IN_SECTION:
                is_signed = section in ("formulas", "procedures")
                return _IN_SECTION[section](writer, plain_name(name) if is_signed else name)
            case ("menus", menu, label):
                return writer.entry(menu, label)
        setting = setting_at(path)
        if setting.key or setting.kind == "other" or not entry or self._is_spoilt(path):
            return None
        if setting.kind == "step":
            return writer.rule(path[-1])
        return self._plan(path, entry, writer)

    def _plan(self, path: Path, entry: KeyValue, writer: CardWriter) -> Item | None:
        """A tactic's line for a decision, a step's `default`, or a case of either."""
        is_case = path[-2] == "first" and setting_at(path[:-2]).kind == "plan"
        line = path[:-2] if is_case else path
        if line[0] == "tactics":
            return writer.plan(line[1], line[2], entry.key.place if is_case else None)
        return writer.plan(None, line[-2], entry.key.place)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _contest(name: str, festival: Block) -> str:
    for block in (block for block in festival.blocks("contests", "rules") if block.name == name):
        with suppress(TourneyError):
            rules = contest_source(block, folder.FENCE).top
            points = read_place_points(block, read_place_points(festival, USUAL_POINTS))
            by_choice = fold(block.text("entrants")) not in ("", "everyone")
            terms = terms_of_entry(by_choice, points, "teams" in rules)
            return f"{sentence(rules.text('name') or rules.name)} {terms}"
    return ""


def _example(example: Block) -> str:
    def figures(lines: Iterable[KeyValue]) -> str:
        texts = ((key.text, [each.text for each in scalars(value)]) for key, value in lines)
        return ", ".join(f"{spaced(key)} {' / '.join(values) or 'none'}" for key, values in texts)

    def part(line: KeyValue) -> str:
        if isinstance(line.value, Scalar):
            return figures([line])
        own = figures(Block.of(line).entries.values())
        return f"{line.key.text} ({own})" if own else line.key.text

    given = series(map(part, example.lines("given"))) or "nobody yet"
    options = f", with {figures(example.lines('options'))}" if example.lines("options") else ""
    results = series(map(part, example.lines("expect") + example.lines("chances"))) or "nothing yet"
    lead = "The chances should be" if "chances" in example else "It should come to"
    return f"Given {given}{options}. {lead}: {results}."
