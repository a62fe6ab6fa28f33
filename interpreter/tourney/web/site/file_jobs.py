"""The jobs that carry files between the browser and the disk."""

import base64
import json
import os
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tourney import Place, Problem, TourneyError
from tourney.api.basics import error
from tourney.web.workbench import jobs
from tourney.web.workbench.jobs import Reply
from tourney.web.workbench.request import Request
from tourney.workbench import folder
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import SUFFIXES
from tourney.workbench.messages import problems_data
from tourney.workbench.sharing import bundles, links
from tourney.workbench.sharing.bundles import Files
from tourney.workbench.start.opening import needs

KINDS = (*folder.ROSTERS, *folder.SAVES, ".xlsx", ".ods")


def _stored() -> list[Path]:
    return sorted(p for p in folder.HERE.rglob("*") if p.suffix.lower() in KINDS and p.is_file())


def stamps() -> dict[str, int]:
    """For each file, a number that changes when it does."""
    return {path.as_posix(): zlib.crc32(path.read_bytes()) for path in _stored()}


def list_files(_: Request) -> Reply:
    return {"files": [path.as_posix() for path in _stored()], "rules": folder.listing()[0]}


def remove_file(request: Request) -> Reply:
    if os.path.isfile(path := folder.located(request.file, KINDS)):
        path.unlink()
    return {}


def download(request: Request) -> Reply:
    """`how` says what. Whatever is on the screen goes as it stands there, errors and all."""
    match request.how:
        case "rules":
            return _one_download(_rules_on_screen(request))
        case "roster":
            return _one_download(_roster_on_screen(request))
        case "shared":
            return _one_download(_shared(request))
        case "everything":
            files = _all(request)
            return _as_reply("tourney-files.zip", bundles.zipped(files), files)
    path = folder.located(request.file, KINDS)
    if not os.path.isfile(path):
        raise error("missing-file", f"'{path.name}' is no longer here", Place(""))
    files = {path.as_posix(): path.read_bytes()}
    if path.suffix.lower() in folder.RULES:
        files |= bundles.beneath(Draft(request.file, links.text_of(request.file)))
    return _one_download(files)


def _one_download(files: Files) -> Reply:
    """Named after the first. Only a zip can keep folders."""
    first, *others = files
    if others:
        return _as_reply(f"{Path(first).stem}.zip", bundles.zipped(files), files)
    return _as_reply(Path(first).name, files[first], files)


def _as_reply(name: str, data: bytes, files: Files) -> Reply:
    copied = [each for each in files if bundles.holds(Path(each), files[each])]
    encoded = base64.b64encode(data).decode()
    return {"file": name, "data": encoded, "count": len(files), "copied": copied}


def _usable(name: str, suffixes: tuple[str, ...]) -> str:
    """A name that could not be saved must not keep anybody from their work."""
    try:
        return bundles.plain(str(folder.located(name, suffixes)))
    except TourneyError:
        return bundles.stem_of(name.replace("/", "-")) + suffixes[0]


def _rules_on_screen(request: Request) -> dict[str, bytes]:
    draft = replace(request, name=_usable(request.name, folder.RULES)).draft
    return {draft.name: draft.text.encode()} | bundles.beneath(draft)


def _roster_on_screen(request: Request) -> dict[str, bytes]:
    sheet = replace(request, roster_name=_usable(request.roster_name, SUFFIXES)).sheet
    return {sheet.name: sheet.as_saved()}


def _shared(request: Request) -> dict[str, bytes]:
    """What a link would hold. One more file says which is which, and how the page stood."""
    files = _rules_on_screen(request)
    about = {"rules": next(iter(files)), "roster": "", "view": _view(request)}
    if request.sheet.cells:
        files |= (roster := _roster_on_screen(request))
        about["roster"] = next(iter(roster))
    return files | {links.SHARED_FILE: json.dumps(about, indent=1).encode()}


def _view(request: Request) -> Reply:
    return links.view_of(request.fill, request.seed, request.seats)


def _all(request: Request) -> dict[str, bytes]:
    """The page sends only a draft that is not saved. The saved file is kept beside it."""
    files = {path.as_posix(): path.read_bytes() for path in _stored()}
    unsaved = _rules_on_screen(request) if request.name else {}
    unsaved |= _roster_on_screen(request) if request.roster_name else {}
    for name, data in unsaved.items():
        if files.get(name, data) != data:
            stem, suffix = os.path.splitext(name)
            names = bundles.numbered(f"{stem}-as-saved", suffix)
            files[next(each for each in names if each not in files)] = files[name]
        files[name] = data
    return files


def add_files(request: Request) -> Reply:
    """`value` is JSON: each file's path, and its bytes in base 64. Nothing is ever replaced."""
    chosen = {name: base64.b64decode(data) for name, data in json.loads(request.value).items()}
    reply: Reply = {"copied": []}
    problems: list[Problem] = []
    for title, group in _groups(chosen):
        try:
            reply |= _add_group(title, group, reply["copied"], problems)
        except TourneyError as refusal:
            problems += refusal.problems
    problems += (problem for name in reply["copied"] for problem in _lacking(name))
    return reply | problems_data(problems)


def _groups(chosen: Files) -> Iterator[tuple[str, Files]]:
    """The files that must stay together: a folder's, and rule files that were picked at once."""
    nested = {name: data for name, data in chosen.items() if "/" in name}
    loose = {name: data for name, data in chosen.items() if name not in nested}
    rules = {name: data for name, data in loose.items() if name.lower().endswith(folder.RULES)}
    if nested:
        yield next(iter(nested)).partition("/")[0], nested
    if rules:
        yield next(iter(rules)), bundles.regrouped(rules)
    yield from ((name, {name: data}) for name, data in loose.items() if name not in rules)


def _add_group(title: str, group: Files, added: list[str], problems: list[Problem]) -> Reply:
    if title.lower().endswith(".zip") and title in group:
        group = bundles.unzipped(title, group[title])
    group = bundles.without_litter(group)
    about = next((name for name in group if Path(name).name == links.SHARED_FILE), "")
    files = {n: data for n, data in group.items() if n != about and n.lower().endswith(KINDS)}
    for name in (name for name in group if name not in files and name != about):
        message = f"'{name}' is not a rule file, a roster or a saved game, so it is left out"
        problems.append(Problem("bad-value", message, Place(""), severity="warning"))
    if not files:
        raise error("missing-file", f"nothing has been added from '{title}'", Place(""))
    if len(files) == 1 and not about:
        ((name, data),) = files.items()
        files = {bundles.own_name(folder.HERE, *os.path.splitext(Path(name).name), data): data}
    home = folder.HERE
    if not bundles.fits(home, files):
        home = bundles.own_folder(bundles.stem_of(title), files)
    bundles.put(home, files)
    added += ((home / name).as_posix() for name in files)
    return {"shared": _opened(home / Path(about).parent, group[about])} if about else {}


def _opened(home: Path, about: bytes) -> Reply:
    """As `open_link` gives."""
    parts = links.read_shared_file(about)
    rules = jobs.open_rules(Request(how="file", file=(home / parts["rules"]).as_posix()))
    roster = {"name": folder.unused("roster", ".csv"), "text": "[]"}
    if parts["roster"]:
        file = (home / parts["roster"]).as_posix()
        request = Request(name=rules["name"], text=rules["text"], how="file", file=file)
        roster = jobs.open_roster(request)
    return {"rules": rules, "roster": roster, "view": parts["view"]}


def _lacking(name: str) -> Iterator[Problem]:
    """A rule file that came without those that it builds on."""
    if not name.lower().endswith(folder.RULES):
        return
    try:
        list(needs(*Draft(name, links.text_of(name)).readings, fence=folder.FENCE))
    except TourneyError as refusal:
        hint = "add its whole folder, or a zip of it"
        for fault in (each for each in refusal.problems if each.code == "missing-file"):
            yield Problem(fault.code, f"{name}: {fault.message}", Place(""), hint, "warning")


def share(request: Request) -> Reply:
    return {"fragment": links.fragment(request.draft, request.sheet, _view(request))}


def open_link(request: Request) -> Reply:
    return links.opened(request.value)


FILE_JOBS = {
    job.__name__.replace("_", "-"): job
    for job in (list_files, remove_file, download, add_files, share, open_link)
}
