"""Each command of a live game as a form to fill in, and the typed line that it stands for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tourney.model.steps import Step, walk
from tourney.model.values import Kind
from tourney.output.data.bouts import Data
from tourney.output.words import safe, spaced
from tourney.play.entries.entry import HIGHER, LOWER
from tourney.play.visibility.view import View
from tourney.problems import Refused
from tourney.spelling import fold

_PEOPLE = ("seated", "entrants", "sides")
# Folding a name undoes this, and meanwhile neither sign can be taken for part of the command.
_FULL_WIDTH = str.maketrans(":,", "：，")


class Blank(NamedTuple):
    name: str
    label: str
    among: str = ""
    """The list that it is chosen from. With none, it is typed."""
    example: str = ""
    optional: bool = False
    before: str = ""
    """What goes before it in the line, unless it is left empty."""


class Form(NamedTuple):
    label: str
    about: str
    line: str
    blanks: Sequence[Blank] = ()


_SEATED, _WHO = Blank("who", "Who", "seated"), Blank("who", "Who", "entrants")
_AMOUNT = Blank("amount", "Amount", example="+2")
_COUNTER, _TO = Blank("what", "Counter", "counters"), Blank("value", "To")
_BOUT = Blank("bout", "Number of the bout", before="in ")
_ROLL = Blank("what", "On which roll", "rolls", "The next", optional=True)
_PAIR = Blank("who", "One side", "sides"), Blank("other", "The other", "sides")
_NOTE = Blank("note", "Why", optional=True, before=": ")
_KEEP = Blank("keep", "Keep", "throws", "Go by the rules", optional=True, before="keep ")
_TWICE = "Its first dice are thrown twice, and the {} total counts."

IN_A_BOUT = {
    "modifier": Form(
        "Add to a roll",
        "Adds a number or dice, once, to a roll or a value that is still to come.",
        "modifier {who} {what} {amount}",
        (_SEATED, Blank("what", "Added to", "numbers"), _AMOUNT._replace(example="+2, or -d4")),
    ),
    "advantage": Form(
        "Give advantage",
        _TWICE.format("better"),
        "advantage {who} {what} {keep}",
        (_SEATED, _ROLL, _KEEP),
    ),
    "disadvantage": Form(
        "Give disadvantage",
        _TWICE.format("worse"),
        "disadvantage {who} {what} {keep}",
        (_SEATED, _ROLL, _KEEP),
    ),
    "reroll": Form(
        "Reroll",
        "Their last roll is made again, with any choices made on it.",
        "reroll {who}",
        [_SEATED],
    ),
    "add": Form("Add to a counter", "", "add {who} {what} {amount}", (_SEATED, _COUNTER, _AMOUNT)),
    "set": Form("Set a counter", "", "set {who} {what} {value}", (_SEATED, _COUNTER, _TO)),
    "winner": Form("Name the winner", "The bout ends at once.", "winner {who}", [_SEATED]),
    "yield": Form("Yield", "Gives up this bout, and no more.", "yield {who}", [_SEATED]),
}
_OF_AN_ENTRANT = {
    "column": Form(
        "Change a figure",
        "Changes a roster column from their next roll on.",
        "set {who} {what} {value}",
        (_WHO, Blank("what", "Column", "columns"), _TO),
    ),
    "carried": Form(
        "Set a counter that carries",
        "",
        "set {who} {what} {value}",
        (_WHO, _COUNTER._replace(among="carried"), _TO),
    ),
    "player": Form(
        "Hand to a player",
        "A new player gets a link of their own. Type none to take the entrant back.",
        "set {who} player {value}",
        (_WHO, Blank("value", "Player")),
    ),
    "tactic": Form(
        "Change a tactic",
        "Unless it is kept from them, the players are told which it is.",
        "set {who} tactic {what}",
        (_WHO, Blank("what", "Tactic", "tactics")),
    ),
    "disqualify": Form(
        "Disqualify", "They are out, and lose their bout of this round.", "disqualify {who}", [_WHO]
    ),
    "withdraw": Form(
        "Withdraw",
        "They leave. Whoever won a bout that is over has still won it.",
        "withdraw {who}",
        [_WHO],
    ),
    "reinstate": Form("Reinstate", "Lets one who is out back in.", "reinstate {who}", [_WHO]),
    "meet": Form(
        "Draw two rivals together",
        "They meet at once, in the next stage that has a draw.",
        "meet {who} against {other}",
        _PAIR,
    ),
}
_REOPENS = "Only the bouts that depended on it are reopened."
_CORRECTIONS = {
    "overturn": Form(
        "Overturn a result", _REOPENS, "winner {who} {bout}", (_BOUT, _WHO._replace(label="Winner"))
    ),
    "correct": Form(
        "Correct a counter",
        _REOPENS,
        "set {who} {what} {value} {bout}",
        (_BOUT, _WHO, _COUNTER, _TO),
    ),
    "late reroll": Form("Reroll a last roll", _REOPENS, "reroll {who} {bout}", (_BOUT, _WHO)),
    "late disqualify": Form("Disqualify in it", _REOPENS, "disqualify {who} {bout}", (_BOUT, _WHO)),
    "redo": Form(
        "Fight it again",
        "Its dice and choices are asked for afresh. Later rounds are put aside until it is over.",
        "redo {bout}",
        [_BOUT._replace(before="")],
    ),
}
_FOR_PLAYERS_TOO = {
    "ask": Form(
        "What to ask for",
        "It holds from now on.",
        "{how} {who}",
        (_WHO, Blank("how", "Ask for", "asking")),
    ),
    "orders": Form(
        "Give orders",
        "The next choices, in secret, with commas between them. Type none to clear them.",
        "orders {who}: {value}",
        (_WHO, Blank("value", "Orders")),
    ),
}
_PACE = {
    "auto dice": Form(
        "Roll everyone’s dice", "Players are still asked for their choices.", "auto dice all"
    ),
    "pause": Form(
        "Stop before bouts",
        "From the next round, each waits for you, so that players can bet.",
        "pause {who}",
        [_WHO._replace(label="Whose", example="Everyone’s", optional=True)],
    ),
    "pause off": Form("No longer stop before bouts", "", "pause off"),
    "auto round": Form("Play out this round", "Dice are rolled, and tactics choose.", "auto round"),
    "auto all": Form("Play out everything", "Dice are rolled, and tactics choose.", "auto all"),
}
_QUERIES = {
    "odds round": Form("Odds of this round", "", "odds round"),
    "odds title": Form("Odds of the title", "", "odds title"),
    "odds": Form("Odds of any pairing", "", "odds {who} against {other}", _PAIR),
    "bouts": Form(
        "List the bouts", "", "bouts {who}", [Blank("who", "Whose", "sides", "Everyone’s", True)]
    ),
}
RULINGS, PACE, QUERIES = "Rulings", "Pace", "Look up"


def _latecomer(view: View) -> Form:
    teams, columns = view.rules.teams, view.rules.columns.attributes
    example = ", ".join(f"{n}={c.default}" for n, c in columns.items() if c.kind is Kind.NUMBER)
    blanks, line = [Blank("team", "Team", before=",team=")] * bool(teams), "enter"
    for n in range(teams.size if teams else 1):
        which = f"Member {n + 1}: " * bool(teams)
        line += f' "{{name{n}}}:player={{player{n}}}{"{team}" * bool(teams)}{{more{n}}}"'
        blanks += [
            Blank(f"name{n}", f"{which}Name"),
            Blank(f"player{n}", f"{which}Player", optional=True),
            Blank(f"more{n}", f"{which}Other columns", "", example[:40], True, ","),
        ]
    return Form("Enter a latecomer", "You are told where they join.", line, blanks)


def _offered(view: View) -> Iterator[tuple[str, str, str, Form]]:
    """Each form's menu, its group in that menu, its name, and itself."""
    own = dict(_FOR_PLAYERS_TOO)
    if not view.rules.columns.decisions:
        del own["orders"]
    groups = [(PACE, "", own)]
    if view.sees_all:
        groups = [
            (RULINGS, "In this bout", IN_A_BOUT),
            (RULINGS, "An entrant", _OF_AN_ENTRANT | {"enter": _latecomer(view)}),
            (RULINGS, "A bout that is over", _CORRECTIONS),
            (PACE, "", own | _PACE),
            (QUERIES, "", _QUERIES),
        ]
    for menu, group, forms in groups:
        for name, form in forms.items():
            noted = form._replace(blanks=[*form.blanks, _NOTE], line=form.line + "{note}")
            yield menu, group, name, noted if menu == RULINGS else form


def forms_data(view: View) -> Data:
    """A form is left out if it has nothing to choose from. A bout's card lists who is `seated`."""
    lists = _lists(view)
    forms = [
        {"menu": menu, "group": group, "name": name, "label": form.label, "about": form.about}
        | {"blanks": [blank._asdict() for blank in form.blanks], "inBout": name in IN_A_BOUT}
        | {"secret": menu == RULINGS, "asks": menu == QUERIES}
        for menu, group, name, form in _offered(view)
        if all(lists.get(blank.among, True) for blank in form.blanks)
    ]
    return {"forms": forms, "lists": lists}


def _lists(view: View) -> dict[str, list[tuple[str, str]]]:
    """Each choice is its value and its label."""
    rules, everything = view.stage_rules, view.sees_all
    people = {"entrants": view.sides if everything else view.own}
    people |= {"sides": view.names} if everything else {}
    asking = [("ask", "Dice and choices"), ("auto dice", "Choices only"), ("auto", "Nothing")]
    found = {name: [(safe(who), safe(who)) for who in each] for name, each in people.items()}
    if not everything:
        return found | {"asking": asking}
    in_a_bout = (rule for rule in walk((*rules.bout, *rules.afterwards)) if isinstance(rule, Step))
    steps, types = sorted(in_a_bout, key=lambda step: step.quiet), rules.value_types()
    made = (name for step in steps for name in step.makes() if name not in rules.counters)
    words = {
        "numbers": [name for name in made if name in types and types[name].kind is Kind.NUMBER],
        "rolls": [step.name for step in steps if step.roll],
        "throws": [HIGHER, LOWER],
        "counters": list(rules.counters),
        "carried": [name for name, counter in rules.counters.items() if counter.carry],
        "columns": list(rules.columns.attributes),
        "tactics": list(rules.columns.tactic.labels) if rules.tactics else [],
    }
    found |= {
        name: [(w, safe(spaced(w))) for w in dict.fromkeys(each)] for name, each in words.items()
    }
    return found | {"asking": asking}


def line_of(name: str, values: Mapping[str, str], view: View) -> str:
    form = next((form for _, _, own, form in _offered(view) if own == name), None)
    if form is None:
        raise Refused("That cannot be done from this screen.")
    names, words = {safe(n): n for n in (*view.names, *view.sides)}, {}
    for blank in form.blanks:
        if not (text := values.get(blank.name, "").strip()) and not blank.optional:
            raise Refused(f"Fill in “{blank.label}”.")
        if not blank.among and blank is not _NOTE and re.search('[:"“”]', text):
            raise Refused(f"Leave any colon or quotation mark out of “{blank.label}”.")
        text = text and one_word(names.get(text, text)) if blank.among in _PEOPLE else text
        words[blank.name] = text and blank.before + text
    return "/" + "secretly " * bool(values.get("secretly")) + form.line.format_map(words)


def one_word(name: str) -> str:
    """A name in a form that no command can mistake for its own words, such as `all` or `in 4`."""
    word = fold(name).translate(_FULL_WIDTH)
    return word if set(word) & set("\"'“”‘") else f'"{word}"'
