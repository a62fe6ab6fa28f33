"""Writes a change to the whole rules into the file, as the smallest house rule that gives them.

The modules of `writing/` propose what the file is to say. The text is then read and merged
as any file is, and is taken only if that gives the wanted rules. If it does not, they propose again
with more `Freedom`.
"""

from dataclasses import replace

from tourney.loader.source.files import Source
from tourney.loader.step_paths import SECTIONS
from tourney.problems import Problem, TourneyError
from tourney.syntax.yaml.editing import CannotEdit
from tourney.syntax.yaml.rewriting import YamlText
from tourney.workbench.builder import whole_rules
from tourney.workbench.builder.editing.changes import Freedom, WholeChange
from tourney.workbench.builder.whole_rules import Whole, identical
from tourney.workbench.builder.writing.assembly import Assembly
from tourney.workbench.builder.writing.lineage import Lineage
from tourney.workbench.builder.writing.own_lines import OwnLines, Versions
from tourney.workbench.builder.writing.stale_words import without_stale_shipped_words
from tourney.workbench.builder.writing.step_lines import StepLines
from tourney.workbench.builder.writing.written_steps import WrittenSteps
from tourney.workbench.drafts import Draft

_BENEATH = ("extends", "for")
_WITH_STEPS = (*SECTIONS, "procedures")


def written(draft: Draft, change: WholeChange) -> Draft:
    """Raises CannotEdit if no text is found that gives the wanted rules."""
    source, text = draft.source, YamlText(draft.text)
    old = whole_rules.whole(source)
    if identical(old, change.wanted):
        return draft
    if "tourney" not in change.wanted:
        raise CannotEdit("every rule file needs it")
    if any(key in old for key in _BENEATH) != any(key in change.wanted for key in _BENEATH):
        raise CannotEdit(
            "a house rule cannot become a contest of its own, nor a contest a house rule"
        )
    file = Versions(text.data, whole_rules.inherited(source), old, change.wanted)
    faults: list[Problem] = []
    tried = set()
    for freedom in Freedom:
        try:
            proposed = _proposed(source, text, file, OwnLines(change, freedom))
            if proposed in tried:
                continue
            tried.add(proposed)
            after = replace(draft, text=proposed)
            faults = _new_faults(source, after.source)
        except CannotEdit:
            continue
        except TourneyError as refusal:
            faults = list(refusal.problems)
            continue
        if _gives(after.source, file, faults):
            return without_stale_shipped_words(after)
    raise CannotEdit(faults[0].message if faults else "")


def _proposed(source: Source, text: YamlText, file: Versions, writer: OwnLines) -> str:
    own: Whole = writer.of((), file)
    if all(identical(file.old.get(key), file.new.get(key)) for key in _WITH_STEPS):
        return text.saying(own, writer.origins, writer.change.removed)
    contest = source.top.text("extends") if whole_rules.is_add_on(source) else ""
    steps = WrittenSteps(file, writer.change, contest)
    lineage = Lineage(steps, own, writer.freedom)
    StepLines(writer, steps, lineage).rewrite()
    assembly = Assembly(own, steps, lineage)
    return text.saying(assembly.own, assembly.origins(writer.origins), assembly.gone())


def _new_faults(before: Source, after: Source) -> list[Problem]:
    """The errors that reading and merging now finds. A rule that is unfinished gives none."""
    known = {problem.message for problem in before.problems}
    return [p for p in after.problems if p.severity == "error" and p.message not in known]


def _gives(source: Source, file: Versions, faults: list[Problem]) -> bool:
    if any(file.old.get(key) != file.new.get(key) for key in _BENEATH):
        # All that is inherited may differ now, and the check will say what no longer fits.
        return True
    found, wanted = whole_rules.whole(source), file.new
    if "name" not in wanted:
        # A house rule with no name is given one.
        found, wanted = found | {"name": ""}, wanted | {"name": ""}
    return not faults and whole_rules.same(found, wanted)
