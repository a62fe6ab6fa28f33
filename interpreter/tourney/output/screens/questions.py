"""A roll or a choice as controls, made from what the rule file says of its step."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

from tourney.engine.drivers.orders import Option
from tourney.model.steps import Step
from tourney.model.tables import Menu
from tourney.model.values import Kind
from tourney.output.data.bouts import Data
from tourney.output.handout.tables import menu_item
from tourney.output.words import safe, spaced, titled
from tourney.play.table.screen_view import QuestionView

_MOST_FACES = 20
"""A larger die has no button for each face."""


def question(shown: QuestionView, hints: bool, emblems: Mapping[str, str]) -> Data:
    """Each `line` in it is what a control sends."""
    asked, step = shown.prompt, shown.prompt.step
    if asked.stop:
        label = "Begin the bout" if asked.stop == "bout" else f"Go on to {spaced(step.name)}"
        return {"kind": "go", "label": label}
    about = [step.explain or step.about, asked.question]
    whose = asked.who
    if asked.by_gm:
        whose = f"The GM’s choice for {asked.who}" if asked.who else "The GM’s choice"
    found = {
        "who": safe(whose),
        "step": step.name,
        "title": titled(step.name),
        "about": [safe(" ".join(text.split())) for text in about if text],
        "peeked": [safe(f"{name} has chosen {spaced(what)}.") for name, what in asked.peeked],
        "shortcuts": list(_shortcuts(shown, hints)),
    }
    if asked.dice:
        faces = list(asked.faces) if len(asked.faces) <= _MOST_FACES else []
        return found | {"kind": "roll", "dice": asked.dice, "faces": faces, "count": asked.count}
    ways = [option.text.split(" ") for option in asked.options]
    if asked.form == "placing" and all(len(way) == len(asked.names) for way in ways):
        things = (
            map(str, asked.rolled) if asked.rolled else reduce(or_, map(Counter, ways)).elements()
        )
        places = list(map(titled, asked.names))
        return found | {"kind": "place", "places": places, "things": list(things), "ways": ways}
    cards = list(_cards(step, asked.options, emblems))
    return found | {"kind": "number" if asked.form == "number" else "pick", "cards": cards}


def _shortcuts(shown: QuestionView, hints: bool) -> Iterator[Data]:
    asked = shown.prompt
    if not asked.dice:
        usual = f": {spaced(asked.default)}" if asked.default else ""
        yield {
            "label": safe(("Leave it to the rules" if asked.by_gm else "By tactic") + usual),
            "line": "",
        }
        if shown.can_repeat:
            yield {"label": "Same as last time", "line": "/again"}
    if not asked.by_gm:
        yield {"label": "Skip until something happens", "line": "/skip"}
    if hints and not (asked.dice or asked.by_gm):
        yield {"label": "Hint", "line": "/hint", "asks": True}


def _cards(step: Step, options: Sequence[Option], emblems: Mapping[str, str]) -> Iterator[Data]:
    offer = step.decision.offer if step.decision else None
    headings, *rows = menu_item(offer).rows if isinstance(offer, Menu) else [()]
    named = bool(step.decision and step.decision.type.kind is Kind.CONTESTANT)
    for option in options:
        cells = dict(zip(headings[1:], rows[option.number][1:], strict=True)) if rows else {}
        about, also = cells.pop("about", ""), cells.pop("also called", "")
        yield {
            "line": option.text,
            "label": safe(option.text if named else titled(option.text)),
            "emblem": emblems[option.text] if named else "",
            "also": safe(also),
            "about": safe(about),
            "facts": [
                safe(f"{name}\N{NO-BREAK SPACE}{cell}")
                for name, cell in cells.items()
                if cell not in ("", "0")
            ],
        }
