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
from tourney.report.text import Piece, safe, styled, words, wrapped

_GAP = 2
_MARGIN = 80
UNWRAPPED = 10_000
"""A width for an account that something else will lay out."""
# Rich measures these signs one letter at a time, and most lines have one.
_NARROW = re.compile("[ -~×−≠≤≥]*")
_ONE_DIE = re.compile(r"(d\d+)\[\d+\]")
_ENDINGS = {"win": "wins", "lose": "is beaten", "out": "is out"}


def account(events: Sequence[Event], width: int) -> list[Text]:
    names = [cell_len(safe(who)) for who in {event.who for event in events} if who]
    writer = _Writer(width, max((size for size in names if size <= width // 3), default=0))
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
    open: bool = True
    """Whether an addition can be folded into it."""

    def pieces(self) -> list[Piece]:
        # One die and nothing else needs only its name: `7 (d20)`.
        working = found[1] if (found := _ONE_DIE.fullmatch(self.working)) else self.working
        working = working.removesuffix(f" → {self.value}")
        return [(f"{self.label} ", ""), (self.value, "bold"), (working and f" ({working})", "dim")]


@dataclass
class _Writer:
    width: int
    names: int
    """The width of the column of names. A very long name takes more, on its own lines only."""
    lines: list[Text] = field(default_factory=list)
    indent: int = 2
    headed: bool = False
    figures: dict[str, dict[str, _Figure]] = field(default_factory=dict)
    """What has been rolled, chosen and worked out since the last sentence, and by whom."""
    said: tuple[str, str] = ("", "")

    def tell(self, events: list[Event]) -> None:
        """Takes in what one rule did for one contestant."""
        sentence = next((event for event in events if event.kind == "say"), None)
        gains: list[Event] = []
        # What follows a loop stands clear of its last turn.
        indent = min(2 * events[0].depth, self.width // 4 + 2)
        if (
            self.headed
            and events[0].kind not in ("turn", "reveal", "leave")
            and indent < self.indent
        ):
            self.flush()
            self.indent = indent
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
            indent = min(2 * turn.depth, self.width // 4)
            self._write([(title, "bold")], indent)
            self.indent, self.headed = indent + 2, True

    def _note(self, event: Event) -> None:
        key = f"{event.to}'s {event.what}" if event.to else event.what
        earlier = self.figures.get(key, {}).get(event.who or "")
        if event.kind == "add" and not event.value:
            return
        if earlier and earlier.open and event.kind == "add" and not (event.to or event.capped):
            start = earlier.working or earlier.value
            start = f"({start})" if "→" in start else start
            added = f"+({safe(event.working)})" if event.working else signed(event.value)
            earlier.value, earlier.working = _number(event.total), start + added
            return
        later = list(self.figures)[list(self.figures).index(key) :] if key in self.figures else []
        if any((event.who or "") in self.figures[other] for other in later):
            self.flush()
        if event.kind == "add":
            figure = _Figure(words(key), signed(event.value), _now(event), open=False)
        elif event.value is None:
            faces = re.findall(r"\[(.*?)\]", event.working)
            figure = _Figure("rolls", " ".join(faces), open=False)
        elif event.capped:
            working = f"{safe(event.working)}, held at {_shown(event)}"
            figure = _Figure(words(key), _shown(event), working, open=False)
        else:
            figure = _Figure(words(key), _shown(event), safe(event.working))
        self.figures.setdefault(key, {})[event.who or ""] = figure

    def _sentence(self, event: Event, gains: list[Event]) -> None:
        # Everyone takes a step, but what is said of them all need be said only once.
        if self.said == (event.rule, event.text) and not gains:
            return
        self.flush()
        self.said = event.rule, event.text
        line: list[Piece] = [(safe(event.text), "")]
        why: Piece = (event.working and f" ({safe(event.working)})", "dim")
        margin = [piece for gain in gains if gain.value for piece in ((", ", ""), *_gain(gain))][1:]
        edge = min(self.width, _MARGIN) - self.indent
        spare = _GAP if self.width >= UNWRAPPED else edge - _size([*line, why, *margin])
        if spare < _GAP * bool(margin) and (why[0] or margin):
            # The sentence stays whole, and its arithmetic goes beneath it.
            self._write(line, self.indent)
            spare += _size(line) - 1
            line = [(" ", "")]
        line.append(why)
        if margin:
            line += [(" " * max(spare, _GAP), ""), *margin]
        self._write(line, self.indent)

    def _write(self, pieces: list[Piece], indent: int, hang: int = 2) -> None:
        if indent + _size(pieces) <= self.width:
            self.lines.append(styled([(" " * indent, ""), *pieces]))
        else:
            self.lines += wrapped(styled(pieces), self.width, indent, hang)

    def flush(self) -> None:
        """Writes the figures, one contestant under another, with like figures in line."""
        for _, run in groupby(self.figures.items(), lambda item: set(item[1])):
            self._table({key: {who: f.pieces() for who, f in each.items()} for key, each in run})
        self.figures = {}

    def _table(self, columns: dict[str, dict[str, list[Piece]]]) -> None:
        own = {key: {who: _size(f) for who, f in each.items()} for key, each in columns.items()}
        sizes = {key: max(each.values()) for key, each in own.items()}
        names = {who: safe(who) for who in next(iter(columns.values()))}
        margin = max(self.names, *map(cell_len, names.values())) if any(names) else -_GAP
        breaks = list(self._breaks(sizes, self.indent + margin))
        for who, name in names.items():
            for number, keys in enumerate(breaks):
                line: list[Piece] = [] if number else [(name, "cyan")]
                owed = 2 if number else margin - cell_len(name)
                for key in keys:
                    line += [(" " * (owed + _GAP), ""), *columns[key][who]]
                    owed = sizes[key] - own[key][who]
                self._write(line, self.indent, 6)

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


def _size(pieces: list[Piece]) -> int:
    text = "".join([text for text, _ in pieces])
    return len(text) if _NARROW.fullmatch(text) else cell_len(text)


def _now(event: Event) -> str:
    """An addition's arithmetic, and the total where that is not plain already."""
    parts = [safe(event.working)] if event.working else []
    if event.capped or event.total != event.value:
        parts.append(f"{'total held at' if event.capped else 'now'} {_number(event.total)}")
    return ", ".join(parts)


def _gain(event: Event) -> list[Piece]:
    whose = f"{safe(event.to)}'s " if event.to else ""
    what = "" if event.what == POINTS and not whose else f"{whose}{event.what.replace('_', ' ')} "
    note = _now(event) if event.capped or event.working or event.what != POINTS else ""
    colour = "green" if event.what == POINTS else "yellow"
    return [(f"{safe(what)}{signed(event.value)}", colour), (note and f" ({note})", "dim")]
