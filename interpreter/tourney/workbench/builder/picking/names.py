"""What can be picked for one field of a card.

    in_scope(draft, ["bout", "gain", "when"])            values, comparisons, functions
    in_scope(draft, ["bout", "gain", "add"])             the counters that a line can add to
    in_scope(draft, ["bout", "gain", "add", "points"])   what can be added

The field need not be set yet, and the file may have errors. The loader is the judge of scope: see
`loader/survey/probing.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from tourney.engine.expressions.evaluator import is_constant
from tourney.loader.blocks import Block
from tourney.loader.expressions.people import is_same_for_all
from tourney.loader.expressions.scope import Opposition
from tourney.loader.sections.own_words import is_known
from tourney.loader.shipped import shipped_files
from tourney.loader.step_paths import Path
from tourney.loader.survey.probing import PROBE, BindingSite, probed
from tourney.loader.survey.settings import Address, as_path, entry_at, setting_at, short_for
from tourney.model.tables import CONTESTANT, YES_NO
from tourney.model.values import Kind
from tourney.output.words import titled
from tourney.problems import TourneyError
from tourney.workbench import folder
from tourney.workbench.builder.picking import targets
from tourney.workbench.builder.picking.picks import (
    COUNTERS,
    LABELS,
    OWN,
    PEOPLE,
    SO_FAR,
    WHO,
    Found,
    Pick,
    Readable,
    labels_of,
    words_of_the_language,
)
from tourney.workbench.drafts import Draft

_SENTENCES = ("say", "moment", "ask", "explain", "report")
_RANKINGS = ("prefer", "turns", "winner")
_UNSPEAKABLE = (Kind.POOL, Kind.RANKING)
_RANKS = (Kind.NUMBER, Kind.DICE, Kind.RANKING)
_ORDERS = (
    Pick("In seat order", "seat order", "As they are seated"),
    Pick("In reverse seat order", "reverse seat order", "The last seat first"),
    Pick("At random", "random", "Drawn afresh each time"),
    Pick("As they like", "any order", "Each says which place they want"),
)
_OF_A_STEP = (
    *("when", "who", "roll", "up_to", "advantage", "disadvantage", "from", "allow", "peek"),
    *("otherwise", "formulas", "set", "add", "repeat", "until", "turns", "say", "ask", "explain"),
    "moment",
)
_EXPRESSIONS = {
    "contestant": ("npc",),
    "requirements": ("need", "otherwise", "explain"),
    "counters": ("start", "min", "max", "carry", "report"),
    "formulas": ("is", "explain"),
    "procedures": ("explain",),
    "teams": ("size",),
    "tournament": (
        *("advance", "size", "rounds", "best_of", "deciders", "walkover_points"),
        *("third_place", "reset", "finishers_first"),
    ),
}
"""The settings that hold an expression or a sentence, in each section that has no steps."""


class Picks(NamedTuple):
    title: str
    picks: list[Pick]


def in_scope(draft: Draft, path: Iterable[object]) -> list[Picks]:
    """Empty for a field that can name nothing, or while the file cannot be read at all."""
    groups: dict[str, dict[str, Pick]] = {}
    with suppress(TourneyError):
        for title, pick, _ in _found(draft, as_path(path)):
            groups.setdefault(title, {}).setdefault(pick.text, pick)
    return [Picks(title, list(picks.values())) for title, picks in groups.items()]


def _found(draft: Draft, path: Path) -> Iterable[Found]:
    if not path:
        return ()
    if path[0] in ("extends", "for") or (path[0] == "contests" and path[2:3] in ((), ("rules",))):
        return _files(draft) if path != ("contests",) else ()
    top = draft.source.top
    if path[0] == "winner":
        return _expression(top, Address("other", (), "winner"))
    setting = setting_at((*path, short_for(path)) if short_for(path) else path)
    if (named := targets.for_setting(top, setting)) is not None:
        found = list(named)
        if setting.key == "do" and any("()" in each.pick.text for each in found):
            # These are for what the procedure is given.
            found += _expression(top, setting._replace(key="when"))
        return found
    of_a_plan = ("when", "pick", "prefer", "mix")
    keys = {"step": _OF_A_STEP, "plan": of_a_plan}.get(setting.kind, _EXPRESSIONS.get(path[0], ()))
    return _expression(top, setting) if setting.key in keys else ()


def _files(draft: Draft) -> Iterator[Found]:
    for name, path in shipped_files().items():
        title = "Add-ons" if path.parent.name == "add-ons" else "Shipped contests"
        yield Found(title, Pick(titled(name.replace("-", " ")), name))
    for name in folder.listing()[0]:
        if name != draft.name:
            yield Found("In this folder", Pick(name, name))


def _expression(top: Block, setting: Address) -> list[Found]:
    def ask(site: BindingSite) -> list[Found]:
        return list(_fitting(site, Readable(site, top), setting, top))

    for path, written in _probes(top, setting):
        if answers := probed(top, path, written, ask):
            return targets.common(answers)
    return []


def _probes(top: Block, setting: Address) -> Iterator[tuple[Path, Any]]:
    """Where to put the probe, and how it is written. Then the same for the next best place."""
    owner, key = setting.owner, setting.key
    written: Any = PROBE
    if _is_a_sentence(setting):
        written = f"${{{PROBE}}}"
    elif key in _RANKINGS:
        written = f"highest {PROBE}"
    if setting.kind == "plan":
        # A plan has only one way to choose, so the others make room. A weight is read as `when` is.
        is_weight = key == "mix" and bool(setting.beneath)
        key = "when" if is_weight else "pick" if key == "mix" else key
        yield owner, {key: written}
        yield owner, {"when": PROBE}
        return
    line = setting.beneath[:1] if key in ("set", "add", "formulas") else ()
    yield (*owner, key, *line), [written] if key == "from" else written
    if setting.kind == "step":
        yield (*owner, "when"), PROBE
    elif owner[:1] in (("counters",), ("tournament",)):
        yield (*owner, "start" if owner[0] == "counters" else "advance"), PROBE
    elif owner[:1] == ("requirements",):
        yield (*owner, "need"), PROBE


def _is_a_sentence(setting: Address) -> bool:
    return setting.key in _SENTENCES or (setting.kind, setting.key) == ("other", "otherwise")


def _fitting(
    site: BindingSite, readable: Readable, setting: Address, top: Block
) -> Iterator[Found]:
    key, values = setting.key, readable.everything()
    if is_wanted := _limit(setting, top):
        values = [found for found in values if not found.value or is_wanted(found)]
    if _is_a_sentence(setting):
        yield from _blanks(values)
        return
    if key == "who":
        yield from _takers(readable, values)
        return
    if key == "turns":
        yield from _orders(site, values, setting.owner[-1])
    if key in _RANKINGS:
        yield from _rankings(values)
    if key == "repeat":
        yield Found("How often", Pick("Until something ends it", "forever"))
        yield from targets.lists(site, readable, "repeat")
    if setting.kind == "plan" and (key == "pick" or (key == "mix" and not setting.beneath)):
        yield from targets.options_of(top, setting)
    elif site.expected == YES_NO:
        yield from (Found("Yes or no", Pick(word, word)) for word in ("yes", "no"))
    if key == "mix" and not setting.beneath:
        return
    if site.expected and site.expected.labels:
        values = [found for found in values if found.title != LABELS]
        yield from _expected(site, setting)
    yield from values
    yield from words_of_the_language(site)


def _limit(setting: Address, top: Block) -> Callable[[Found], bool] | None:
    """The loader's own test, for a setting that must be known before any bout."""
    if setting.key == "explain":
        return lambda found: bool(found.value and is_known(found.value))
    section = "".join(setting.owner[:1])
    entry = entry_at(top, setting.owner) if section == "counters" else None
    is_shared = entry is not None and Block.of(entry).text("shared") not in ("", "no")
    is_fixed = setting.key == "carry" or (is_shared and setting.key != "report")
    if is_fixed or section in ("teams", "tournament"):
        return lambda found: bool(found.value and is_constant(found.value))
    return None


def _expected(site: BindingSite, setting: Address) -> Iterator[Found]:
    assert site.expected
    if setting.kind != "plan":
        yield from (Found("What it can be", pick) for pick in labels_of(site.expected))
    if site.expected.kind is Kind.MULTISET:
        yield Found("What it can be", Pick("All of them", "all", "A full list"))
        yield Found("What it can be", Pick("None", "none", "An empty list"))


def _blanks(values: Iterable[Found]) -> Iterator[Found]:
    """Names come first, since a sentence needs them most."""
    spoken = [x for x in values if x.title != LABELS]
    spoken = [x for x in spoken if not (x.value and x.value.type.kind in _UNSPEAKABLE)]
    names = [x for x in spoken if x.pick.text == "name" or x.title == PEOPLE]
    for found in (*names, *(x for x in spoken if x not in names)):
        label, text, about = found.pick
        written = f"${{{text}}}" if "(" in text else f"${text}"
        if text not in ("me", "nobody"):
            yield Found("Names" if found in names else found.title, Pick(label, written, about))


def _takers(readable: Readable, values: Iterable[Found]) -> Iterator[Found]:
    if readable.scope.company is not Opposition.ALONE:
        for _, pick, value in values:
            if value and value.type == CONTESTANT and pick.text not in ("me", "nobody"):
                yield Found("One contestant", pick)
        for crowd in readable.crowds():
            yield Found("Several at once", Pick(titled(crowd), crowd, WHO[crowd]))
    yield Found("No contestant", Pick("The GM", "gm", "For the weather, a monster or the house"))


def _orders(site: BindingSite, values: Iterable[Found], loop: str) -> Iterator[Found]:
    picks = list(_ORDERS)
    for earlier in (name for name in site.scope.in_turns if name != loop):
        picks.append(Pick(f"As in {titled(earlier)}", f"same as {earlier}"))
        picks.append(Pick(f"The reverse of {titled(earlier)}", f"reverse of {earlier}"))
    for _, (label, text, _), value in values:
        is_someone = value and value.type == CONTESTANT and text != "nobody"
        if value and is_someone and is_same_for_all(value, site.scope):
            picks.append(Pick(f"Starting with {label}", f"from {text}", "Then round the table"))
    return (Found("In what order", pick) for pick in picks)


def _rankings(values: Iterable[Found]) -> Iterator[Found]:
    for title, (label, text, about), value in values:
        is_own = "." not in text or title in (SO_FAR, COUNTERS, OWN)
        if value and value.type.kind in _RANKS and is_own and not is_constant(value):
            for way in ("highest", "lowest"):
                yield Found("What ranks", Pick(f"{titled(way)} {label}", f"{way} {text}", about))
