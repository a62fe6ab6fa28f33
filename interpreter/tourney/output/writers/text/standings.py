"""Standings as a table, with a line between those who go on and those who do not.

#  Name   Points
────────────────
1  Job        12
╌╌ 1 goes on ╌╌╌
2  Betyn       4
"""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from tourney.output.document import Piece, Ranked, Standings
from tourney.output.words import safe
from tourney.output.writers.text.lines import styled

_GAP = "  "
_NARROWEST = len("╌ 10 go on ╌")


def standings(table: Standings, width: int) -> list[Text]:
    layout = _Layout(table, width)
    lines = [Text(layout.heading.rstrip(), "bold"), Text("─" * layout.table_width, "dim")]
    for above, line in enumerate(table.lines):
        if above and table.lines[above - 1].advanced and not line.advanced and line.rank:
            label = " 1 goes on " if above == 1 else f" {above} go on "
            lines.append(Text(label.center(layout.table_width, "╌"), "cyan"))
        lines += layout.row(line)
    for text in lines:
        text.rstrip()
        text.truncate(width, overflow="ellipsis")
    return lines


class _Layout:
    """The widths of the columns. Only that of the names gives way if the table is too wide."""

    def __init__(self, table: Standings, width: int) -> None:
        self.width = width
        headings = list(map(safe, table.headings))
        rows = [headings, *(line.figures for line in table.lines if line.figures)]
        self.figure_widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        self.rank_width = max(len(str(line.rank or "")) for line in table.lines) or 1
        self.name_start = self.rank_width + len(_GAP)
        longest = max(cell_len(safe(line.name)) for line in table.lines)
        room = width - self.name_start - sum(size + len(_GAP) for size in self.figure_widths)
        name_width = max(min(longest, room), len("Name"))
        self.name_end = self.name_start + name_width
        self.heading = f"{'#':>{self.rank_width}}{_GAP}{'Name':{name_width}}"
        self.heading += self.figures(headings)
        self.table_width = min(max(cell_len(self.heading), _NARROWEST), width)

    def figures(self, cells: Sequence[str]) -> str:
        pairs = zip(cells, self.figure_widths, strict=True)
        return "".join(_GAP + " " * (size - cell_len(cell)) + cell for cell, size in pairs)

    def row(self, line: Ranked) -> Iterator[Text]:
        """One entrant's line, or several if the name or the remark does not fit."""
        rank = Piece(f"{line.rank or '–':>{self.rank_width}}{_GAP}")
        text = styled([rank, Piece(line.name, line.style)])
        struck_out = bool(self.figure_widths) and not line.figures
        if not struck_out:
            if text.cell_len > self.name_end:
                yield text
                text = Text()
            text.append(" " * (self.name_end - text.cell_len) + self.figures(line.figures).rstrip())
        if remark := styled(line.remark):
            remark_start = self.name_end if struck_out else self.table_width
            text.pad_right(max(remark_start - text.cell_len, 0))
            if text.cell_len + len(_GAP) + remark.cell_len > self.width:
                yield text
                text = Text(" " * self.name_start)
            text.append(_GAP).append(remark)
        yield text
