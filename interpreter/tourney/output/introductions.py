"""How a document opens: the rules, what was changed in them, and who takes part."""

from collections.abc import Iterator, Sequence

from tourney.engine.referee.field import Refusal
from tourney.engine.referee.teams import teams_of
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.model.values import Kind, Value, show
from tourney.output.document import Block, Paragraph, Piece, Section, Title
from tourney.output.words import spaced
from tourney.spelling import series


def title(rules: Ruleset, detail: str) -> Title:
    changed = ", ".join(
        f"{name}={show(value)}"
        for name, value in rules.settings.items()
        if value != rules.options[name].default
    )
    return Title(rules.name, detail, [Paragraph(f"With {changed}")] if changed else [])


def named(name: str, facts: str) -> Paragraph:
    return Paragraph([Piece(name, "name"), Piece(facts and f": {facts}")], depth=1)


def turned_away(refused: Sequence[Refusal]) -> Iterator[Block]:
    if refused:
        lines = [Paragraph(f"{each.name} {series(each.reasons)}.", 1) for each in refused]
        yield Section("Turned away", lines)


def introduced(
    entrants: Sequence[Entrant], rules: Ruleset, tactics: bool = True
) -> Iterator[Block]:
    """A line for each entrant: its numbers, and its other columns if not the default."""
    for entrant in entrants:
        facts = [entrant.team] if rules.per_side > 1 else []
        facts += [
            _fact(spaced(name), value)
            for name, value in entrant.attributes.items()
            if value != (field := rules.columns.attributes[name]).default
            or field.optional
            or (field.kind is Kind.NUMBER and value)
        ]
        facts += [_fact(spaced(name), value) for name, value in entrant.counters.items()]
        facts += [f"tactic {spaced(entrant.tactic)}"] if tactics and rules.tactics else []
        facts += [f"played by {entrant.player}"] if entrant.player else []
        yield named(entrant.name, ", ".join(facts))


def _fact(column: str, value: Value) -> str:
    if isinstance(value, bool):
        return column if value else f"not {column}"
    if isinstance(value, tuple):
        return f"{column} ({show(value) or 'none'})"
    return f"{column} {show(value)}"


def teams(entrants: Sequence[Entrant]) -> Iterator[Block]:
    for team, members in teams_of(entrants).items():
        yield named(team, series(entrants[member].name for member in members))
