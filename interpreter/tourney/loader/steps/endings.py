"""A step's `win`, `lose`, `out`, `leave` or `end`."""

import re
from collections.abc import Iterator

from tourney.loader.steps.procedures import group_name
from tourney.loader.steps.reading import StepSource
from tourney.model.actions import Ending, EndingKind
from tourney.model.values import as_yes_no
from tourney.problems import error, warning
from tourney.spelling import closest, fold, series, suggest

ENDINGS: tuple[EndingKind, ...] = ("win", "lose", "out", "leave", "end")


def read_ending(source: StepSource) -> Iterator[Ending]:
    written = source.block.one_of(*ENDINGS)
    kind = next(kind for kind in ENDINGS if kind == written)
    if kind in ("leave", "end"):
        yield _skipping(kind, source)
    elif ending := _deciding(kind, source):
        yield ending


def _skipping(kind: EndingKind, source: StepSource) -> Ending:
    """`leave` and `end` name a loop or group around the step."""
    block, loops = source.block, source.scope.loops
    place, text = block.need(kind, "yes").place, block.text(kind)
    if text not in loops and group_name(text) in loops:
        return Ending(kind, group_name(text))
    around = [name.removeprefix(group_name("")) for name in loops]
    around += ["bout"] if (source.section, kind) == ("bout", "end") else []
    if text not in around:
        message = f"'{block.name}' is not inside a loop or group called '{text}'"
        raise error("unknown-name", message, place, _way_to_end(text, around))
    return Ending(kind, text if text in loops else "")


def _deciding(kind: EndingKind, source: StepSource) -> Ending | None:
    """`win`, `lose` and `out` take a yes, a no or a reason."""
    block, section = source.block, source.section
    place, text = block.need(kind, "yes").place, block.text(kind)
    if not text:
        raise error("missing", f"'{kind}' needs a yes, or a reason", place)
    if section != "bout" and (section, kind) != ("afterwards", "out"):
        message = f"'{kind}' comes too late in '{section}': that is decided already"
        raise error("conflict", message, block.at(kind))
    answer = as_yes_no(text)
    if answer is not None:
        return Ending(kind, "out" if kind == "out" else "") if answer else None
    if re.search(r"[<>$]|[=!]=", text):
        message = f"'{kind}' takes a yes or a few plain words, and nothing in it is worked out"
        hint = "put a condition under 'when', and a sentence under 'say'"
        raise error("bad-value", message, place, hint)
    if fold(text) in ("foe", "the_foe", "opponent", "nobody", "no_one", "draw"):
        message = f"'{kind}' is for whoever takes the step, and '{text}' is only the reason"
        hint = "for the foe to win, take  lose: yes\nfor the foe to lose, take  win: yes"
        hint += "\nto stop the bout and let 'winner' decide, take  end: bout"
        source.scope.findings.problems.append(warning("only-a-reason", message, place, hint))
    return Ending(kind, text)


def _way_to_end(typed: str, around: list[str]) -> str:
    if closest(typed, around) or (around[1:] and typed.isidentifier() and as_yes_no(typed) is None):
        return suggest(typed, around)
    hint = (
        f"name what it stops: {series(around, 'or')}"
        if around
        else "to stop the bout, use  end: bout"
    )
    return hint if typed.isidentifier() else f"{hint}\na condition goes under 'when'"
