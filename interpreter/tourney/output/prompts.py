"""What a live game asks for, and what can be typed."""

from collections.abc import Iterator, Sequence

from tourney.model.values import show
from tourney.output.document import Block, Grid, Options, Paragraph, Piece
from tourney.output.words import safe, spaced
from tourney.play.commands.on_rolls import USAGE
from tourney.play.visibility.prompts import PromptView
from tourney.spelling import series

_FOR_PLAYERS = {
    "Enter": "Have the dice rolled, or take the tactic's choice",
    "again": "Make the same choice as last time",
    "skip [CHOICE]": "Play on unasked until something happens",
    "auto dice [NAME]": "Have their dice rolled from now on; or all",
    "ask [NAME]": "Be asked for their dice and choices, from now on",
    "orders NAME A, B": "Give their next choices, in secret",
    "hint": "At a choice: each option with its chance",
    "odds": "Of this bout; or odds round, odds title, odds A against B",
    "standings": "The table so far",
    "bracket": "The knockout so far, or this round's bouts",
    "bouts [NAME]": "The bouts, with their numbers",
    "yield [NAME]": "Give up this bout",
    "quit": "Stop for now. Every entry is saved already",
}
_FOR_THE_GM = {
    "undo": "Take back the last entry; again for the one before",
    "pause [NAME]": "Stop before every bout, or theirs; pause off ends that",
    "next NAME": "Take their bout of this round now",
    "watch": "Go through this bout a step at a time",
    "auto": "Play out this bout; or auto round, auto all",
    "auto NAME": "Play them by their tactic from now on",
}
_RULINGS = {
    "modifier": "Add a number or dice to a roll, once",
    "advantage": "Throw twice, and keep the better",
    "disadvantage": "Throw twice, and keep the worse",
    "reroll": "Make their last roll again",
    "set": "Change a counter, a column, player or tactic",
    "add": "Add to points or a counter",
    "winner": "End a bout, or overturn its result",
    "disqualify": "Put out of the tournament",
    "withdraw": "Leave it, without losing a finished bout",
    "reinstate": "Let one who is out back in",
    "enter": "Add an entrant late",
    "redo": "Ask for a finished bout's entries again",
    "meet": "Draw two rivals together in a stage",
}
_MOST_PLACINGS = 24


def help_blocks() -> Iterator[Block]:
    yield Grid(list(_FOR_PLAYERS.items()), "<<")
    yield from (Paragraph("For the GM:"), Grid(list(_FOR_THE_GM.items()), "<<"))
    yield Paragraph(
        "The GM's rulings. End one with a colon and a note, to record why. "
        "Begin it with secretly, to keep it from the players.",
        hang=0,
    )
    yield Grid([[USAGE[verb], text] for verb, text in _RULINGS.items()], "<<")


def question_blocks(asked: PromptView) -> Iterator[Block]:
    """What comes before the prompt itself."""
    if asked.question and not asked.dice:
        yield Paragraph(asked.question, 1)
    for name, choice in asked.peeked:
        yield Paragraph(Piece(f"{name} has chosen {spaced(choice)}.", "notice"), 1)
    if asked.rolled and not asked.typed:
        yield Paragraph(f"{asked.who} rolls {' '.join(map(str, asked.rolled))}.", 1)
    if asked.options and asked.form == "number":
        yield Paragraph(f"Choose {_numbers([option.text for option in asked.options])}", 1)
    elif asked.options and (asked.form == "menu" or len(asked.options) <= _MOST_PLACINGS):
        labels = (
            spaced(text) + (f" [{show(also)}]" if also else "") for _, text, also in asked.options
        )
        yield Options([f"{number}) {label}" for number, label in enumerate(labels, 1)])


def prompt_line(asked: PromptView) -> str:
    if asked.stop == "bout":
        return "GM, Enter begins it (or odds, watch, next NAME)"
    if asked.stop:
        return safe(f"GM, Enter goes on to {spaced(asked.step.name)}")
    who = asked.who if not asked.by_gm else f"GM, for {asked.who}" if asked.who else "GM"
    what = (
        f"{asked.question or asked.step.name}: roll {asked.dice}"
        if asked.dice
        else ", ".join(asked.names)
    )
    manner = (
        " (hidden)" if asked.private else "" if asked.dice else f" [{asked.default or 'by tactic'}]"
    )
    return safe(f"{who}, {spaced(what + manner)}")


def _numbers(texts: Sequence[str]) -> str:
    """`from 1 to 5` for consecutive whole numbers, or else the list."""
    first = texts[0]
    many = len(texts) > 2 and first.lstrip("-").isdigit()
    if many and all(text == str(n) for n, text in enumerate(texts, int(first))):
        return f"from {first} to {texts[-1]}"
    return series(texts, "or")
