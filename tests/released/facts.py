"""What a command printed, cut down to what a release promises, and how to compare two such."""

import csv
import hashlib
import json
import math
import shlex
import shutil
from collections import Counter
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from tourney.cli import main

# Only the type of these is kept. Wording may change, and so may which best plan is shown.
WORDING = {"title", "notes", "working", "message", "hint", "text"}
PLAN = {"win", "draw", "shares", "share", "situations", "never_right", "always_right"}


def call(arguments, typed=""):
    return CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)


def command(line):
    """The facts of one command line, run in the current folder."""
    arguments = shlex.split(line)
    result = call(arguments)
    facts = {"exit": result.exit_code, "prints": bool(result.stdout)}
    if result.stdout and "--format json" in line:
        assert result.stdout.count("\n") == 1
        facts["json"] = _report(json.loads(result.stdout), arguments[0])
    elif result.stdout and "--format csv" in line:
        facts["csv"] = _table(result.stdout, arguments[0])
    return facts


def game(save, viewer="gm"):
    """The facts of a saved game and, if it is unfinished, of a copy that is played out."""
    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copyfile(save, "game.save")
        facts = {"shown": _shown(viewer)}
        if not facts["shown"].get("json", {}).get("finished"):
            facts["resumed"] = call(["play", "--resume", "game.save"], "auto all\n").exit_code
            facts["played out"] = _shown(viewer)
    return facts


def _shown(viewer):
    """With no viewer, it is the first release's: the audience's, with the seed and tactics."""
    candid = command("show game.save --format json --as gm")
    if viewer == "gm":
        return candid
    facts = command("show game.save --format json")
    if "json" in facts:
        facts["json"] |= {key: candid["json"][key] for key in ("seed", "entrants")}
    return facts


def differences(old, new, tolerance=1e-9, path=""):
    """Each way in which `new` departs from `old`. A mapping may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], tolerance, f"{path}/{key}")
            else:
                yield f"{path}/{key} has gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, tolerance, f"{path}/{index}")
    elif {type(old), type(new)} <= {int, float}:
        if not math.isclose(old, new, rel_tol=0, abs_tol=tolerance):
            yield f"{path} was {old}, and is now {new}"
    elif type(old) is not type(new) or old != new:
        yield f"{path} was {old!r:.200}, and is now {new!r:.200}"


def checksums(folder):
    """What the folder's SHA256SUMS should hold."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    return [
        f"{hashlib.sha256((folder / name).read_bytes()).hexdigest()}  {name}"
        for name in names
        if (folder / name).is_file()
        and name != "SHA256SUMS"
        and not any(part.startswith((".", "__")) for part in Path(name).parts)
    ]


def _report(report, name):
    if name == "show":
        for contest in report.get("contests", [report]):
            _by_fixture(contest)
    if name == "bout":
        report["dice and choices"] = _throws(report["events"])
        keys = {f"{event['kind']}.{key}" for event in report["events"] for key in event}
        report["event keys"] = dict.fromkeys(sorted(keys), True)
    if name == "compare":
        report["figures"] = {
            " ".join([figure.get("at", ""), figure["group"], *map(str, figure["of"])]).strip(): (
                figure | {"name": type(figure["name"]).__name__}
            )
            for figure in report["figures"]
        }
    if advice := report.get("advice"):
        advice["choices"] = {choice["choice"]: choice for choice in advice["choices"]}
    return _cut(report, WORDING | PLAN if name == "solve" else WORDING)


def _by_fixture(report):
    """A save's bouts go by round and contestants, and a stage under way has no table yet."""
    for stage in report["stages"]:
        bouts, seen = {}, Counter()
        for bout in stage["bouts"]:
            fixture = f"round {bout['round']}: {' v '.join(bout['contestants'])}"
            seen[fixture] += 1
            bouts[f"{fixture} #{seen[fixture]}"] = bout
        stage["bouts"] = bouts
        if report["finished"] or stage is not report["stages"][-1]:
            stage["bouts fought"] = len(bouts)
        else:
            del stage["standings"]
            for bout in bouts.values():
                del bout["in_standings"]
    if not report["finished"]:
        del report["ranking"]


def _cut(value, loose):
    if isinstance(value, list):
        return [_cut(item, loose) for item in value]
    if not isinstance(value, dict):
        return value
    facts = {}
    for key, item in value.items():
        if key in loose:
            facts[key] = "number" if type(item) in (int, float) else type(item).__name__
        elif key in ("events", "ceremony"):
            throws = _throws(item)
            digest = hashlib.sha256("\n".join(throws).encode()).hexdigest()
            facts[key] = f"{len(throws)} thrown or chosen, {digest[:10]}"
        elif key in ("reasons", "reports"):
            facts[key] = len(item)
        elif key in ("out", "endings") and isinstance(item, dict):
            # As pairs, since one more name here is a different result and not an added key.
            facts[key] = [list(pair) for pair in sorted(item.items())]
        elif key == "problems":
            # By place, so that a later version may warn of more.
            facts[key] = {f"{p['file']}:{p['line']} {p['code']}": _cut(p, loose) for p in item}
        else:
            facts[key] = _cut(item, loose)
    return facts


def _throws(events):
    return [
        " ".join(
            f"{round(part, 9):.15g}" if isinstance(part, float) else str(part)
            for part in map(event.get, ("kind", "rule", "who", "what", "value", "dice"))
            if part is not None
        )
        for event in events
        if event["kind"] in ("roll", "choice")
    ]


def _table(text, name):
    reader = csv.DictReader(text.splitlines())
    rows = [{column: _cell(cell) for column, cell in row.items()} for row in reader]
    if name == "compare":
        rows = {f"{row.get('at', '')} {row['group']} {row['of']}".strip(): row for row in rows}
        for row in rows.values():
            del row["name"]
    return {"columns": {column: n for n, column in enumerate(reader.fieldnames)}, "rows": rows}


def _cell(text):
    try:
        return float(text)
    except ValueError:
        return text
