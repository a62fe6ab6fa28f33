"""What the page says beside the odds: why they may not show a change, and an option's worth."""

import math
from collections.abc import Sequence
from typing import Any

from tourney.analysis.compare.figures import Playtest
from tourney.analysis.compare.unpicked import ChangeTrial
from tourney.analysis.compare.usage import DecisionOption
from tourney.analysis.compare.worth import OptionScore, Worth, first_tactics, tactic_for, worth_of
from tourney.analysis.solve.reports import option_use
from tourney.output.analysis.advice import best_play_words, remarks, worth_caption
from tourney.output.words import number, percent, titled
from tourney.problems import Place, error
from tourney.spelling import series
from tourney.workbench.drafts import Draft

Reply = dict[str, Any]
_TOLD = 5
"""The most options whose use in best play is told."""


def notes(playtests: Sequence[Playtest], any_moved: bool) -> list[Reply]:
    trial = ChangeTrial(playtests[0] if playtests[1:] else None, playtests[-1])
    return [remark._asdict() for remark in remarks(trial, any_moved)]


def worth(draft: Draft, playtest: Playtest, options: Sequence[DecisionOption]) -> Reply:
    """A table, with the edit that adds a tactic for each option that is `asked` about."""
    found = worth_of(draft.rules._source, playtest, options)
    measures = [found.as_now, *filter(None, found.options.values())]
    full = max(abs(each.points or 0) for each in measures) or 1
    rows = [_row("As now", found.as_now, full)]
    for option, measure in _best_first(found):
        row = _row(titled(option.value), measure, full) | {"asked": option in options}
        if measure and option in options:
            row["tactic"] = _tactic(draft, playtest, option)
        rows.append(row)
    return {
        "caption": worth_caption(found, playtest),
        "headings": list(_figures(found.as_now)),
        "rows": rows,
        "duel": option_use.is_a_duel(playtest),
    }


def _best_first(found: Worth) -> list[tuple[DecisionOption, OptionScore | None]]:
    return sorted(found.options.items(), key=lambda row: -row[1].merit if row[1] else math.inf)


def _figures(measure: OptionScore) -> dict[str, str]:
    win, *rivals = measure.chances.win
    if measure.points is not None:
        return {"Average points": number(measure.points)}
    if not rivals:
        return {"Succeeds": percent(win)}
    return {"Wins": percent(win), "Loses": percent(sum(rivals))}


def _row(title: str, measure: OptionScore | None, full: float) -> Reply:
    """`full` is the number of points that fills a bar."""
    if measure is None:
        return {"title": title, "share": 0, "fault": "The bout cannot be finished"}
    share = measure.chances.win[0] if measure.points is None else max(0, measure.points / full)
    return {"title": title, "share": share, "figures": list(_figures(measure).values())}


def _tactic(draft: Draft, playtest: Playtest, option: DecisionOption) -> Reply:
    name, tactic = tactic_for(draft.rules._source, playtest, option)
    edit = {"action": "add", "path": ["tactics"], "name": name, "value": tactic, "before": None}
    if first := first_tactics(playtest):
        edit = {"action": "set", "path": ["tactics"], "value": first | {name: tactic}}
    words = f"Added the tactic {titled(name)}, and gave it to {_first_side(playtest)} in the odds."
    return {"name": name, "edit": edit, "seats": playtest.first_side, "words": words}


def _first_side(playtest: Playtest) -> str:
    return series(entrant.name for entrant in playtest.contestants[: playtest.first_side])


def best_play(playtest: Playtest, options: Sequence[DecisionOption]) -> str:
    return best_play_words(option_use.best_play_uses(playtest, options[:_TOLD]))


def options_at(paths: Sequence[Sequence[str]]) -> list[DecisionOption]:
    """The `options` of a note, as the page sends them back."""
    if not paths or any(len(path) != len(DecisionOption._fields) for path in paths):
        raise error("missing", "no option was named", Place(""))
    return [DecisionOption(*path) for path in paths]
