"""A rule file as it stands in the editor."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from os.path import isfile, realpath
from pathlib import Path

from tourney import limits
from tourney.analysis.check.examples.testing import example_runs, tested
from tourney.analysis.check.festivals import check_festival
from tourney.analysis.check.rule_file import CheckedRules, check
from tourney.api.festivals import Festival
from tourney.api.results import Result
from tourney.api.rules import Rules
from tourney.loader.festivals import is_festival
from tourney.loader.reading import read
from tourney.loader.shipped import shipped_files
from tourney.loader.source.files import Sandbox, Source, readings, readings_of
from tourney.output.analysis.examples import example_blocks
from tourney.output.document import Block, Paragraph, Title
from tourney.problems import Place, Problem, TourneyError, warning
from tourney.syntax.yaml.reader import decode, file_bytes
from tourney.workbench import folder

_MOST_DEPENDANTS = 20


@dataclass
class Draft:
    name: str
    """A path within the folder. It need not exist."""
    text: str
    opened: str = ""
    """Its text when it was last saved or, if it never was, opened."""

    @cached_property
    def readings(self) -> list[Source]:
        path = folder.located(self.name, folder.RULES)
        return readings_of(self.text.encode(), self.name, path, folder.FENCE)

    @property
    def source(self) -> Source:
        """An add-on is shown on the first contest that it is for, and checked on them all."""
        return self.readings[0]

    @cached_property
    def _checked(self) -> CheckedRules:
        return check(self.source)

    @cached_property
    def rules(self) -> Rules:
        if is_festival(self.source):
            return Festival(self.source, {}, (), folder.FENCE)
        return Rules(self._checked.source, {}, (), self._checked.rules)

    @cached_property
    def unchanged(self) -> Source | None:
        """What a house rule extends; or a contest as it was last saved, whatever its name."""
        if self.source.parent:
            return self.source.parent
        with suppress(TourneyError):
            before = Draft(self.name, self.opened).source
            if not before.parent and is_festival(before) == is_festival(self.source):
                return before
        return None

    def warnings(self) -> list[Problem]:
        """A worked example that fails is among them. Raises a TourneyError for any error."""
        own, others = list(self.rules.warnings), list(map(check, self.readings[1:]))
        own += (w for each in others for w in each.rules.warnings if w not in own)
        checked = () if is_festival(self.source) else (self._checked, *others)
        runs = (run for each in checked for run in example_runs(each, glance=True))
        failed = (replace(problem, severity="warning") for run in runs for problem in run.problems)
        return [*own, *failed, *self._breakages()]

    def _breakages(self) -> Iterator[Problem]:
        """What saving it would do to the other files that build on it."""
        fence = Sandbox(folder.HERE, {Path(realpath(self.name)): self.text.encode()})
        for name in _naming(self.name):
            if (fault := _fault(name, fence)) and not _fault(name, folder.FENCE):
                message = f"once this is saved, {name} will no longer work: {fault.message}"
                yield warning(fault.code, message, Place(self.name), "mend that file too")

    def beneath(self) -> str:
        """The text of the rules that it extends."""
        if not (parent := self.source.parent):
            return ""
        if not parent.parts:
            return _text_of(parent.file)
        return "\n".join(f"# ── {each.file} ──\n{_text_of(each.file)}" for each in parent.layers)

    def examples(self) -> Result:
        """Its own worked examples or, if it has none, those of the nearest rules beneath it."""
        rules, source = self.rules._ruleset, self.source
        while "examples" not in source.top and source.parent:
            source = source.parent
        found = replace(tested(source.file, check(source)), unreached=())
        blocks: list[Block] = [Title(rules.name, "worked examples")]
        if not found.runs:
            blocks.append(Paragraph("There are none yet. They go under 'examples:' in the text."))
        elif source is not self.source:
            told = f"This file has none of its own. These are those of {source.file}, unchanged."
            blocks.append(Paragraph(told))
        if found.runs:
            blocks += example_blocks([found], False, not found.failures, True, False)
        return Result(lambda _: blocks, dict)

    def save(self, version: str) -> dict[str, str]:
        """Rules with an error are not saved."""
        self.warnings()
        return folder.write(folder.located(self.name, folder.RULES), self.text.encode(), version)


def _text_of(file: str) -> str:
    data = file_bytes(shipped_files().get(file, Path(file)), "", limits.FILE_BYTES)
    return decode(data, file).text


def _naming(name: str) -> list[str]:
    """The folder's rule files that mention this one, or mention one that does."""
    texts, found = {}, [name]
    for other in folder.listing()[0] if isfile(name) else ():
        with suppress(TourneyError):
            texts[other] = decode(file_bytes(Path(other), other, limits.FILE_BYTES), other).text
    for named in found:
        found += [n for n, text in texts.items() if Path(named).name in text and n not in found]
    return found[1 : _MOST_DEPENDANTS + 1]


def _fault(name: str, fence: Sandbox) -> Problem | None:
    try:
        for source in readings(name, fence=fence):
            if is_festival(source):
                check_festival(source, {}, (), fence)
            else:
                read(source)
    except TourneyError as refusal:
        return next(problem for problem in refusal.problems if problem.severity == "error")
    return None
