"""Comparisons and sweeps as results."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from tourney import limits, parallel
from tourney.analysis.compare.comparison import Fields, held, measured, same_tournament
from tourney.analysis.compare.differences import differences
from tourney.analysis.compare.figures import Figure, Playtest
from tourney.api.entrants import by_tactics, checked
from tourney.api.results import Result
from tourney.engine.referee.field import fill
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.model.values import as_number, as_range, show, typed
from tourney.output.analysis.comparisons import comparison_blocks, sweep_blocks
from tourney.output.data import figures
from tourney.output.data.bouts import setting
from tourney.output.document import Document
from tourney.problems import Place, WrongCall, error
from tourney.roster.headings import Headings
from tourney.spelling import fold, series, suggest

_SWEEP = Place("--sweep")


def compared(
    both: Sequence[Playtest], options: Mapping[str, str], best: bool, field: Fields
) -> Result:
    """`options` were set on top of the second rules."""
    found = measured(both, field)
    if best:
        from tourney.analysis.solve.reports.figures import best_play_figures

        for figures_of, each in zip(found, both, strict=True):
            figures_of += best_play_figures(each.rules, each.contestants)
    moved, changed = differences(*found), series(f"{name}={text}" for name, text in options.items())
    missed = _missed(both, any(change.size for change in moved))
    settings = {"before": setting(both[0].rules), "after": setting(both[1].rules)}
    return Result(
        lambda _: Document(comparison_blocks(both, moved, changed, missed), "cards"),
        lambda: settings | {"figures": figures.changes_data(moved)},
        lambda: figures.as_rows(figures.changes_data(moved)),
    )


def _missed(both: Sequence[Playtest], any_moved: bool) -> list[str]:
    """Nothing is said of two contests that have no step in common."""
    from tourney.analysis.compare.unpicked import ChangeTrial
    from tourney.output.analysis.advice import remarks

    before, after = both
    if not any(part[0] == "step" and part in before.rules.outline for part in after.rules.outline):
        return []
    return [remark.words for remark in remarks(ChangeTrial(before, after), any_moved)]


def same_field(rules: Ruleset, entrants: Iterable[Entrant | str] | None) -> Fields:
    """A function that gives the same entrants for any rules. They are made on its first call."""
    listed = None if entrants is None else by_tactics(checked(rules, entrants))
    made = cache(lambda: fill(rules, listed, None, seed=0))
    return lambda other: checked(other, made(), afresh=True)


def swept(
    usual: Playtest,
    name: str,
    values: str | Iterable[object],
    varied: Callable[[str, str], Ruleset],
) -> Result:
    """`varied` gives the rules with one option set."""
    rules, columns = usual.rules, usual.rules.columns.attributes
    options = {fold(option): field for option, field in rules.options.items()}
    field = options.get(fold(name)) or columns.get(Headings(rules.columns).column(name) or "")
    if field is None:
        message = f"there is no option or column called '{name}'"
        raise error("unknown-option", message, _SWEEP, suggest(name, [*rules.options, *columns]))
    words = _listed(values) if isinstance(values, str) else list(map(typed, values))
    if not 0 < len(words) <= limits.SWEEP_VALUES:
        most = limits.SWEEP_VALUES
        raise WrongCall(f"sweep from 1 to {most} values, as in NAME=1..5 or NAME=2,2.5,3")
    variants = {}
    for word, value in [(word, field.read(word, _SWEEP)) for word in words]:
        variant, seated = rules, list(usual.contestants)
        if field.name in rules.options:
            variant = varied(field.name, word)
        else:
            for at, entrant in enumerate(seated[: usual.first_side]):
                seated[at] = replace(entrant, attributes={**entrant.attributes, field.name: value})
        variants[show(value)] = Playtest(variant, seated, usual.runs)
    entrants = same_field(rules, None)
    staged = not all(same_tournament(rules, each.rules) for each in variants.values())

    def measures(variant: Playtest) -> list[Figure]:
        more = held(variant, entrants) if staged else []
        return [*variant.bout(), *(figure for figure in more if figure.group == "tournament")]

    tasks = [partial(measures, variant) for variant in variants.values()]
    found = dict(zip(variants, parallel.counted(tasks), strict=True))
    return Result(
        lambda _: Document(sweep_blocks(usual, field.name, found), "cards"),
        lambda: setting(rules) | {"sweep": field.name, "figures": figures.sweep_data(found)},
        lambda: figures.as_rows(figures.sweep_data(found)),
    )


def _listed(text: str) -> list[str]:
    """The values of a sweep that is written as `1..5`, `2..4/0.5` or `a,b,c`."""
    span, *stride = re.split(r"/|\bby\b", text, maxsplit=1)
    ends = None if "," in text else as_range(span, _SWEEP)
    if not ends or ends.low == ends.high:
        return [word.strip() for word in text.split(",") if word.strip()]
    step, low, high = as_number(stride[0]) if stride else 1, ends.low, ends.high
    if low is None or high is None or not step or step < 0:
        raise WrongCall("a range to sweep needs both ends, and a step above 0")
    steps = min((high - low) // step, limits.SWEEP_VALUES)
    return [str(low + step * number) for number in range(steps + 1)]
