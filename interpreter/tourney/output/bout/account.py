"""A bout's events as an account that can be checked by hand.

Ann  Accuracy 9  Force 6 (5+1)       figures: what was rolled, chosen and worked out
Ann strikes true (9 > 2×2)     +4    a sentence, why it applies, and what it gained
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.model.events import (
    AmountAdded,
    ChoiceMade,
    EndingTaken,
    EntriesDrawn,
    EntriesMoved,
    Event,
    LotsDrawn,
    MomentMarked,
    Revealed,
    Said,
    TurnBegan,
    ValueChanged,
    ValueEvent,
    ValueGiven,
)
from tourney.model.values import Number
from tourney.output.bout.event_grouping import (
    ending,
    grouped_events,
    heading,
    lots,
    names_it,
    printed,
    without_empty_turns,
)
from tourney.output.bout.figures import (
    AccountFigure,
    figure_of,
    in_margin,
    with_destination,
    with_gain,
)
from tourney.output.document import Account, Figures, Piece, Sentence, Subheading


def account(events: Sequence[Event], over: bool = False) -> Account:
    """`over` says that no more events will follow."""
    teller = _Teller()
    for deed in grouped_events(events):
        teller.tell(deed)
    return _finished(teller, events, over)


def account_by_line(events: Sequence[Event]) -> tuple[Account, list[range]]:
    """The account, and for each line the indexes of the events that it is the first to tell."""
    teller, deeds = _Teller(), list(grouped_events(events))
    starts, stops = [*_starts(deeds, events), len(events)], list[int]()
    for at, deed in enumerate(deeds):
        teller.deed = at
        teller.tell(deed)
        # Figures are written out only when something else comes.
        new = teller.lines[len(stops) :]
        stops += [starts[at] if isinstance(line, Figures) else starts[at + 1] for line in new]
    whole, spans, start = _finished(teller, events, False), list[range](), 0
    stops += [len(events)] * (len(teller.lines) - len(stops))
    for at, deed_at in teller.opened_by.items():
        if at and isinstance(teller.lines[at - 1], Figures):
            # Of blocks that are written out together, each ends where the next begins.
            stops[at - 1] = min(stops[at - 1], starts[deed_at])
    written = zip(teller.lines, stops, strict=True)
    for line in whole.lines:
        stop = next(stop for each, stop in written if each is line)
        spans.append(range(start, start := max(start, stop)))
    return whole, spans


def _starts(deeds: Sequence[Sequence[Event]], events: Sequence[Event]) -> Iterator[int]:
    """Where each deed begins. It may have been put under a team's name, or under none."""
    at = -1
    for first, *_ in deeds:
        step: list[int] = []
        for n in range(at + 1, len(events)):
            event = events[n]
            if (event.rule, event.use, event.quiet) == (first.rule, first.use, first.quiet):
                step.append(n)
            elif step and not event.quiet:
                break
        own = (n for n in step if events[n].who == first.who)
        at = next(own, step[0] if step else at)
        yield max(at, 0)


def _finished(teller: "_Teller", events: Sequence[Event], over: bool) -> Account:
    teller.flush()
    names = {event.who for event in events if event.who}
    names.update(*[line.rows for line in teller.lines if isinstance(line, Figures)])
    return Account(without_empty_turns(teller.lines, events, over), names, events)


_Key = tuple[str, bool]
"""A value's name, and whether it is a team's. Teams' values are kept apart from their members'."""
_Source = tuple[str, int]
"""A `rule` and a `use`."""


class _Teller:
    def __init__(self) -> None:
        self.lines: list[Figures | Sentence | Subheading] = []
        self.depth = 0
        self.figures: dict[_Key, dict[str, AccountFigure]] = {}
        """What has been rolled, chosen and worked out since the last sentence, and by whom."""
        self.sources: dict[_Key, _Source] = {}
        """Where the first figure in each of those columns came from."""
        self.said: tuple[str, int, str] | None = None
        self.deed, self._first_deeds = 0, dict[_Key, int]()
        self.opened_by: dict[int, int] = {}
        """For each line of figures, by its index, the number of the `deed` that began it."""

    def tell(self, events: list[Event]) -> None:
        """Takes in what one rule did for one contestant."""
        written = len(self.lines)
        self._tell(events)
        for event in events:
            if type(event) is MomentMarked:
                self._moment(event, written, is_alone=not any(map(_is_a_sentence, events)))

    def _moment(self, mark: MomentMarked, written: int, is_alone: bool) -> None:
        """It goes with the rule's sentence. If there is none, it is the sentence."""
        if is_alone:
            self._sentence(Said(rule=mark.rule, use=mark.use, text=mark.text), mark.text, [])
            return
        for at in reversed(range(written, len(self.lines))):
            if isinstance(line := self.lines[at], Sentence):
                self.lines[at] = line._replace(moment=mark.text)
                return

    def _tell(self, events: list[Event]) -> None:
        if events[0].depth != self.depth:
            self._move_to(events[0])
        sentence = None
        for event in events:
            if isinstance(event, Said):
                sentence = sentence or event
            elif type(event) is EntriesMoved:
                self._make_room(event)
        if sentence:
            self._tell_with(sentence, events)
            return
        for event in events:
            if type(event) is EntriesMoved:
                self._note_move(event, events)
            elif isinstance(event, ValueEvent):
                self._note(event)
            elif type(event) is EndingTaken and event.how != "leave":
                self._sentence(event, ending(event), [])
            else:
                self._mark(event)

    def _tell_with(self, sentence: Said, deed: list[Event]) -> None:
        """What the rule's own sentence covers needs no figure."""
        gains: list[AmountAdded] = []
        # A list is shown only once it has been told what went into it, or out.
        picks = (event for event in deed if isinstance(event, ChoiceMade | EntriesDrawn))
        moves_wait = any(_is_covered(pick, deed, sentence) for pick in picks)
        for event in _as_payment(deed) if len(deed) > 2 else deed:
            if isinstance(event, AmountAdded):
                gains.append(event)
            elif isinstance(event, Said):
                self._sentence(event, event.text, gains)
                gains = []
            elif isinstance(event, EntriesMoved):
                if not moves_wait:
                    self._note_move(event, deed)
            elif not isinstance(event, ValueEvent):
                self._mark(event)
            elif not _is_covered(event, deed, sentence):
                self._note(event)
        if moves_wait and (moves := [event for event in deed if isinstance(event, EntriesMoved)]):
            for move in moves:
                self._note_move(move, deed)
            self.flush()

    def _mark(self, event: Event) -> None:
        """The events of a loop."""
        if isinstance(event, TurnBegan):
            self._heading(event)
        elif isinstance(event, LotsDrawn):
            self.flush()
            self.lines.append(Sentence(lots(event), self.depth))

    def _move_to(self, first: Event) -> None:
        """Starts a new block when the depth changes, as it does after a loop's last turn."""
        leaves = isinstance(first, EndingTaken) and first.how == "leave"
        if not (leaves or isinstance(first, TurnBegan | Revealed)):
            self.flush()
            self.depth = first.depth

    def _make_room(self, move: EntriesMoved) -> None:
        """If a list is to be shown again, starts the new line before the draw that changes it."""
        shown = self.figures.get((move.what, bool(move.team)), {})
        if not move.to and (move.who or "") in shown:
            self.flush()

    def _heading(self, turn: TurnBegan) -> None:
        self.flush()
        self.said = None
        if not turn.quiet:
            self.lines.append(heading(turn))
            self.depth = turn.depth + 1

    def _note_move(self, move: EntriesMoved, deed: list[Event]) -> None:
        """Entries that the step has just drawn or chosen are not told a second time."""
        fresh = (e for e in deed if isinstance(e, EntriesDrawn | ChoiceMade))
        source = next((e for e in fresh if printed(e.value) == printed(move.value)), None)
        column = self.figures.get((source.what, bool(source.team)), {}) if source else {}
        if (who := move.who or "") in column and move.total == move.value and not move.away:
            column[who] = with_destination(column[who], move)
        else:
            self._note(replace(move, chosen=True) if source else move)

    def _note(self, event: ValueEvent) -> None:
        name, who = event.what, event.who or ""
        if isinstance(event, ValueChanged):
            if type(event) is AmountAdded and (not event.value or self._fold_in(event)):
                return
            if event.to:
                name = f"{event.to}'s {name}"
            if event.owner == "" and type(event) is ValueGiven and event.value == who:
                # "Leader Ann" says it all, with no "Ann" before it.
                who = ""
        key, source = (name, bool(event.team)), (event.rule, event.use)
        if column := self.figures.get(key):
            if not (self._would_be_out_of_order(who, column) or self._is_past(key, source)):
                column[who] = figure_of(event, name)
                return
            self.flush()
        self.figures[key], self.sources[key] = {who: figure_of(event, name)}, source
        self._first_deeds[key] = self.deed

    def _fold_in(self, gain: AmountAdded) -> bool:
        """Merges it into the figure that it adds to. False if it needs a figure of its own."""
        column, who = self.figures.get((gain.what, bool(gain.team))), gain.who or ""
        if column and who in column and (merged := with_gain(column[who], gain)):
            column[who] = merged
            return True
        return False

    def _is_past(self, key: _Key, source: _Source) -> bool:
        """Whether joining another's figure would put this one ahead of what led to it.

        Different rules, such as two cases, share a column only if no third has come between them.
        """
        first = self.sources[key]
        if first == source:
            return False
        return first[1] != source[1] or first != self.sources[next(reversed(self.figures))]

    def _would_be_out_of_order(self, who: str, column: dict[str, AccountFigure]) -> bool:
        """A contestant's figures are printed in the order in which they came."""
        for later in reversed(self.figures.values()):
            if who in later:
                return True
            if later is column:
                break
        return False

    def _sentence(self, event: Said | EndingTaken, text: str, gains: list[AmountAdded]) -> None:
        # Everyone takes a step, so the same sentence may come several times. Tell it once.
        if self.said == (event.rule, event.use, text) and not gains:
            return
        self.flush()
        self.said = event.rule, event.use, text
        margin: list[Piece] = []
        for gain in gains:
            if gain.value:
                margin += [Piece(", "), *in_margin(gain, text)] if margin else in_margin(gain, text)
        why = event.working.text if event.working else ""
        self.lines.append(Sentence(text, self.depth, why, margin))

    def flush(self) -> None:
        """Writes out the pending figures. Adjacent ones for the same contestants share a block."""
        if not self.figures:
            return
        rows: dict[str, list[list[Piece]]] = {}
        for key, column in self.figures.items():
            if column.keys() != rows.keys():
                self.opened_by[len(self.lines)] = self._first_deeds[key]
                rows = {who: [] for who in column}
                self.lines.append(Figures(rows, self.depth))
            for who, figure in column.items():
                rows[who].append(figure.pieces)
        self.figures = {}


def _is_a_sentence(event: Event) -> bool:
    return isinstance(event, Said) or (isinstance(event, EndingTaken) and event.how != "leave")


def _is_covered(event: ValueEvent, deed: list[Event], sentence: Said) -> bool:
    """Whether it was set with no arithmetic, or the sentence names what was drawn or chosen.

    For a choice in parts, it must name them all.
    """
    if not isinstance(event, ChoiceMade | EntriesDrawn):
        return isinstance(event, ValueGiven) and not event.working
    parts = [each.value for each in deed if isinstance(each, ChoiceMade) and each.form == "part"]
    return all(names_it(sentence.text, value) for value in parts or [event.value])


def _as_payment(events: list[Event]) -> list[Event]:
    """A sum that changes hands is no figure of either party's. Its arithmetic goes with the gain.

    Otherwise `set: {paid: …}` would print "Paid 5" beside the name of the one who is paid.
    """
    gains = [event for event in events if isinstance(event, AmountAdded) and event.value]
    if len(gains) < 2:
        return events
    own = {gain.value: gain for gain in gains if not gain.to and not gain.working}
    theirs = {-gain.value for gain in gains if gain.to and isinstance(gain.value, Number)}
    for given in events:
        if not isinstance(given, ValueGiven) or given.owner is not None:
            continue
        if given.value in own and given.value in theirs:
            gain = own[given.value]
            explained = replace(gain, working=given.working)
            return [explained if each is gain else each for each in events if each is not given]
    return events
