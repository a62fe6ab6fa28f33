"""A tournament of what is on the page, which names a file only if that file would give it again."""

from contextlib import suppress
from dataclasses import replace

from tourney import limits
from tourney.api.results import Result
from tourney.loader.source.origins import origin
from tourney.output.tournament.recipes import field_words
from tourney.output.tournament.records import record_document
from tourney.problems import TourneyError
from tourney.syntax.yaml.reader import decode
from tourney.workbench import folder
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import Sheet

_UNSAVED = "as they stood in the workbench. They were not saved, so save them before changing them"


def tournament(
    draft: Draft, sheet: Sheet, sheet_version: str, fill: int | None, seed: int
) -> Result:
    """`sheet_version` is that of the file which the sheet is the same as, if there is one."""
    entrants = list(sheet.entrants(draft.rules) or ())
    record = draft.rules.run(entrants or None, fill=fill, seed=seed)._record
    if not sheet_version or sheet_version != folder.version_of(sheet.name):
        entrants = [replace(entrant, roster="") for entrant in entrants]
    field, rules = field_words(entrants, len(record.roster), fill), _where_the_rules_are(draft)
    return Result(lambda verbose: record_document(record, verbose, seed, field, kept=rules), dict)


def _where_the_rules_are(draft: Draft) -> str:
    with suppress(TourneyError):
        data, _ = folder.read(folder.located(draft.name, folder.RULES), limits.FILE_BYTES)
        if decode(data, draft.name).text.splitlines() == draft.text.splitlines():
            return draft.name
    own, parent = draft.source.own, draft.source.parent
    if own and parent and {*own.top.entries} <= {"tourney", "extends"}:
        return origin(parent).file
    return _UNSAVED
