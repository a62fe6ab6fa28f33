"""A knockout drawn as a tree of boxes.

Each match has rows of its own, between the two that feed it, so a round need only stand a little
to the right of the one before. That is what fits seven rounds of whole names into 80 columns.
"""

from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from tourney.output.document import Bracket, Slot, Tie
from tourney.output.words import safe
from tourney.output.writers.text.lines import COLOURS

_LINE_STYLE = "dim"
# How far each round stands to the right of the one before.
_LEAST_STEP, _MOST_STEP = 2, 16
# The most columns from a box's right edge to where the lines from the round before join it.
_JOIN = 4


def bracket(drawn: Bracket, width: int) -> list[Text]:
    drawing, lines = _Drawing(drawn, width), []
    for index, match in enumerate(drawn.rounds[-1][1]):
        tree = drawing.tree(len(drawn.rounds) - 1, index)
        if any(slot.through for slot in match.slots):
            tree.lines[tree.exit].append(drawing.ending)
        lines += tree.lines
    return lines


class _Tree(NamedTuple):
    lines: list[Text]
    exit: int
    """The line on which the winner leaves."""


class _Drawing:
    """The widths that make a bracket fit, and the parts that are drawn to them."""

    def __init__(self, drawn: Bracket, width: int) -> None:
        self.rounds = drawn.rounds
        matches = [match for _, each in self.rounds for match in each]
        slots = [slot for match in matches for slot in match.slots]
        self.seed_width = max(len(slot.seed) for slot in slots)
        self.score_width = max(max(len(slot.score) for slot in slots) + 2, 3)
        labels = [title for title, _ in self.rounds] + list(map(_caption, matches))
        frame = len("│   ") + self.seed_width + len(" ") + self.score_width + len(" │")
        wanted = max(
            frame + max(cell_len(safe(slot.name or "")) for slot in slots),
            len("┌─  ─┴") + _JOIN + max(map(cell_len, labels)),
        )
        steps, word, style = len(self.rounds) - 1, drawn.prize.text, COLOURS[drawn.prize.style]
        mark = "★" if drawn.prize.style == "result" else "▸"
        self.ending = Text.assemble(("─", _LINE_STYLE), (f" {mark} {word}", style))
        if wanted + steps * _LEAST_STEP + self.ending.cell_len > width:
            self.ending = Text(mark, style)
        room = width - self.ending.cell_len
        self.box = max(min(wanted, room - steps * _LEAST_STEP), frame + _JOIN + 1)
        self.name_width = self.box - frame
        self.step = max(min((room - self.box) // max(steps, 1), _MOST_STEP), _LEAST_STEP)
        self.join = min(self.step // 2, _JOIN)

    def tree(self, depth: int, index: int) -> _Tree:
        """Match `index` of round `depth`, between the two subtrees that feed it."""
        title, matches = self.rounds[depth]
        match = matches[index]
        seat = int(match.slots[1].through)
        if match.bye:
            return _Tree([self.bye(match.slots[seat])], 0)
        box = [
            self.border("┌┴┐", Text(title, "bold"), depth > 0),
            self.side(match.slots[0]),
            self.side(match.slots[1]),
            self.border("└┬┘", Text(_caption(match), "cyan"), depth > 0),
        ]
        if depth == 0:
            return _Tree(box, 1 + seat)
        for line in box:
            line.pad_left(depth * self.step)
        column = depth * self.step + self.box - 1 - self.join
        upper, lower = self.tree(depth - 1, 2 * index), self.tree(depth - 1, 2 * index + 1)
        _connect(upper.lines[upper.exit :], column, "┐", match.slots[0].name is not None)
        _connect(lower.lines[lower.exit :: -1], column, "┘", match.slots[1].name is not None)
        return _Tree([*upper.lines, *box, *lower.lines], len(upper.lines) + 1 + seat)

    def border(self, corners: str, label: Text, fed: bool) -> Text:
        left, joint, right = tuple(corners)
        line = Text.assemble((f"{left}─", _LINE_STYLE))
        reach = self.box - 1 - self.join
        if label:
            label.truncate(reach - len("┌─  "), overflow="ellipsis")
            line.append(" ").append(label).append(" ")
        rest = "─" * (reach - line.cell_len) + (joint if fed else "─") + "─" * (self.join - 1)
        return line.append(rest + right, _LINE_STYLE)

    def side(self, slot: Slot) -> Text:
        if slot.through:
            mark, style = "▸", "green"
        elif slot.out:
            mark, style = "✗", "red"
        else:
            mark, style = " ", ""
        return Text.assemble(
            ("│ ", _LINE_STYLE),
            (f"{mark} ", style),
            self.entrant(slot, style),
            (f"{slot.score:>{self.score_width}}", style),
            (" ├" if slot.through else " │", _LINE_STYLE),
        )

    def bye(self, slot: Slot) -> Text:
        line = Text.assemble("    ", self.entrant(slot, "green"))
        return line.append(f"{'bye ':>{self.score_width + 2}}", "cyan")

    def entrant(self, slot: Slot, style: str) -> Text:
        label = Text("—", _LINE_STYLE) if slot.name is None else Text(safe(slot.name), style)
        label.truncate(self.name_width, overflow="ellipsis", pad=True)
        return Text.assemble((f"{slot.seed:>{self.seed_width}} ", _LINE_STYLE), label)


def _caption(match: Tie) -> str:
    """The words under a match's box. They begin with the reason for any ✗ in it."""
    reasons = ", ".join(dict.fromkeys(slot.out for slot in match.slots if slot.out))
    return safe(" ".join(filter(None, [f"✗ {reasons}" if reasons else "", match.caption])))


def _connect(lines: list[Text], column: int, corner: str, taken: bool) -> None:
    """Draws a line across the first of `lines`, then along the rest. Dotted if not `taken`."""
    across, along = ("─", "│") if taken else ("╌", "╎")
    lines[0].append(across * (column - lines[0].cell_len) + corner, _LINE_STYLE)
    for line in lines[1:]:
        line.append(" " * (column - line.cell_len)).append(along, _LINE_STYLE)
