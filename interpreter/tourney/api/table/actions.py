"""What a control sends, and which of those a player may send while the room is behind the game.

Say Ann's tap has ended her bout, and the room is still being told of the dice. She presses Yield.
The game would answer that the bout is over, and so give the end away. So it is not asked. She gets
the same refusal as if the bout went on, since it depends only on what has been told.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tourney.api.table.editions import Data, Edition
from tourney.play.table.telling import Telling


@dataclass(frozen=True)
class Action:
    """What a control sends: a `line`, a `form` with its `values`, or a `report`."""

    ticket: str = ""
    line: str = ""
    form: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    report: str = ""
    """`page`, `length`, or a bout's number. Anyone may ask for a `preview` of the answer in
    `line`, or `why` things fell out as they did on the card that `line` names.
    """
    command: str = ""
    """A line that the GM has typed in full. Only then does a refusal say what to type."""

    @property
    def is_an_answer(self) -> bool:
        """A button that gives a command has a line such as `/hint`."""
        return not (self.form or self.command or self.line.startswith("/"))


def touches_nothing_untold(action: Action, screen: Data, telling: Telling[Edition]) -> bool:
    """Whether it is a control on the player's `screen`, and about what has been told in full."""
    cards = [screen[id] for id in screen["bouts"]]
    told = [card for card in cards if telling.progress[card["id"]].is_whole]
    if action.report == "why":
        return any(card["id"] == action.line for card in told)
    if action.report or not action.form:
        asked = (question for card in cards for question in card.get("questions", ()))
        return any(_is_for(question, action) for question in asked)
    if action.ticket == screen["ticket"]:
        is_offered = any(form["name"] == action.form for form in screen["forms"])
        return is_offered and telling.round_goes_on
    tools = (t for card in told if card.get("ticket") == action.ticket for t in card["tools"])
    return any(tool.get("form") == action.form for tool in tools)


def _is_for(question: Data, action: Action) -> bool:
    shortcuts = [each["line"] for each in question.get("shortcuts", ())]
    is_a_shortcut = action.line in shortcuts and not action.command
    return question["ticket"] == action.ticket and (action.is_an_answer or is_a_shortcut)
