"""A handout as text or Markdown."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from tourney.handout.parts import Handout, Item
from tourney.report.text import markdown, safe, wrapped


def handout_lines(handout: Handout, width: int) -> Iterator[Text]:
    yield from wrapped(Text(safe(handout.title), "bold"), width)
    for paragraph in handout.paragraphs:
        yield Text()
        yield from wrapped(paragraph, width, hang=0)
    for section in handout.sections:
        yield Text()
        yield Text(section.title, "bold underline")
        yield from wrapped(section.lead, width, 2, 0) if section.lead else ()
        for item in section.items:
            indent = 2 + 2 * item.depth
            line = Text.assemble(f"[{item.mark}] " * bool(item.mark), style="")
            line.stylize("bold yellow")
            line.append(safe(item.title), "bold").append(safe(f": {item.text}") * bool(item.text))
            yield from wrapped(line, width, indent, 4)
            if item.was:
                yield from wrapped(Text(safe(f"(was: {item.was})"), "dim"), width, indent + 4)
            yield from _table(item, width, indent + 2)


def _table(item: Item, width: int, indent: int) -> Iterator[Text]:
    rows = [[safe(cell) for cell in row] for row in item.rows]
    sizes = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        padded = (
            cell + " " * (size - cell_len(cell)) for cell, size in zip(row, sizes, strict=True)
        )
        if number or len(row) > 2:
            yield from wrapped(
                Text("  ".join(padded).rstrip(), "" if number else "dim"), width, indent, 4
            )


def handout_markdown(handout: Handout) -> Iterator[str]:
    yield f"# {markdown(handout.title)}"
    for paragraph in handout.paragraphs:
        yield from ("", markdown(paragraph))
    for section in handout.sections:
        yield from ("", f"## {section.title}", "")
        yield from (section.lead, "") if section.lead else ()
        for item in section.items:
            text = f"**{markdown(item.title)}**" + f": {markdown(item.text)}" * bool(item.text)
            text += f" ***({item.mark})***" * bool(item.mark)
            text += f" *Was: {markdown(item.was)}*" * bool(item.was)
            if not item.rows:
                yield f"{'  ' * item.depth}- {text}"
                continue
            head, *rows = ("| " + " | ".join(map(markdown, row)) + " |" for row in item.rows)
            yield from (text, "", head, "|---" * len(item.rows[0]) + "|", *rows, "")
