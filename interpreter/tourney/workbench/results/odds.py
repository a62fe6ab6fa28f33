"""A draft's odds, set against the rules that it started from if it has changed them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, cast

from tourney.analysis.compare.differences import differences
from tourney.analysis.compare.figures import Playtest
from tourney.analysis.compare.usage import is_for_points
from tourney.analysis.odds import SEED
from tourney.api.comparing import compared, same_field
from tourney.api.entrants import checked, require_known
from tourney.api.festivals import Festival
from tourney.api.results import Result
from tourney.api.rules import Rules
from tourney.engine.referee.field import plain, usual_size
from tourney.loader.reading import read
from tourney.loader.source.files import Source
from tourney.model.entrants import Entrant
from tourney.model.ruleset import POINTS, Ruleset
from tourney.output.analysis.comparisons import comparison_blocks, headline
from tourney.output.analysis.odds import bout_odds_blocks
from tourney.output.document import Block, Chart, Document, Paragraph, Section, reusable
from tourney.output.introductions import party_name
from tourney.output.random_choices import at_random, choices_of
from tourney.output.words import meeting, number, percent
from tourney.output.writers.html import fragment, styles
from tourney.problems import Place, TourneyError, error
from tourney.roster.records import Cell, filled_in
from tourney.spelling import series
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import value_at
from tourney.syntax.yaml.schema import as_plain
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import Sheet, control_for, settings

_FESTIVALS = 200
_LEADERS = 3
_MOST_SEATED = 8
_DRAW, _POINTS = "Draw", "Average points"
MOVED, UNMOVED = "moved", "unmoved"
_NOT_RULES = {"tourney", "extends", "for", "name", "about", "credit", "examples"}
_KEPT: dict[str, Playtest] = {}
STYLES = styles("cards")
"""The CSS for `charts`."""


class SeatChoice(NamedTuple):
    who: str
    """A name from the roster. With none, it is an entrant with the defaults."""
    values: Mapping[str, str]


def seating(rules: Rules) -> dict[str, Any]:
    """How many are to be picked for a bout, and what can be set for each."""
    if isinstance(rules, Festival):
        return {"seats": 0, "settings": []}
    ruleset, controls = rules._ruleset, list(map(control_for, settings(rules._columns)))
    found: dict[str, Any] = {"seats": len(_blanks(ruleset, 0)), "settings": controls}
    if sizes := _sizes(ruleset):
        found["sizes"] = sizes
    if ruleset.challenge:
        found["party"] = [ruleset.seats.low, ruleset.seats.high]
    return found


def _sizes(rules: Ruleset) -> list[int]:
    """The fewest and the most that the page may seat. Empty if that is not up to it."""
    fewest = int(rules.seats.low or 1)
    most = int(rules.seats.high or max(fewest, _MOST_SEATED))
    return [fewest, most] if rules.challenge or (fewest < most and rules.per_side == 1) else []


def _blanks(rules: Ruleset, wanted: int) -> list[Entrant]:
    """A contestant with the defaults for each seat. Unless asked, nobody is without a rival."""
    if not (sizes := _sizes(rules)):
        return plain(rules, [])
    usual = usual_size(rules) if rules.challenge else 2
    return plain(rules, [], min(wanted or usual, sizes[1]))


def seated(rules: Rules, seats: Sequence[SeatChoice], sheet: Sheet) -> list[Entrant]:
    """In the order of the seats, which fill one side after another."""
    ruleset, found = rules._ruleset, list[Entrant]()
    listed = sheet.entrants(rules) if any(seat.who for seat in seats) else None
    roster, known = {e.name: e for e in listed or ()}, {f.name for f in settings(ruleset.columns)}
    for at, blank in enumerate(_blanks(ruleset, len(seats))):
        who, values = seats[at] if at < len(seats) else SeatChoice("", {})
        entrant = replace(roster.get(who, blank), team="", orders=())
        while entrant.name in (each.name for each in found):
            entrant = replace(entrant, name=f"{entrant.name} again")
        cells = {n: Cell(text, Place("")) for n, text in values.items() if text and n in known}
        if values.get("tactic") not in ruleset.columns.tactic.labels:
            # The tactic has been removed, perhaps by an undo.
            cells.pop("tactic", None)
        found.append(filled_in(entrant, cells, ruleset.columns))
    require_known(ruleset, found)
    return found


def charts(draft: Draft, seats: Sequence[SeatChoice], sheet: Sheet) -> dict[str, Any]:
    """The `results` to show large, a `headline`, and as HTML the `charts` and the other `figures`.

    If there is `advice`, it is worth asking for, and says whether any figure has moved.
    """
    if isinstance(rules := draft.rules, Festival):
        return _of_a_festival(rules, sheet)
    *before, after = both = playtests(draft, seats, sheet)
    odds = after.odds
    how = f"From {odds.runs:,} trial bouts." if odds.runs else "Every figure is exact."
    caveats = [how if odds.runs else "", at_random(choices_of(after.contestants, after.rules))]
    reply: dict[str, Any] = {"results": _results(both), "who": _who(after)}
    if not before:
        wins = ", ".join(f"{name} wins {percent(share)}" for name, share in odds.win.items())
        if odds.success is not None:
            wins = f"{party_name(odds.contestants)} succeeds {percent(odds.success)}"
        elif _POINTS in (endings := _endings(after)):
            wins = f"{odds.contestants[0].name} scores {endings[_POINTS]} points on average"
        blocks = [Paragraph(how), *bout_odds_blocks(odds, after.rules, SEED)]
        # With nothing to compare it with, all of a contest that has been worked on is new.
        is_new = draft.text != draft.opened and not (draft.source.parent or draft.unchanged)
        reply |= {"headline": f"{wins}.", "advice": MOVED if is_new else ""}
        return reply | _parted(blocks) | {"detail": " ".join(filter(None, caveats))}
    moved = differences(*(list(playtest.bout()) for playtest in both))
    words = headline(both, moved)
    reply |= {"headline": words, "advice": MOVED if any(d.size for d in moved) else UNMOVED}
    detail = " ".join(filter(None, [words, *caveats]))
    return reply | _parted(comparison_blocks(both, moved, "")) | {"detail": detail}


def _of_a_festival(rules: Festival, sheet: Sheet) -> dict[str, Any]:
    title = rules.simulate(entrants=sheet.entrants(rules), runs=_FESTIVALS, seed=0)
    best = sorted(title.win, key=title.win.__getitem__, reverse=True)[:_LEADERS]
    return _parted(cast(Iterable[Block], title._content(False))) | {
        "results": [{"title": name, "now": percent(title.win[name]), "was": ""} for name in best],
        "headline": f"{best[0]} is the favourite, at {percent(title.win[best[0]])}.",
        "detail": f"The chance of the title, from {_FESTIVALS} trial festivals.",
    }


def _results(both: Sequence[Playtest]) -> list[dict[str, str]]:
    """How the bout ends, with what each figure `was` if that has changed."""
    was, now = _endings(both[0]), _endings(both[-1])
    return [
        {
            "title": title,
            "now": figure,
            "was": "" if was.get(title) == figure else was.get(title, ""),
        }
        for title, figure in now.items()
        if title != _DRAW or {figure, was.get(title, figure)} != {percent(0)}
    ]


def _endings(playtest: Playtest) -> dict[str, str]:
    odds = playtest.odds
    points = odds.mean[odds.contestants[0].name].get(POINTS)
    if points is not None and is_for_points(playtest.rules, len(odds.win)):
        return {_POINTS: number(points)}
    if odds.success is not None:
        return {"Success": percent(odds.success), "Failure": percent(odds.draw)}
    wins = {f"{name} wins": percent(share) for name, share in odds.win.items()}
    return wins | ({_DRAW: percent(odds.draw)} if len(wins) > 1 else {})


def _who(playtest: Playtest) -> str:
    names = [entrant.name for entrant in playtest.contestants]
    return series(names) if playtest.rules.challenge else meeting(names)


def _parted(blocks: Iterable[Block]) -> dict[str, str]:
    """The charts, apart from the words and tables."""
    drawn, rest = list[Block](), list[Block]()
    for block in reusable(blocks, on_page=True):
        inner = block.blocks if isinstance(block, Section) else [block]
        (drawn if any(isinstance(each, Chart) for each in inner) else rest).append(block)
    parts = {"charts": drawn, "figures": rest}
    return {name: fragment(Document(some, "cards")) for name, some in parts.items()}


def playtest(draft: Draft, seats: Sequence[SeatChoice], sheet: Sheet) -> Playtest:
    return Playtest(draft.rules._ruleset, seated(draft.rules, seats, sheet))


def playtests(draft: Draft, seats: Sequence[SeatChoice], sheet: Sheet) -> list[Playtest]:
    """The bout under the draft, after the same under the unchanged rules if there are such."""
    entrants = seated(draft.rules, seats, sheet)
    found = [Playtest(draft.rules._ruleset, entrants)]
    own, parent = _rules_in(draft.text), draft.source.parent
    changed = own.keys() - _NOT_RULES if parent else own != _rules_in(draft.opened)
    # If the unchanged rules refuse these contestants, there is nothing to compare with.
    with suppress(TourneyError):
        usual = draft.source.before or draft.unchanged
        if usual and (changed or (parent and parent.parts)):
            before = _before(usual, entrants)
            if before.rules.challenge == draft.rules.challenge:
                found.insert(0, before)
    return found


def _rules_in(text: str) -> dict[str, Any]:
    said = value_at(text, [])
    return {key: said[key] for key in said if key != "examples"} if isinstance(said, dict) else {}


def _before(source: Source, entrants: Sequence[Entrant]) -> Playtest:
    """The odds under the unchanged rules. They are cached, since no edit alters them."""
    key = repr((as_plain(tree.Mapping(source.top.entries, source.top.place)), entrants))
    if key not in _KEPT:
        rules = Rules(source, {}, (), read(source))._ruleset
        # One who follows a new tactic is set against themselves with the old default.
        tactics = rules.columns.tactic
        entrants = [
            each if each.tactic in tactics.labels else replace(each, tactic=str(tactics.default))
            for each in entrants
        ]
        _KEPT.clear()
        _KEPT[key] = Playtest(rules, checked(rules, entrants, afresh=True))
    return _KEPT[key]


def comparison(draft: Draft, seats: Sequence[SeatChoice], sheet: Sheet) -> Result:
    both = playtests(draft, seats, sheet)
    if len(both) < 2:
        raise error("missing", "there is nothing to compare until a rule is changed", Place(""))
    return compared(both, {}, False, same_field(both[1].rules, sheet.entrants(draft.rules)))
