"""Lays out the site. `.ci/site` fetches what it needs, and runs this under Pyodide."""

import gzip
import hashlib
import io
import json
import marshal
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

import jinja2

from tourney.api import table
from tourney.api.basics import limits, safe
from tourney.api.files import write_file
from tourney.web.site import worker
from tourney.web.site.file_jobs import KINDS
from tourney.web.site.licences import licences
from tourney.workbench import manual
from tourney.workbench.results import odds
from tourney.workbench.start.gallery import gallery

_WEB = Path(__file__).parents[1]
_UNPACKED = ("tourney", "numpy", "rpds", "python_calamine")
"""These need real files. The others are imported from their archive, which starts sooner."""
_UNUSED = {"tests", "__pycache__", "bin", "f2py", "include", "_pyinstaller"}
_FOR_THE_BUILD = ("markdown_it/", "mdurl/", "tourney/docs/")
_LARGE = 50_000
"""A file of more bytes gets a compressed copy, since a plain file server compresses nothing."""
_SLOWER = 2
"""Each time limit is this many times the installed program's."""


def build(packages: str, modules: str, system: str, site: str) -> None:
    target, pyodide, highs = Path(site), Path(modules, "pyodide"), Path(modules, "highs")
    (runtime := target / "runtime").mkdir()
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
        write_file(runtime / name, (pyodide / name).read_bytes())
    for name in ("highs.mjs", "highs.wasm"):
        write_file(runtime / name, (highs / "build" / name).read_bytes())
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as stdlib:
        _archive(runtime / "python_stdlib.zip", ((n, stdlib.read(n)) for n in stdlib.namelist()))
    files = dict(_files_in(Path(packages)))
    for name, unpacked in (("unpacked.zip", True), ("zipped.zip", False)):
        own = (pair for pair in files.items() if (pair[0].split("/")[0] in _UNPACKED) == unpacked)
        _archive(runtime / name, own)
    terms = licences(Path(packages), Path(modules), Path(system))
    # The mark tells a browser the encoding, which a plain file server does not.
    write_file(target / "licences.txt", terms.encode("utf-8-sig"))
    _pages(target)
    write_file(target / "manual.json", json.dumps(manual.pages()).encode())
    _service_worker(target)


def _files_in(packages: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(packages.rglob("*")):
        name = path.relative_to(packages)
        unused = _UNUSED & {*name.parts} or name.parts[0].endswith(".dist-info")
        unused = unused or name.as_posix().startswith(_FOR_THE_BUILD)
        if path.is_file() and not unused and path.suffix not in (".pyi", ".a", ".pxd"):
            yield name.as_posix(), path.read_bytes()


def _archive(target: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """With bytecode in place of source, which takes seconds off each start."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files:
            if name.endswith(".py"):
                code = compile(data, name, "exec", dont_inherit=True)
                name, data = f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)
    write_file(target, packed.getvalue())


def _pages(target: Path) -> None:
    for script in _WEB.rglob("*.js"):
        (copy := target / script.relative_to(_WEB)).parent.mkdir(parents=True, exist_ok=True)
        write_file(copy, script.read_bytes())
    write_file(target / "transport.js", b'export { post } from "./site/transport.js";\n')
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_WEB), autoescape=True)
    templates.filters["printable"] = safe
    for name, page, styles in (
        ("index", "workbench", odds.STYLES),
        ("table", "table", table.STYLES),
    ):
        template = templates.get_template(f"{page}/page.html")
        html = template.render(site=page, styles=styles, gallery=gallery())
        write_file(target / f"{name}.html", html.encode())
    jobs = {name: (lane, seconds) for name, (lane, _, seconds) in worker.JOBS.items()}
    jobs |= {name: (lane, limits.WORK_SECONDS) for name, (lane, _) in worker.TABLE_JOBS.items()}
    built = {
        "jobs": {
            n: {"lane": lane, "seconds": seconds * _SLOWER} for n, (lane, seconds) in jobs.items()
        },
        "kinds": [*KINDS, ".zip"],
        "mostBytes": limits.REQUEST_BYTES,
    }
    os.chdir(tempfile.mkdtemp())
    write_file(target / "site" / "opening.json", json.dumps(list(_opening())).encode())
    write_file(target / "site" / "built.js", f"export default {json.dumps(built)};\n".encode())


def _opening() -> Iterator[dict[str, Any]]:
    """What the front door and a first click on it ask, answered now, since Python loads slowly.

    An answer is right only `unless` the browser has a file of that name or, for `*`, any file.
    """

    def asked(job: str, request: dict[str, Any], unless: str) -> dict[str, Any]:
        reply = json.loads(worker.handle(job, json.dumps(request)))
        return {"job": job, "request": request, "reply": reply, "unless": unless}

    yield from (asked(job, {}, "*") for job in ("list", "list-games", "latest-rules", "versions"))
    yield asked("open", {"how": "file"}, "*")
    for contest in (each for each in gallery() if each.how == "house rule"):
        start = asked("open", {"how": contest.how, "file": contest.file}, "")
        name, text = start["reply"]["name"], start["reply"]["text"]
        yield start | {"unless": name}
        rules = {"name": name, "text": text, "opened": text}
        yield (checked := asked("check", rules, name))
        seats = [{"who": "", "values": {}}] * checked["reply"]["seating"]["seats"]
        yield asked("odds", rules | {"seats": seats}, name)
        yield asked("check-roster", rules | {"roster_name": "roster.csv", "roster": "[]"}, name)


def _service_worker(target: Path) -> None:
    """It must be at the top, to serve all that is below."""
    own = target / "site" / "offline.js"
    paths, version = sorted(p for p in target.rglob("*") if p.is_file()), hashlib.sha256()
    for path in paths:
        version.update(path.read_bytes())
    sizes = {p.relative_to(target).as_posix(): p.stat().st_size for p in paths if p != own}
    packed = [name for name, size in sizes.items() if size > _LARGE and not name.endswith(".zip")]
    given = {"VERSION": version.hexdigest()[:16], "SIZES": sizes, "PACKED": packed}
    head = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in given.items())
    write_file(target / "offline.js", head.encode() + own.read_bytes())
    own.unlink()
    for name in packed:
        write_file(target / f"{name}.gz", gzip.compress((target / name).read_bytes(), mtime=0))
