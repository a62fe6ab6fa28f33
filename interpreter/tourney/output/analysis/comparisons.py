"""What a change to the rules does, as a document."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tourney.analysis.bout_odds import BoutOdds
from tourney.analysis.compare.differences import Difference
from tourney.analysis.compare.figures import Figure, Playtest
from tourney.engine.referee import field
from tourney.output.amendments import between
from tourney.output.analysis.captions import captions
from tourney.output.analysis.charts import histogram
from tourney.output.analysis.odds import narrowed
from tourney.output.document import (
    Bar,
    Block,
    Cell,
    Chart,
    Gap,
    Grid,
    OnPage,
    Paragraph,
    Piece,
    Section,
    Title,
    note,
)
from tourney.output.introductions import title
from tourney.output.random_choices import choices_of, random_choices_note
from tourney.output.words import certain, figure, number, spaced, titled, undecided
from tourney.spelling import counted, plural, series

_HEADINGS = {
    "bout": "The bout",
    "rule": "Chance of happening in a bout",
    "attribute": "What an attribute is worth (chance to win)",
    "tactic": "Tactic against tactic (the first's chance to win)",
    "player": "What it is worth to be a player's character (chance to win)",
    "tournament": "A tournament",
    "champion": "Chance to be champion",
    "best play": "How often best play takes each option",
    "given away": "The score that a tactic gives away to best play",
}
_FOR_A_PARTY = _HEADINGS | {
    "attribute": "What an attribute is worth (chance of success)",
    "tactic": "If all follow one tactic (chance of success)",
    "player": "What it is worth to be a player's character (chance of success)",
}
_OF_TOURNAMENTS = ("tournament", "champion")
_WHEN = ("Before", "After")
_CHANGES_LISTED = 5


def comparison_blocks(
    both: Sequence[Playtest], found: Sequence[Difference], typed: str, remarks: Sequence[str] = ()
) -> Iterator[Block]:
    """`typed` lists the options that were set on top of the second rules. `remarks` say what the
    figures cannot show."""
    before, after = both
    old, new = before.rules.title, after.rules.title
    changes = between(before.rules, after.rules)
    name = f"{new}, with these changes" if changes and (typed or old == new) else new
    found = [c for c in found if c.group != "rule" or not (certain(c.before) and certain(c.after))]
    rule_captions = captions(before.rules, after.rules)
    yield OnPage([Title(new, "before and after")])
    yield Paragraph([Piece("Before: ", "before"), Piece(old)], hang=8)
    yield Paragraph([Piece("After:  ", "after"), Piece(name)], hang=8)
    yield from changes or [Paragraph("Nothing in the rules differs.", 1)]
    yield Paragraph(_method(both, found), hang=0)
    yield from random_choices_note(choices_of(after.contestants, after.rules))
    challenge = after.rules.challenge
    yield _largest_changes(found, rule_captions, challenge)
    if remarks:
        yield Section("What this bout does not show", [Paragraph(each, 1) for each in remarks])
    yield OnPage(_charts([before.odds, after.odds]))
    for group, heading in (_FOR_A_PARTY if challenge else _HEADINGS).items():
        if rows := [_row(change, rule_captions) for change in found if change.group == group]:
            head: list[Cell] = ["", *_WHEN, "Change", ""]
            yield Section(heading, [Grid([head, *rows], "<>>><", headed=True)])
    key = "A change of +5% is five more in every hundred."
    scored = any(change.group not in ("bout", "rule", *_OF_TOURNAMENTS) for change in found)
    if scored and not challenge:
        key += " For attributes, tactics and players, a draw counts as an equal share of a win."
    yield from (Gap(), note(key, hang=0))


def _largest_changes(
    found: Sequence[Difference], rule_captions: Mapping[str, str], challenge: bool
) -> Section:
    moved = sorted((change for change in found if change.size), key=lambda change: -change.size)
    if not moved:
        return Section("None of these figures changes.", [Paragraph(_looked_at(found), 1)])
    sentences = [
        Paragraph(_sentence(change, rule_captions, challenge), 1)
        for change in moved[:_CHANGES_LISTED]
    ]
    return Section("The largest changes", sentences)


def headline(both: Sequence[Playtest], found: Sequence[Difference]) -> str:
    """The largest change."""
    largest = max(found, key=lambda change: change.size)
    if not largest.size:
        return "The odds of this bout do not change."
    return _sentence(largest, captions(*(each.rules for each in both)), both[-1].rules.challenge)


def _method(playtests: Sequence[Playtest], found: Sequence[Figure | Difference]) -> str:
    """Who was measured, and how."""
    who = series(entrant.name for entrant in playtests[0].contestants)
    if all(map(_has_default_contestants, playtests)):
        who += ", who have the defaults"
    runs = [each.runs for each in found if each.group not in _OF_TOURNAMENTS]
    held = max((each.runs or 0 for each in found if each.group in _OF_TOURNAMENTS), default=0)
    how = "Every figure for a bout is exact." if held else "Every figure is exact."
    if any(runs):
        which = "Each figure is" if all(runs) and not held else "Some figures are"
        fewest, most = min(filter(None, runs)), max(filter(None, runs))
        bouts = (f"{fewest:,} to " if fewest < most else "") + counted(most, "simulated bout")
        how = f"{which} from {bouts} and so only close: exact odds would take too long."
    more = f" Those for a tournament are from {held:,} trials among one field." if held else ""
    return f"{'For' if playtests[0].rules.challenge else 'Between'} {who}. {how}{more}"


def _has_default_contestants(playtest: Playtest) -> bool:
    default = field.plain(playtest.rules, [])[0]
    return all(replace(e, name=default.name, team="") == default for e in playtest.contestants)


def _looked_at(found: Sequence[Difference]) -> str:
    """Says what was measured, for when nothing changed."""
    count = Counter(change.group for change in found)
    columns = dict.fromkeys(spaced(c.of[0]) for c in found if c.group == "attribute")
    parts = {
        "this bout": count["bout"],
        f"how often {counted(count['rule'], 'rule')} come into it": count["rule"],
        f"what is gained by {series(columns)}": count["attribute"],
        f"{counted(count['tactic'], 'pairing')} of tactics": count["tactic"],
        "a player's character": count["player"],
        f"tournaments of {count['champion']}": count["tournament"],
        "best play": count["best play"],
    }
    looked = "; ".join(part for part, some in parts.items() if some)
    return (
        f"It looked at {looked}. The change may matter only to other contestants, or to one who"
        " brings something from an earlier bout. Seat such a one to see."
    )


def _name(measured: Figure | Difference, rule_captions: Mapping[str, str]) -> str:
    if measured.group == "bout" and measured.of[0] == "length":
        return f"{plural(measured.of[1])} in a bout"
    return rule_captions[measured.name] if measured.group == "rule" else measured.name


def _unit(change: Difference) -> str:
    """The unit of a figure that is not a chance, such as "tilts"."""
    return spaced(plural(change.of[-1]))


def _row(change: Difference, rule_captions: Mapping[str, str]) -> list[Cell]:
    values, moved = (change.before, change.after), change.difference or 0
    size = f"{abs(moved):.1%}" if change.is_chance else f"{number(abs(moved))} {_unit(change)}"
    step = f"{'+' if moved > 0 else '−'}{size}" if change.size else ""
    old, new = (abs(value or 0) for value in values)
    most = 1 if change.is_chance else max(old, new) or 1
    bar = Bar(change.size * 4, 12, "good" if moved > 0 else "bad", pair=(old / most, new / most))
    figures = (figure(value, change.is_chance) for value in values)
    name = _name(change, rule_captions)
    return [name if change.group == "champion" else titled(name), *figures, step, bar]


def _sentence(change: Difference, rule_captions: Mapping[str, str], challenge: bool) -> str:
    before, after = (figure(value, change.is_chance) for value in (change.before, change.after))
    up, name = (change.difference or 0) > 0, titled(_name(change, rule_captions))
    more = "more" if up else "less"
    match change.group, change.of[0]:
        case "rule", _:
            text = f"{name}: in {after} of bouts"
        case "best play", _:
            text = f"Best play takes “{change.name}” {more} often: {after}"
        case "given away", _:
            text = f"{name} gives {more} away to best play: {after}"
        case "tournament", "bouts":
            text = f"A tournament takes {'more' if up else 'fewer'} bouts: {after}"
        case "tournament", _:
            text = f"The share of {change.name} is {after}"
        case "champion", _:
            text = f"{change.name} is champion {more} often: in {after} of tournaments"
        case "bout", "draw":
            text = f"Draws are {more} common: {after} of bouts"
        case "bout", "win":
            text = f"{name} {more} often: {after}"
        case "bout", "success":
            text = f"Success is {more} likely: {after}"
        case "bout", "points":
            text = f"Contestants score {'more' if up else 'fewer'} points: {after} each"
        case "bout", _:
            longer = "longer" if up else "shorter"
            text = f"Bouts are {longer}: {after} {_unit(change)} on average"
        case _:
            does = "succeeds" if challenge else "wins"
            text = f"{name} does {'better' if up else 'worse'}: it {does} {after}"
    return f"{text}, {'up' if up else 'down'} from {before}."


def _charts(both: Sequence[BoutOdds]) -> Iterator[Block]:
    first, *rest = dict.fromkeys(name for odds in both for name in odds.win)
    # A draw lies between the first side and the rest.
    shares = {
        when: [odds.win.get(first, 0), odds.draw, *(odds.win.get(name, 0) for name in rest)]
        for when, odds in zip(_WHEN, both, strict=True)
    }
    labels = [f"{first} wins", undecided([first, *rest]), *(f"{name} wins" for name in rest)]
    if both[0].challenge:
        yield Chart("shares", "How it ends", "", ["Success", "Failure"], shares)
    else:
        yield Chart("shares", "Who wins", "", labels, shares)
    if all(odds.points for odds in both):
        points = dict(zip(_WHEN, map(_points, both), strict=True))
        yield histogram("Points that a contestant scores", "Points", points, evenly=True)
    if all(odds.loop for odds in both) and any(max(o.length, default=1) < 1 - 1e-9 for o in both):
        lengths = (dict[float, float](enumerate(odds.length)) for odds in both)
        turns = dict(zip(_WHEN, lengths, strict=True))
        yield histogram("The length of a bout", titled(both[1].loop), turns, evenly=True)


def _points(odds: BoutOdds) -> dict[float, float]:
    chances: dict[float, float] = defaultdict(float)
    for own in odds.points.values():
        for points, chance in own.items():
            chances[points] += chance / len(odds.points)
    return chances


def sweep_blocks(
    usual: Playtest, name: str, found: Mapping[str, Sequence[Figure]]
) -> Iterator[Block]:
    """`found` has the figures for each value of the option or column called `name`."""
    owner = "everyone" if usual.rules.challenge else usual.contestants[0].name
    whose = "" if name in usual.rules.options else f"{owner}'s "
    figures = [each for some in found.values() for each in some]
    about = Paragraph(_method([usual], figures), hang=0)
    heading, _, changes = title(usual.rules, "")
    yield Title(titled(f"{heading}, by {whose}{name}"), "", [*changes, about])
    columns = _by_figure(found, captions(usual.rules))
    noise = max([0.0005, *(each.noise for each in figures if each.is_chance)])
    curves, unchanged = [], []
    rows: list[list[Cell]] = [[label] for label in (titled(name), *found)]
    for (group, label, is_chance), by_value in columns.items():
        values = list(by_value.values())
        if group == "rule" and all(map(certain, values)):
            continue
        if max(values) - min(values) <= noise:
            unchanged.append(f"{titled(label)}, {figure(values[0], is_chance)}")
            continue
        heading = titled(label) + (": chance in a bout" if group == "rule" else "")
        curve = {titled(label): values}
        curves.append(Chart("curve", heading, titled(name), [*found], curve, is_chance))
        rows[0].append(titled(label))
        for row, n in zip(rows[1:], values, strict=True):
            row.append(Bar(n / max(map(abs, values)), 12, label=figure(n, is_chance)))
    grid = Grid(rows, ">" + "<" * len(curves), True, split=(len(name) + 2, 22, 0))
    yield OnPage(curves, [narrowed(grid, 20)] if curves else [])
    if unchanged:
        yield from (Gap(), Paragraph(f"Little or no change: {'; '.join(unchanged)}."))


def _by_figure(
    found: Mapping[str, Sequence[Figure]], rule_captions: Mapping[str, str]
) -> dict[tuple[str, str, bool], dict[str, float]]:
    """Each figure at every value of the sweep, keyed by its group, label and `is_chance`."""
    columns: dict[tuple[str, str, bool], dict[str, float]] = {}
    for value, figures in found.items():
        for each in figures:
            key = each.group, _name(each, rule_captions), each.is_chance
            columns.setdefault(key, dict.fromkeys(found, 0.0))[value] = each.value
    return columns
