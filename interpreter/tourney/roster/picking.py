"""Some of a file's entrants, as in `monsters.json:Veteran, Noble as Lady Ysolde`.

A name may hold commas itself, so the longest run of pieces that names somebody is taken first.
`Werewolf, Human Form, #2 as Bo` picks `Werewolf, Human Form`, and then the second entrant as `Bo`.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from tourney.problems import Place, Problem, TourneyError
from tourney.roster.characters.reading import Listed
from tourney.roster.records import Record, tidy
from tourney.spelling import fold, series, suggest

_FILE_AND_NAMES = re.compile(r"(.+?\.\w{2,8}):(?![\\/])(.*)", re.DOTALL)
_MOST_COMMAS = 3
"""In one name, as in `Werewolf, Human Form`."""


def file_and_names(typed: str) -> tuple[str, str]:
    found = None if os.path.exists(typed) else _FILE_AND_NAMES.fullmatch(typed)
    return (found[1], found[2].strip(", ")) if found else (typed, "")


def name_of(record: Record) -> str:
    return tidy(record.cells["name"].text) if "name" in record.cells else ""


def picked(listed: Sequence[Listed], names: str, file: str) -> list[Listed]:
    """Those that `names` asks for, in its order. Raises a TourneyError."""
    known: dict[str, list[Listed]] = {}
    for number, each in enumerate(listed, 1):
        known.setdefault(_key(name_of(each[0])), []).append(each)
        known.setdefault(f"#{number}", [each])
    found: list[Listed] = []
    problems = []
    pieces = [piece for piece in tidy(names).split(",") if piece.strip()]
    while pieces:
        runs = (",".join(pieces[:n]) for n in range(_MOST_COMMAS + 1, 0, -1))
        splits = ((run, split) for run in runs for split in ((run, ""), _renaming(run)))
        run, (name, new) = next(
            ((run, s) for run, s in splits if _key(s[0]) in known and "," not in s[1]),
            (pieces[0], _renaming(pieces[0])),
        )
        del pieces[: run.count(",") + 1]
        match known.get(_key(name), []):
            case [(record, character)]:
                if new:
                    cell = replace(next(iter(record.cells.values())), text=new)
                    record = record._replace(cells={**record.cells, "name": cell})
                found.append((record._replace(), character))
            case matches:
                problems.append(_not_one(name.strip(), matches, listed, file))
    if problems:
        raise TourneyError(*problems)
    return found


def _key(name: str) -> str:
    return fold(name.replace(",", " "))


def _renaming(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.+?) as (.+)", text, re.IGNORECASE)
    return (found[1], found[2]) if found else (text, "")


def _not_one(name: str, matches: list[Listed], listed: Sequence[Listed], file: str) -> Problem:
    if matches:
        numbers = [f"#{n}" for n, each in enumerate(listed, 1) if any(each is m for m in matches)]
        message = f"more than one in this file is called '{name}': {series(numbers)}"
        hint = f'pick one by its number, as in "{file}:{numbers[0]}"'
        return Problem("duplicate-name", message, Place(file), hint)
    names = [name_of(record) for record, _ in listed]
    alike = [f"'{other}'" for other in names if fold(name) in fold(other)][:12]
    hint = f"did you mean {series(alike, 'or')}?" if alike else suggest(name, names)
    return Problem("unknown-entrant", f"nobody in this file is called '{name}'", Place(file), hint)
