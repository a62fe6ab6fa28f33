"""A roll or a choice as controls, made from what the rule file says of its step."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

from tourney.engine.executor.orders import Option
from tourney.model.steps import Step
from tourney.model.tables import Menu
from tourney.model.values import Kind
from tourney.output.data.bouts import Data
from tourney.output.handout.tables import menu_item
from tourney.output.words import safe, spaced, titled
from tourney.play import views
from tourney.play.position import Position
from tourney.play.staging import can_repeat

_MOST_FACES = 20
"""A larger die has no button for each face."""


def question(there: Position, viewer: views.Who, hints: bool, emblems: Mapping[str, str]) -> Data:
    """The one that is up in that position. Each `line` in it is what a control sends."""
    asked, paused = views.asking(there, viewer), there.paused
    assert asked
    assert paused
    step, wanted = paused.wanted.step, paused.wanted
    if asked.stop:
        label = "Begin the bout" if asked.stop == "bout" else f"Go on to {spaced(asked.step)}"
        return {"kind": "go", "label": label}
    about = [step.explain or step.about, asked.question]
    whose = f"The GM’s choice{asked.who and ' for '}" * asked.by_gm + asked.who
    found = {
        "who": safe(whose),
        "step": asked.step,
        "title": titled(asked.step),
        "about": [safe(" ".join(text.split())) for text in about if text],
        "peeked": [safe(f"{name} has chosen {spaced(what)}.") for name, what in asked.peeked],
        "shortcuts": list(_shortcuts(there, asked, hints)),
    }
    if asked.dice:
        faces = list(wanted.faces) if len(wanted.faces) <= _MOST_FACES else []
        return found | {"kind": "roll", "dice": asked.dice, "faces": faces, "count": wanted.count}
    ways = [option.text.split(" ") for option in asked.options]
    if asked.form == "placing" and all(len(way) == len(asked.names) for way in ways):
        things = (
            map(str, asked.rolled) if asked.rolled else reduce(or_, map(Counter, ways)).elements()
        )
        places = list(map(titled, asked.names))
        return found | {"kind": "place", "places": places, "things": list(things), "ways": ways}
    cards = list(_cards(step, asked.options, emblems))
    return found | {"kind": "number" if asked.form == "number" else "pick", "cards": cards}


def _shortcuts(there: Position, asked: views.Asking, hints: bool) -> Iterator[Data]:
    if not asked.dice:
        usual = f": {spaced(asked.default)}" if asked.default else ""
        yield {
            "label": safe(("Leave it to the rules" if asked.by_gm else "By tactic") + usual),
            "line": "",
        }
        if can_repeat(there):
            yield {"label": "Same as last time", "line": "/again"}
    if not asked.by_gm:
        yield {"label": "Skip until something happens", "line": "/skip"}
    if hints and not (asked.dice or asked.by_gm):
        yield {"label": "Hint", "line": "/hint", "asks": True}


def _cards(step: Step, options: Sequence[Option], emblems: Mapping[str, str]) -> Iterator[Data]:
    offer = step.decision and step.decision.offer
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
