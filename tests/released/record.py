"""Freezes a release. It must be run with that released version installed, and only once:

    PYTHONPATH=tests python -m released.record tests/released/v3

The folder holds its inputs first, laid out as in v2: rule files and rosters, `commands.txt`,
`program.py`, and in `typed/` a file for each game, with a `play` command and then its entries.
What the release's pages kept or shared goes in `browser/`. This adds the saves,
`expected/` and `SHA256SUMS`. The tests find the folder by themselves.
"""

import json
import shlex
import shutil
import sys
from collections import defaultdict
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from released import facts


def laid_out(value, indent=""):
    """JSON with about one bout, standing or entrant to a line."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if len(flat) <= 400 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, list):
        lines = [inner + laid_out(item, inner) for item in value]
    else:
        lines = [f"{inner}{laid_out(key)}: {laid_out(item, inner)}" for key, item in value.items()]
    return f"{flat[0]}\n" + ",\n".join(lines) + f"\n{indent}{flat[-1]}"


def record(folder):
    if (folder / "SHA256SUMS").exists():
        sys.exit(f"{folder} is frozen already")
    with chdir(folder):
        for script in sorted(Path("typed").glob("*.txt")):
            line, typed = script.read_text(encoding="utf-8").split("\n", 1)
            result = facts.call([*shlex.split(line), "--save", f"saves/{script.stem}.save"], typed)
            assert result.exit_code == 0, result.output
            print(result.output)
    expected = defaultdict(dict)
    with TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(folder, scratch, dirs_exist_ok=True)
        for line in Path("commands.txt").read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                found = facts.command(line)
                group = line.split()[0] if {"json", "csv"} & found.keys() else "exits"
                expected[group][line] = found
    expected["saves"] = {save.name: facts.game(save) for save in sorted(folder.glob("saves/*"))}
    (folder / "expected").mkdir()
    for name, results in expected.items():
        (folder / "expected" / f"{name}.json").write_bytes(f"{laid_out(results)}\n".encode())
    (folder / "SHA256SUMS").write_bytes("\n".join([*facts.checksums(folder), ""]).encode())


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
