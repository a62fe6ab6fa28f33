"""A ruleset as a handout, marked with what a house rule has changed."""

from dataclasses import replace

from tourney.handout.folding import Folder
from tourney.handout.parts import Handout, Item, Section, titled
from tourney.handout.prose import preferred, spaced
from tourney.handout.stages import stage_item
from tourney.handout.steps import StepWriter
from tourney.model.fields import Field
from tourney.model.ruleset import Counter, Ruleset
from tourney.model.tables import Menu, Table
from tourney.model.values import Kind, Range, Value, show
from tourney.spelling import series

_AFRESH = "Whatever is not kept starts afresh in each bout."
_AT_ONCE = "Everyone takes each step at the same moment."


def handout(rules: Ruleset, original: Ruleset | None = None) -> Handout:
    sections = _sections(rules)
    paragraphs = [rules.about, rules.credit]
    if original:
        sections = [_marked(*pair) for pair in zip(sections, _sections(original), strict=True)]
        paragraphs.append(f"What differs from {original.name} is marked.")
    filled = tuple(section for section in sections if section.items)
    return Handout(rules.name, tuple(filter(None, paragraphs)), filled)


def _marked(section: Section, original: Section) -> Section:
    before = {item.key: item for item in original.items}
    items = []
    for item in section.items:
        old = before.pop(item.key, None)
        if old and (old.text, old.rows) != (item.text, item.rows):
            item = replace(item, mark="changed", was=old.text * (old.text != item.text))
        items.append(item if old else replace(item, mark="new"))
    gone = (Item(item.key, item.title, "", mark="removed") for item in before.values())
    return replace(section, items=(*items, *gone))


def _sections(rules: Ruleset) -> list[Section]:
    writer = StepWriter(Folder(rules))
    columns = (_column(field) for field in rules.columns.attributes.values())
    needs = (Item(r.name, titled(r.name), f"{writer.words(r.need)}.") for r in rules.requirements)
    counters = (_counter(counter, writer) for counter in rules.counters.values())
    tables = (*map(_table, rules.tables.values()), *map(_menu, rules.menus.values()))
    seats = "two" if rules.seats == Range(2, 2) else rules.seats
    bout = (*writer.items(rules.bout), _winner(rules))
    stages = (stage_item(stage, stage is rules.stages[-1]) for stage in rules.stages)
    return [
        Section("Contestants", "", tuple(columns)),
        Section("Entry", "An entrant must meet each of these.", tuple(needs)),
        Section("What is counted", _AFRESH, tuple(item for item in counters if item.text)),
        Section("The bout", f"A bout takes {seats} contestants. {_AT_ONCE}", bout),
        Section("After a bout", "", tuple(writer.items(rules.afterwards))),
        Section("Tables", "", tables),
        Section("The tournament", "", tuple(stages)),
        Section("At the end of the tournament", "", tuple(writer.items(rules.ceremony))),
    ]


def _column(field: Field) -> Item:
    allowed = series(map(spaced, field.labels), "or") if field.kind is Kind.LABEL else field.range
    usual = f"{_cell(field.default)} unless given" if field.default not in ("", ()) else ""
    about = field.about[:1].lower() + field.about[1:].rstrip(".")
    facts = "; ".join(str(fact) for fact in (about, allowed, usual) if fact)
    return Item(field.name, titled(field.name), f"{facts or field.kind}.")


def _counter(counter: Counter, writer: StepWriter) -> Item:
    start = writer.words(counter.start)
    facts = [counter.about.rstrip("."), f"starts at {start}" * (start not in ("0", "no"))]
    facts += [f"never below {writer.words(counter.least)}"] if counter.least else []
    facts += [f"never above {writer.words(counter.most)}"] if counter.most else []
    facts += ["one for the whole bout"] * counter.shared
    facts += ["kept for the whole tournament"] * counter.carry
    text = "; ".join(filter(None, facts))
    return Item(counter.name, titled(counter.name), text and f"{text}.")


def _winner(rules: Ruleset) -> Item:
    order = ", then ".join(map(preferred, rules.winner))
    judged = (
        f"of those still in, {order}; if that is level"
        if order
        else "the last one left in; otherwise"
    )
    return Item("@winner", "Winner", f"{judged}, it is a draw.")


def _cell(value: Value | Range) -> str:
    text = str(value) if isinstance(value, Range) else show(value)
    return spaced(text) if isinstance(value, str | tuple) else text.replace("-", "−")


def _table(table: Table) -> Item:
    keys = [list(map(_cell, axis.keys)) for axis in table.axes]
    cells = list(map(_cell, table.cells))
    width = len(cells) // len(keys[0])
    rows = [("", *(keys[1] if keys[1:] else [spaced(table.name)]))]
    rows += [(key, *cells[row * width : (row + 1) * width]) for row, key in enumerate(keys[0])]
    return Item(table.name, titled(table.name), table.about, rows=tuple(rows))


def _menu(menu: Menu) -> Item:
    columns = [("", [spaced(entry.label) for entry in menu.entries])]
    columns += [("also", [", ".join(entry.also) for entry in menu.entries])]
    columns += [(spaced(name), list(map(_cell, table.cells))) for name, table in menu.data.items()]
    columns += [("", [entry.about for entry in menu.entries])]
    rows = zip(*((heading, *cells) for heading, cells in columns if any(cells)), strict=True)
    return Item(menu.name, titled(menu.name), "", rows=tuple(rows))
