"""A bout's events as an account that can be read aloud and checked by hand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from tourney.model.events import Event
from tourney.model.ruleset import POINTS
from tourney.model.values import Value, show
from tourney.report.text import safe, words, wrapped

_GAP = 2
_ENDINGS = {"win": "wins", "lose": "is beaten", "out": "is out"}


def account(events: Sequence[Event], width: int) -> list[Text]:
    writer = _Writer(width)
    shown = (event for event in events if not event.quiet or event.kind == "turn")
    for _, run in groupby(shown, lambda event: (event.rule, event.who)):
        writer.tell(list(run))
    writer.flush()
    return writer.lines


def signed(number: Value | None) -> str:
    text = _number(number)
    return text if text.startswith("−") else f"+{text}"


@dataclass
class _Figure:
    """One value on a contestant's line: `Force 6 (5+1)`."""

    label: str
    value: str
    working: str = ""

    def text(self) -> Text:
        text = Text.assemble(f"{self.label} ", (self.value, "bold"))
        return text.append(f" ({self.working})", "dim") if self.working else text


@dataclass
class _Writer:
    width: int
    lines: list[Text] = field(default_factory=list)
    indent: int = 2
    figures: dict[str, dict[str, _Figure]] = field(default_factory=dict)
    """What has been rolled, chosen and worked out since the last sentence, and by whom."""
    said: tuple[str, str] = ("", "")

    def tell(self, events: list[Event]) -> None:
        """Takes in what one rule did for one contestant."""
        sentence = next((event for event in events if event.kind == "say"), None)
        gains: list[Event] = []
        for event in events:
            match event.kind:
                case "turn":
                    self._heading(event)
                case "add" if sentence:
                    gains.append(event)
                case "set" if sentence and not event.working:
                    pass
                case "choice" if sentence and _shown(event) in sentence.text:
                    pass
                case "roll" | "choice" | "set" | "add":
                    self._note(event)
                case "say":
                    self._sentence(event, gains)
                    gains = []
                case "win" | "lose" | "out" if not sentence:
                    reason = f": {event.text}" if event.text not in ("", "out") else ""
                    text = f"{event.who} {_ENDINGS[event.kind]}{reason}"
                    self._sentence(event._replace(text=text), [])

    def _heading(self, turn: Event) -> None:
        self.flush()
        self.said = ("", "")
        if not turn.quiet:
            title = (
                f"{words(turn.rule)}: {safe(turn.who)}"
                if turn.who
                else f"{words(turn.rule)} {turn.value}"
            )
            self.lines += wrapped(Text(title, "bold"), self.width, 2 * turn.depth)
            self.indent = 2 * turn.depth + 2

    def _note(self, event: Event) -> None:
        key = f"{event.to}'s {event.what}" if event.to else event.what
        earlier = self.figures.get(key, {}).get(event.who or "")
        if event.kind == "add" and not event.value:
            return
        if earlier and event.kind == "add" and not event.to and event.total is not None:
            start = earlier.working or earlier.value
            earlier.value, earlier.working = _number(event.total), start + signed(event.value)
            return
        if earlier:
            self.flush()
        if event.kind == "add":
            figure = _Figure(words(key), signed(event.value), _now(event))
        elif event.value is None:
            figure = _Figure("rolls", re.sub(r".*\[|\].*", "", event.working))
        else:
            figure = _Figure(words(key), _shown(event), _tidy(event.working))
        self.figures.setdefault(key, {})[event.who or ""] = figure

    def _sentence(self, event: Event, gains: list[Event]) -> None:
        # Everyone takes a step, but what is said of them all need be said only once.
        if self.said == (event.rule, event.text) and not gains:
            return
        self.flush()
        self.said = event.rule, event.text
        text = Text(safe(event.text))
        if event.working:
            text.append(f" ({safe(event.working)})", "dim")
        lines = wrapped(text, self.width, self.indent)
        if margin := Text(", ").join(_gain(gain) for gain in gains if gain.value):
            edge = min(self.width, 78)
            if lines[-1].cell_len + _GAP + margin.cell_len > edge:
                lines.append(Text())
            lines[-1].append(" " * max(edge - lines[-1].cell_len - margin.cell_len, 0)).append(
                margin
            )
        self.lines += lines

    def flush(self) -> None:
        """Writes the figures, one contestant under another, with like figures in line."""
        for _, run in groupby(self.figures.items(), lambda item: set(item[1])):
            self._table({key: {who: f.text() for who, f in column.items()} for key, column in run})
        self.figures = {}

    def _table(self, columns: dict[str, dict[str, Text]]) -> None:
        sizes = {key: max(t.cell_len for t in column.values()) for key, column in columns.items()}
        contestants = next(iter(columns.values()))
        margin = self.indent + max(cell_len(safe(who)) for who in contestants)
        for who in contestants:
            name = Text(" " * self.indent).append(safe(who), "cyan")
            name.pad_right(margin - name.cell_len)
            for number, keys in enumerate(self._breaks(sizes, margin)):
                line = Text(" " * (self.indent + 2)) if number else name
                for key in keys:
                    figure = columns[key][who]
                    line.append(" " * _GAP).append(figure).pad_right(sizes[key] - figure.cell_len)
                line.rstrip()
                self.lines += wrapped(line, self.width, 0, self.indent + 6)

    def _breaks(self, sizes: dict[str, int], used: int) -> Iterator[list[str]]:
        """Which figures go on each line. A break after the first is best, if one is enough."""
        keys, further = list(sizes), self.indent + 2

        def length(some: Iterable[str]) -> int:
            return sum(sizes[key] + _GAP for key in some)

        early = used + length(keys) > self.width >= further + length(keys[1:])
        line: list[str] = []
        for number, key in enumerate(keys):
            if used + length([*line, key]) > self.width or (early and number == 1):
                if line or not number:
                    yield line
                line, used = [], further
            line.append(key)
        yield line


def _number(value: Value | None) -> str:
    return "" if value is None else show(value).replace("-", "−")


def _shown(event: Event) -> str:
    value = "" if event.value is None else event.value
    return safe(show(value)).replace("_", " ") if isinstance(value, str | tuple) else _number(value)


def _tidy(working: str) -> str:
    """One die and nothing else needs only its name: `7 (d20)`."""
    return safe(re.sub(r"^(d\d+)\[\d+\]$", r"\1", working))


def _now(event: Event) -> str:
    total = f"{'held at' if event.capped else 'now'} {_number(event.total)}"
    parts = [safe(event.working), total * (event.total != event.value)]
    return ", ".join(filter(None, parts))


def _gain(event: Event) -> Text:
    whose = f"{safe(event.to)}'s " if event.to else ""
    what = "" if event.what == POINTS and not whose else f"{whose}{event.what.replace('_', ' ')} "
    text = Text(f"{what}{signed(event.value)}", "green" if event.what == POINTS else "yellow")
    note = _now(event) if event.capped or event.working or event.what != POINTS else ""
    return text.append(f" ({note})", "dim") if note else text
