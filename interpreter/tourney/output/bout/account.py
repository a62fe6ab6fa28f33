"""A bout's events as an account that can be checked by hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from tourney.model.events import Event, Working
from tourney.model.ruleset import POINTS
from tourney.model.values import Value
from tourney.output.bout.event_grouping import deeds, ending, heading, is_reroll, mentions, printed
from tourney.output.document import Account, Figures, Piece, Sentence, Subheading
from tourney.output.words import spaced, titled


def account(events: Sequence[Event]) -> Account:
    teller = _Teller()
    for deed in deeds(events):
        teller.tell(deed)
    teller.flush()
    names = {event.who for event in events if event.who}
    names.update(who for line in teller.lines if isinstance(line, Figures) for who in line.rows)
    return Account(teller.lines, names, events)


@dataclass
class _Figure:
    """One value on a contestant's line: `Force 6 (5+1)`."""

    label: str
    value: str
    working: Working | None = None
    open: bool = True
    """Whether an addition can be folded into it."""

    def pieces(self) -> list[Piece]:
        working = f" ({self.working.brief or self.working.text})" if self.working else ""
        return [Piece(f"{self.label} "), Piece(self.value, "bold"), Piece(working, "dim")]


@dataclass
class _Teller:
    lines: list[Figures | Sentence | Subheading] = field(default_factory=list)
    depth: int = 0
    figures: dict[tuple[str, bool], dict[str, _Figure]] = field(default_factory=dict)
    """What has been rolled, chosen and worked out since the last sentence, and by whom. Teams'
    values are kept apart from their members'."""
    said: tuple[str, str] = ("", "")

    def tell(self, events: list[Event]) -> None:
        """Takes in what one rule did for one contestant."""
        sentence = next((event for event in events if event.kind == "say"), None)
        gains: list[Event] = []
        # What follows a loop stands clear of its last turn. A live account can begin inside one.
        if events[0].kind not in ("turn", "reveal", "leave") and events[0].depth != self.depth:
            self.flush()
            self.depth = events[0].depth
        for event in events:
            match event.kind:
                case "turn":
                    self._heading(event)
                case "add" if sentence:
                    gains.append(event)
                case "set" if sentence and not event.working:
                    pass
                case "choice" if sentence and mentions(sentence.text, printed(event.value)):
                    pass
                case "roll" | "choice" | "set" | "add":
                    self._note(event)
                case "say":
                    self._sentence(event, gains)
                    gains = []
                case "win" | "lose" | "out" | "end" if not sentence:
                    self._sentence(event._replace(text=ending(event)), [])

    def _heading(self, turn: Event) -> None:
        self.flush()
        self.said = ("", "")
        if not turn.quiet:
            self.lines.append(heading(turn))
            self.depth = turn.depth + 1

    def _note(self, event: Event) -> None:
        name = f"{event.to}'s {event.what}" if event.to else event.what
        key = name, bool(event.team)
        earlier, working = self.figures.get(key, {}).get(event.who or ""), event.working
        if event.kind == "add" and not event.value:
            return
        folds = event.total is not None and not (event.to or event.capped)
        if earlier and earlier.open and folds:
            start = earlier.working.bracketed("→,").text if earlier.working else earlier.value
            added = _signed(event.value)
            if working:
                added = _signed(working.brief) if working.brief else f"+({working.text})"
            earlier.value, earlier.working = printed(event.total), Working(start + added)
            return
        later = list(self.figures)[list(self.figures).index(key) :] if key in self.figures else []
        if any((event.who or "") in self.figures[other] for other in later):
            self.flush()
        label = titled(name) + (" rerolled" if is_reroll(event) else "")
        value = printed(event.value)
        if event.kind == "add":
            note = Working(now) if (now := _now(event)) else None
            figure = _Figure(label, _signed(event.value), note, open=False)
        elif event.value is None:
            figure = _Figure("rolls", working.brief if working else "", open=False)
        elif event.pool and working and not event.summed:
            figure = _Figure(label, working.text, open=False)
        elif event.capped:
            held = Working(f"{working.text}, held at {value}" if working else "held there")
            figure = _Figure(label, value, held, open=False)
        else:
            figure = _Figure(label, value, working)
        self.figures.setdefault(key, {})[event.who or ""] = figure

    def _sentence(self, event: Event, gains: list[Event]) -> None:
        # Everyone takes a step, but what is said of them all need be said only once.
        if self.said == (event.rule, event.text) and not gains:
            return
        self.flush()
        self.said = event.rule, event.text
        each = (_gain(gain, event.text) for gain in gains if gain.value)
        margin = [piece for pieces in each for piece in (Piece(", "), *pieces)][1:]
        why = event.working.text if event.working else ""
        self.lines.append(Sentence(event.text, self.depth, why, margin))

    def flush(self) -> None:
        """Figures that the same contestants have go together."""
        for _, run in groupby(self.figures.values(), set):
            columns = list(run)
            rows = {who: [column[who].pieces() for column in columns] for who in columns[0]}
            self.lines.append(Figures(rows, self.depth))
        self.figures = {}


def _signed(number: Value | None) -> str:
    text = printed(number)
    return text if text.startswith("−") else f"+{text}"


def _now(event: Event) -> str:
    """An addition's arithmetic, and the total where that is not plain already."""
    parts = [event.working.text] if event.working else []
    if event.capped or event.total not in (None, event.value):
        parts.append(f"{'total held at' if event.capped else 'now'} {printed(event.total)}")
    return ", ".join(parts)


def _gain(event: Event, sentence: str) -> list[Piece]:
    """It says whose it is, unless it goes to the one who acts and the sentence names them."""
    unnamed = event.holder == event.who and not mentions(sentence, event.who or "")
    whose = f"{event.to or event.who}'s " if event.to or (unnamed and event.who) else ""
    what = "" if event.what == POINTS and not whose else f"{whose}{spaced(event.what)} "
    note = _now(event) if event.capped or event.working or event.what != POINTS else ""
    amount = _signed(event.value)
    gain = Piece(what + amount, "good" if event.what == POINTS and amount[0] == "+" else "notice")
    return [gain, Piece(note and f" ({note})", "dim")]
