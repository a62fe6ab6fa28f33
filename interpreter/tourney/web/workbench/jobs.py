"""Each thing that the page can ask for, where it is done, and how long it may take."""

import base64
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tourney import Result, TourneyError
from tourney.api.basics import limits
from tourney.api.rules import checked_seed
from tourney.web.workbench.builder_jobs import BUILDER_JOBS, for_the_builder
from tourney.web.workbench.odds_jobs import ODDS_JOBS
from tourney.web.workbench.request import Request
from tourney.workbench import folder
from tourney.workbench.builder.showing import form
from tourney.workbench.editor import completion
from tourney.workbench.entrants import importing
from tourney.workbench.entrants.incoming import RuleFile
from tourney.workbench.entrants.relabelling import relabelled
from tourney.workbench.messages import problems_data, whole_number
from tourney.workbench.results import odds
from tourney.workbench.start import opening

Reply = dict[str, Any]
Job = Callable[[Request], Reply]


def move_to(folder: Path) -> None:
    """A worker's initializer. Being in this module, it makes the worker import the jobs early."""
    os.chdir(folder)


def attempt(job: Job, request: Request) -> Reply:
    try:
        return job(request)
    except TourneyError as refusal:
        return problems_data(refusal.problems)


def listing(_: Request) -> Reply:
    return {"rules": list(opening.choices().items()), "rosters": folder.listing()[1]}


def list_games(_: Request) -> Reply:
    return {"games": folder.saves(), "name": folder.unused("night", folder.SAVES[0])}


def latest_rules(_: Request) -> Reply:
    return {"files": opening.latest()}


def game_summary(request: Request) -> Reply:
    from tourney.workbench.results.games import summary

    return summary(folder.save_file(request.file))._asdict()


def new_game(request: Request) -> Reply:
    """When a reply names a `save`, as here and in `resume_game`, the server opens its table."""
    from tourney.workbench.results.games import start

    rules, seed = request.draft.rules, whole_number("the seed", request.seed, limits.SEED)
    entrants, save = request.sheet.entrants(rules), folder.save_file(request.file)
    start(rules, entrants, _fill(request), seed, save, request.how.split())
    return {"save": save}


def new_bout(request: Request) -> Reply:
    from tourney.workbench.results.games import start_bout

    rules, seed = request.draft.rules, whole_number("the seed", request.seed, limits.SEED)
    seated, save = odds.seated(rules, request.seated, request.sheet), folder.save_file(request.file)
    start_bout(rules, seated, seed, save, request.how.split())
    return {"save": save}


def resume_game(request: Request) -> Reply:
    return {"save": folder.save_file(request.file)}


def versions(request: Request) -> Reply:
    return {"versions": [folder.version_of(name) for name in (request.name, request.roster_name)]}


def open_rules(request: Request) -> Reply:
    return opening.opened(request.how, request.file, request.value)._asdict()


def check_rules(request: Request) -> Reply:
    """If the text cannot be read at all, the reply has no `text`, and the edits wait."""
    draft, refused, made = request.edited
    reply: Reply = {"text": draft.text, "beneath": draft.beneath(), "made": made}
    try:
        problems = draft.warnings()
        reply["seating"] = odds.seating(draft.rules)
        reply["title"] = opening.title_of(draft.source)
    except TourneyError as refusal:
        problems = list(refusal.problems)
    reply |= form.controls(draft, problems) | problems_data([*refused, *problems])
    return reply | for_the_builder(draft, reply, len(refused))


def complete(request: Request) -> Reply:
    typed, offers = completion.offers(request.name, request.text, request.value)
    return {"typed": typed, "offers": offers}


def save_rules(request: Request) -> Reply:
    return (draft := request.draft).save(request.version) | {"text": draft.text}


def open_roster(request: Request) -> Reply:
    """An upload is added to the sheet. A file in the folder is opened in its place."""
    name, sheet, rules = request.file, request.sheet, request.draft.rules
    if request.how == "upload":
        return _brought(importing.uploaded(name, base64.b64decode(request.upload), sheet, rules))
    return _brought(importing.opened(name, sheet, rules))


def paste(request: Request) -> Reply:
    rules, at = request.draft.rules, (request.row, request.column)
    return _brought(importing.pasted(request.sheet, request.value, rules, *at))


def _brought(found: importing.Changed | folder.Opened | RuleFile) -> Reply:
    return {"rules": found._asdict()} if isinstance(found, RuleFile) else found._asdict()


def change_heading(request: Request) -> Reply:
    rules = request.draft.rules
    return importing.with_heading(request.sheet, request.column, request.value, rules)._asdict()


def make_up(request: Request) -> Reply:
    return importing.with_samples(request.sheet, request.draft.rules)._asdict()


def check_roster(request: Request) -> Reply:
    rules, sheet = request.draft.rules, request.sheet
    reply: Reply = {}
    if request.renames:
        sheet, reply["relabelled"] = relabelled(sheet, request.seated, rules, request.renames)
    try:
        summary, problems, names = sheet.examined(rules, _fill(request))
    except TourneyError as refusal:
        summary, problems, names = "", list(refusal.problems), None
    reply |= sheet.layout(rules) | {"summary": summary, "names": names}
    return reply | problems_data(problems)


def save_roster(request: Request) -> Reply:
    return request.sheet.save(request.version) | {"text": request.roster}


def trace_save(request: Request) -> Reply:
    text = request.draft.text
    return _if_saved(request.name, text.encode(), text)


def trace_save_roster(request: Request) -> Reply:
    return _if_saved(request.roster_name, request.sheet.as_saved(), request.roster)


def _if_saved(name: str, data: bytes, text: str) -> Reply:
    """What the save would have answered, if the file shows that it was made. Nothing is written."""
    return {"version": folder.version_of(name), "text": text} if folder.holds(name, data) else {}


def charts(request: Request) -> Reply:
    return odds.charts(request.draft, request.seated, request.sheet)


def _fill(request: Request) -> int | None:
    return whole_number("'Fill up to'", request.fill, limits.ENTRANTS) or None


def page(request: Request) -> Reply:
    from tourney.workbench.results.running import tournament

    draft, sheet, seats = request.draft, request.sheet, request.seated
    rules, seed = draft.rules, checked_seed(whole_number("the seed", request.seed, limits.SEED))
    pages: dict[str, Callable[[], Result]] = {
        "tournament": lambda: tournament(draft, sheet, request.version, _fill(request), seed),
        "bout": lambda: rules.bout(*odds.seated(rules, seats, sheet), seed=seed),
        "best-play": lambda: rules.solve(*odds.seated(rules, seats, sheet)),
        "comparison": lambda: odds.comparison(draft, seats, sheet),
        "examples": draft.examples,
    }
    result = pages.get(request.how, rules.explain)()
    has_dice = request.how in ("tournament", "bout")
    words = Path(request.name).stem, request.how, str(seed) if has_dice else ""
    file = f"{'-'.join(filter(None, words))}.html"
    return {"html": result.render("html"), "file": file, "seed": words[-1]}


_QUICK: dict[str, Job] = {
    "list": listing,
    "list-games": list_games,
    "game-summary": game_summary,
    "latest-rules": latest_rules,
    "resume-game": resume_game,
    "versions": versions,
    "open": open_rules,
    "check": check_rules,
    "complete": complete,
    **BUILDER_JOBS,
    "save": save_rules,
    "open-roster": open_roster,
    "paste": paste,
    "change-heading": change_heading,
    "make-up": make_up,
    "check-roster": check_roster,
    "save-roster": save_roster,
    "trace-save": trace_save,
    "trace-save-roster": trace_save_roster,
}
JOBS: dict[str, tuple[str, Job, int]] = {
    **{name: ("files", job, limits.CHECK_SECONDS) for name, job in _QUICK.items()},
    "odds": ("odds", charts, limits.WORK_SECONDS),
    **{name: ("pages", job, limits.WORK_SECONDS) for name, job in ODDS_JOBS.items()},
    "new-game": ("files", new_game, limits.WORK_SECONDS),
    "new-bout": ("files", new_bout, limits.WORK_SECONDS),
    "page": ("pages", page, limits.WORK_SECONDS),
}
"""By route: the worker, the function and its time limit."""
