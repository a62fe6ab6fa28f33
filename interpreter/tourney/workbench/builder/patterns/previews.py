"""What a pattern would put in, in the cards' words, while its blanks are being filled."""

from typing import Any

from tourney.problems import TourneyError
from tourney.workbench.builder.editing.edits import Edited
from tourney.workbench.builder.keys import step_key
from tourney.workbench.builder.showing.wording import Wording
from tourney.workbench.builder.whole_rules import whole
from tourney.workbench.builder.writing.steps import StepIndex
from tourney.workbench.drafts import Draft
from tourney.workbench.titles import title_of


def preview(before: Draft, after: Edited) -> dict[str, Any]:
    """The title and sentence of each new card, and any `faults` that the rules did not have."""
    if after.refusals:
        return {"cards": [], "faults": [after.refusals[-1].message.partition(": ")[2]]}
    old, new = (StepIndex(whole(each.source)).at for each in (before, after.draft))
    paths = [path for path in new if path not in old] or ([after.made] if after.made else [])
    wording, known = Wording(after.draft), _errors(before)
    return {
        "cards": [(title_of(x[-1]), words) for x in paths if (words := wording.sentence(x))],
        "faults": [step_key().in_titles(x) for x in _errors(after.draft) if x not in known],
    }


def _errors(draft: Draft) -> list[str]:
    try:
        _ = draft.rules
    except TourneyError as fault:
        return list(dict.fromkeys(x.message for x in fault.problems if x.severity == "error"))
    return []
