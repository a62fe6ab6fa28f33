"""A comparison or a sweep as text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from rich.text import Text

from tourney.model.ruleset import Ruleset
from tourney.odds.changes import Change
from tourney.odds.survey import Figure
from tourney.report.charts import Cell, bar, number, percent, table
from tourney.report.forecasts import captions
from tourney.report.results import heading
from tourney.report.text import counted, words, wrapped

_HEADINGS = {
    "bout": "The bout",
    "rule": "Chance of happening in a bout",
    "attribute": "What an attribute is worth (score)",
    "tactic": "Tactic against tactic (score of the first)",
    "best play": "How often best play takes each option",
    "given away": "The score that a tactic gives away to best play",
}
_LEADING = 5

F = TypeVar("F", Figure, Change)


def captioned(found: Sequence[F], *rulesets: Ruleset) -> list[F]:
    """With each rule called what `odds` calls it."""
    called = captions(*rulesets)
    return [replace(f, name=called.get(f.name, f.name)) if f.group == "rule" else f for f in found]


def comparison_lines(
    titles: tuple[str, str], about: str, found: Sequence[Change], width: int
) -> Iterator[Text]:
    for when, name in zip(("Before: ", "After:  "), titles, strict=True):
        yield from wrapped(f"{when}{name}", width, hang=8)
    yield from wrapped(about, width, hang=0)
    largest = sorted((change for change in found if change.size), key=lambda change: -change.size)
    yield from heading(
        "The largest changes" if largest else "None of these figures changes.", width
    )
    for change in largest[:_LEADING]:
        yield from wrapped(_sentence(change), width, 2)
    for group, name in _HEADINGS.items():
        rows: list[list[Cell]] = [_row(change) for change in found if change.group == group]
        if rows:
            yield from heading(name, width)
            yield from table([["", "Before", "After", "Change", ""], *rows], "<>>><", width, True)
    yield Text()
    yield from wrapped(Text("In a score, a win counts 1 and a draw an equal share.", "dim"), width)


def method(figures: Sequence[Figure]) -> str:
    runs = [figure.runs for figure in figures if figure.runs]
    if not runs:
        return "Every figure is exact."
    which = "Each figure is" if len(runs) == len(figures) else "Some figures are"
    bouts = counted(max(runs), "simulated bout")
    return f"{which} from {bouts}, there being too many states for exact odds."


def _shown(value: float | None, is_chance: bool) -> str:
    return "–" if value is None else percent(value) if is_chance else number(value)


def _row(change: Change) -> list[Cell]:
    moved, cells = (
        change.difference or 0,
        [_shown(v, change.is_chance) for v in (change.before, change.after)],
    )
    size = f"{100 * abs(moved):.1f}" if change.is_chance else number(abs(moved))
    step = f"{'+' if moved > 0 else '−'}{size}" if change.size else ""
    return [
        words(change.name),
        *cells,
        step,
        bar(change.size * 4, 12, "green" if moved > 0 else "red"),
    ]


def _sentence(change: Change) -> str:
    before, after = (_shown(value, change.is_chance) for value in (change.before, change.after))
    up, name = (change.difference or 0) > 0, words(change.name)
    more = "more" if up else "less"
    if change.group == "rule":
        text = f"“{name}” happens {more} often: in {after} of bouts"
    elif change.group == "best play":
        text = f"Best play takes “{change.name}” {more} often: {after}"
    elif change.group == "given away":
        text = f"{name} gives {more} away to best play: {after}"
    elif change.group != "bout":
        text = f"{name} does {'better' if up else 'worse'}: it scores {after}"
    elif change.name == "draws":
        text = f"Draws are {more} common: {after} of bouts"
    elif change.is_chance:
        text = f"{name} {more} often: {after}"
    elif change.name == "points each":
        text = f"Contestants score {'more' if up else 'fewer'} points: {after} each"
    else:
        text = f"Bouts are {'longer' if up else 'shorter'}: the average {change.name} is {after}"
    return f"{text}, {'up' if up else 'down'} from {before}."


def sweep_lines(
    title: str, about: str, name: str, found: Mapping[str, Sequence[Figure]], width: int
) -> Iterator[Text]:
    """One small chart for each figure that moves."""
    yield from wrapped(Text(words(title), "bold"), width)
    yield from wrapped(about, width, hang=0)
    columns: dict[tuple[str, str, bool], dict[str, float]] = {}
    for value, figures in found.items():
        for figure in figures:
            key = figure.group, figure.name, figure.is_chance
            columns.setdefault(key, dict.fromkeys(found, 0.0))[value] = figure.value
    noise = max(
        figure.noise for figures in found.values() for figure in figures if figure.is_chance
    )
    moving = {
        key: v
        for key, v in columns.items()
        if max(v.values()) - min(v.values()) > max(noise, 0.0005)
    }
    keys, across = list(moving), max((width - len(name) - 2) // 22, 1)
    for at in range(0, len(keys), across):
        some = keys[at : at + across]
        rows: list[list[Cell]] = [[name, *(words(key[1])[:20] for key in some)]]
        for value in found:
            cells = (
                Text.assemble(
                    f"{_shown(moving[key][value], key[2]):>6} ",
                    bar(moving[key][value] / (max(map(abs, moving[key].values()))), 12),
                )
                for key in some
            )
            rows.append([value, *cells])
        yield Text()
        yield from table(rows, ">" + "<" * len(some), width, headed=True)
    if still := [
        f"{key[1].replace('_', ' ')} {_shown(next(iter(v.values())), key[2])}"
        for key, v in columns.items()
        if key not in moving
    ]:
        yield Text()
        yield from wrapped(f"Little or no change: {', '.join(still)}.", width)
