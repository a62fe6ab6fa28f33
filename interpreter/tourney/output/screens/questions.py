"""A roll, a draw or a choice as controls, made from what the rule file says of its step."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from operator import or_

from tourney.engine.drivers.orders import Option
from tourney.model.actions import Decision, Roll, RollOrChoice
from tourney.model.expressions import Expr, Preference, Read
from tourney.model.list_actions import Draw
from tourney.model.offers import Numbers
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step
from tourney.model.typed_choices import menu_of
from tourney.model.values import Kind
from tourney.output.data.bouts import Data
from tourney.output.handout.bout.steps import StepWriter
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.tables import menu_item
from tourney.output.live.prompts import how_many
from tourney.output.teaching.places import purposes
from tourney.output.words import safe, spaced, titled
from tourney.play.table.table_state import QuestionView
from tourney.play.visibility.prompts import PartView, PromptView

_MOST_FACES = 20
"""A larger die has no button for each face."""
_MOST_GROUPS = 6


def question(shown: QuestionView, rules: Ruleset, hints: bool, emblems: Mapping[str, str]) -> Data:
    """Each `line` in it is what a control sends."""
    asked, step = shown.prompt, shown.prompt.step
    if asked.stop:
        label = "Begin the bout" if asked.stop == "bout" else f"Go on to {spaced(step.name)}"
        return {"kind": "go", "label": label}
    about = [step.explain or step.about, asked.question]
    title = titled(step.name)
    if asked.question and step.name not in _names_of_steps(rules):
        title, about = asked.question, ["The GM has ruled that these dice change your roll."]
    elif not any(about):
        about = [_from_the_handout(step, rules), _use_of(step, rules)]
    whose = asked.who
    if asked.by_gm and not asked.form:
        whose = "The GM"
    elif asked.by_gm:
        whose = f"The GM’s choice for {asked.who}" if asked.who else "The GM’s choice"
    if asked.actor:
        about.insert(0, f"In {asked.actor}’s turn.")
    found = {
        "who": safe(whose),
        "step": step.name,
        "title": safe(title),
        "about": [safe(" ".join(text.split())) for text in about if text],
        "peeked": [safe(f"{name} has chosen {spaced(what)}.") for name, what in asked.peeked],
        "shortcuts": list(_shortcuts(shown, hints)),
    }
    if asked.dice:
        faces = list(asked.faces) if len(asked.faces) <= _MOST_FACES else []
        return found | {"kind": "roll", "dice": asked.dice, "faces": faces, "count": asked.count}
    if asked.drawable is not None and (draw := step.find(Draw)):
        groups = list(_picker(asked.drawable, draw)) if asked.drawable else []
        return found | {"kind": "draw", "count": asked.count, "groups": groups}
    if asked.parts:
        options = [{"line": option.text, "way": option.way} for option in asked.options]
        parts = [_part(part, asked) for part in asked.parts]
        return found | {
            "kind": "parts",
            "parts": parts,
            "options": options,
            "dice": bool(step.roll),
        }
    ways = [option.text.split(" ") for option in asked.options]
    if asked.form == "placing" and all(len(way) == len(asked.names) for way in ways):
        things = (
            map(str, asked.rolled) if asked.rolled else reduce(or_, map(Counter, ways)).elements()
        )
        return found | {
            "kind": "place",
            "places": list(map(titled, asked.names)),
            "purposes": purposes(step, rules),
            "things": list(things),
            "ways": ways,
        }
    cards = list(_cards(step, asked.options, emblems))
    return found | {"kind": "number" if asked.form == "number" else "pick", "cards": cards}


@lru_cache(maxsize=8)
def _names_of_steps(rules: Ruleset) -> frozenset[str]:
    return frozenset(step.name for step in rules.every_step())


@lru_cache(maxsize=256)
def _from_the_handout(step: Step, rules: Ruleset) -> str:
    """Its sentence for the roll or the choice alone."""
    # The controls show what is allowed.
    plain = (replace(x, allow=None) if isinstance(x, Decision) else x for x in step.actions)
    if step.decision and not step.secret_until and _is_of_numbers(step.decision):
        return ""
    asking = tuple(action for action in plain if isinstance(action, RollOrChoice))
    bare = replace(step, when=None, calling=None, actions=asking)
    item = StepWriter(rules, Prose(rules)).alone(bare, after_a_case=False)
    text = item.plain if item else ""
    # A roll that needs brackets is told by its preview, with the player's own numbers put in.
    is_previewed = step.rolls_a_value and not (step.by_gm or step.decision or step.secret_until)
    is_a_reroll = step.roll and step.roll.again
    return "" if is_previewed and not is_a_reroll and "(" in text else text


@lru_cache(maxsize=256)
def _use_of(step: Step, rules: Ruleset) -> str:
    """What it is for, if that is something which no preview tells."""
    made, words = set(step.makes()), Prose(rules)
    for rule in rules.every_rule():
        match rule:
            case Group(turns=(Preference(of=Read(name=name)) as order, *_)) if name in made:
                return f"Whoever has {words.ranking((order,))} goes first."
            case Step(roll=Roll(picked=Expr() as dice)) if step.decision and rule is not step:
                if made.intersection(dice.names):
                    return f"Then: {_from_the_handout(rule, rules)}"
    return ""


def _is_of_numbers(decision: Decision) -> bool:
    """Its sentence would give only their ranges."""
    return all(isinstance(offer, Numbers) for offer in decision.offers)


def _part(part: PartView, asked: PromptView) -> Data:
    title = titled(part.name)
    if asked.step.roll:
        title = f"Tap {how_many(part)} to throw again"
    elif part.sizes:
        title += f": choose {how_many(part)}"
    things = [{"word": thing, "label": safe(spaced(thing))} for thing in part.things]
    return {"title": safe(title), "isList": bool(part.sizes), "things": things}


def _picker(drawable: Mapping[str, int], draw: Draw) -> Iterator[list[Data]]:
    """A long menu comes in groups, such as suits, with each entry under its shortest name."""
    entries = draw.menu.entries if draw.menu else ()
    is_long = len(draw.source.type.labels) > _MOST_FACES
    columns = [table.cells for table in draw.menu.data.values()] if draw.menu and is_long else []
    fitting = [cells for cells in columns if len(set(cells)) <= _MOST_GROUPS]
    by = max(fitting, key=lambda cells: len(set(cells)), default=())
    group_of = dict(zip((entry.label for entry in entries), by, strict=False))
    short = {e.label: min(reversed(e.also), key=len) for e in entries if e.also and is_long}
    groups: dict[object, list[Data]] = {}
    for label in draw.source.type.labels:
        name = safe(spaced(label))
        thing = {"word": label, "name": name, "label": safe(short.get(label, name))}
        groups.setdefault(group_of.get(label), []).append(thing | {"left": drawable.get(label, 0)})
    yield from groups.values()


def _shortcuts(shown: QuestionView, hints: bool) -> Iterator[Data]:
    asked = shown.prompt
    if asked.form:
        usual = f": {spaced(asked.default)}" if asked.default else ""
        yield {
            "label": safe(("Leave it to the rules" if asked.by_gm else "Choose for me") + usual),
            "line": "",
        }
        if shown.can_repeat:
            yield {"label": "Same as last time", "line": "/again"}
    if not asked.by_gm:
        yield {"label": "Play for me until something happens", "line": "/skip"}
    if hints and asked.form and not asked.by_gm:
        yield {"label": "Hint", "line": "/hint", "asks": True}


def _cards(step: Step, options: Sequence[Option], emblems: Mapping[str, str]) -> Iterator[Data]:
    offer = step.decision.offer if step.decision else None
    menu = menu_of(offer) if offer else None
    menu = None if menu and menu.shipped else menu
    headings, *rows = menu_item(menu).rows if menu else [()]
    row_of = dict(zip((entry.label for entry in menu.entries), rows, strict=True)) if menu else {}
    named = bool(step.decision and step.decision.type.kind is Kind.CONTESTANT)
    for option in options:
        cells = dict(zip(headings[1:], row_of.get(option.text, ())[1:], strict=False))
        about, also = cells.pop("about", ""), cells.pop("also called", "")
        yield {
            "line": option.text,
            "label": safe(option.text if named else titled(option.text)),
            "emblem": emblems[option.text] if named else "",
            "also": safe(also),
            "about": safe(about),
            "facts": [
                safe(f"{name}{':' if cell[0].isalpha() else ''}\N{NO-BREAK SPACE}{cell}")
                for name, cell in cells.items()
                if cell not in ("", "0")
            ],
        }
