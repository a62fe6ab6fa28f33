"""What was changed in some rules, a line for each option and for each kind of change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from tourney.model.origins import Amendment, amendments
from tourney.model.ruleset import Ruleset
from tourney.model.values import show
from tourney.output.document import Paragraph
from tourney.output.words import spaced, titled
from tourney.spelling import plural, series


def since_original(rules: Ruleset) -> list[Paragraph]:
    """What house rules, and options set on top of them, have changed."""
    origin = rules.origin
    defaults = {name: show(option.default) for name, option in rules.options.items()}
    before = origin.options if origin.extends else defaults
    return listed(before, _settings(rules), origin.amendments)


def between(before: Ruleset, after: Ruleset) -> list[Paragraph]:
    roots = {rules.origin.extends or rules.title for rules in (before, after)}
    steps = (said == before.outline.get(p) for p, said in after.outline.items() if p[0] == "step")
    if len(roots) > 1 and not any(steps):
        return [Paragraph("These are different contests, with no step in common.", 1)]
    return listed(_settings(before), _settings(after), amendments(before.outline, after.outline))


def listed(
    before: Mapping[str, str], after: Mapping[str, str], others: Iterable[Amendment]
) -> list[Paragraph]:
    return [Paragraph(line, 1) for line in (*_options(before, after), *_others(others))]


def _settings(rules: Ruleset) -> dict[str, str]:
    return {name: show(value) for name, value in rules.settings.items()}


def _options(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[str]:
    for name, value in after.items():
        if name not in before:
            yield f"{titled(name)}: {_worded(value)} (a new option)"
        elif value != before[name]:
            yield f"{titled(name)}: {_worded(before[name])} → {_worded(value)}"
    yield from _others(Amendment("removed", "option", n) for n in before if n not in after)


def _worded(value: str) -> str:
    return spaced(value) or "none"


def _others(found: Iterable[Amendment]) -> Iterator[str]:
    names = defaultdict(list)
    for how, kind, name in found:
        names[how, kind].append(titled(name))
    for (how, kind), some in names.items():
        kinds = plural(kind) if len(some) > 1 else kind
        yield f"{titled(how)} {kinds}: {series(some)}"
