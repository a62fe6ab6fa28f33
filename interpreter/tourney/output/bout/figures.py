"""One value as an account shows it: `Force 6 (5+1)` on a contestant's line, or `+4` in the margin.

The same few come up in bout after bout, so each is made once and shared. Never change its pieces.
"""

from functools import lru_cache
from typing import NamedTuple

from tourney.model.events import (
    AmountAdded,
    ChoiceMade,
    DiceRolled,
    EntriesMoved,
    ValueChanged,
    ValueEvent,
    ValueGiven,
    Working,
)
from tourney.model.ruleset import POINTS
from tourney.model.values import Value
from tourney.output.bout.event_grouping import briefly, mentions, printed
from tourney.output.document import Piece
from tourney.output.words import spaced, titled
from tourney.spelling import counted

# To a cache that is not `typed`, 1 and yes are the same.
_shared = lru_cache(maxsize=4096, typed=True)


class AccountFigure(NamedTuple):
    label: str
    value: str
    working: Working | None
    open: bool
    """Whether a later addition can be merged into this figure."""
    pieces: list[Piece]


@_shared
def _figure(
    label: str, value: str, working: Working | None = None, open: bool = False
) -> AccountFigure:
    note = f" ({working.brief or working.text})" if working else ""
    pieces = [Piece(f"{label} "), Piece(value, "bold"), Piece(note, "dim")]
    return AccountFigure(label, value, working, open, pieces)


def figure_of(event: ValueEvent, name: str) -> AccountFigure:
    """`name` is that of its value, with the owner's if it is another's."""
    if isinstance(event, ChoiceMade):
        if event.form != "dice":
            return _plain(event, name)
        faces = briefly(event.value, event.symbols).replace(",", "")
        return _figure("picks up", faces if event.value else "no dice")
    if isinstance(event, DiceRolled):
        return _rolled(event, f"{name} rerolled" if event.is_reroll else name)
    match event:
        case AmountAdded():
            now = _now(event.value, event.working, event.total, event.capped)
            return _figure(titled(name), _signed(event.value), Working(now) if now else None)
        case EntriesMoved():
            return _moved(event, titled(name))
        case ValueGiven(value=bool()) if event.to or " " in spaced(name):
            # Such a name is often a verb, as in "Can force (Ann): no".
            label = f"{titled(event.what)} ({event.to})" if event.to else titled(name)
            return _figure(f"{label}:", printed(event.value), event.working)
        case ValueGiven(size=int()):
            return _figure(titled(name), _size(event))
        case ValueGiven(capped=True, working=working):
            value = briefly(event.value, event.symbols)
            held = f"{working.text}, held at {value}" if working else "held there"
            return _figure(titled(name), value, Working(held))
    return _plain(event, name)


def _plain(event: ValueEvent, name: str) -> AccountFigure:
    if event.symbols:
        return _figure(titled(name), briefly(event.value, event.symbols), event.working, True)
    return _without_symbols(name, event.value, event.working)


@_shared
def _without_symbols(name: str, value: Value | None, working: Working | None) -> AccountFigure:
    return _figure(titled(name), printed(value), working, True)


def _rolled(roll: DiceRolled, name: str) -> AccountFigure:
    if roll.value is None:
        return _figure("rolls", roll.working.brief if roll.working else "")
    if not roll.summed and roll.pool and roll.working:
        return _figure(titled(name), roll.working.text)
    return _plain(roll, name)


def _moved(move: EntriesMoved, label: str) -> AccountFigure:
    """`Hand now K♣ 7♦` if the entries have been told, and else `Into hand K♣ (now K♣ 7♦)`."""
    now = _size(move) or briefly(move.total, move.symbols)
    if now and (move.chosen or move.value is None):
        return _figure(f"{label} now", now)
    entries = briefly(move.value, move.symbols) or "some entries"
    note = Working(f"now {now}") if now and (move.away or now != entries) else None
    return _figure(f"{'Out of' if move.away else 'Into'} {_list_name(move)}", entries, note)


def with_destination(figure: AccountFigure, move: EntriesMoved) -> AccountFigure:
    """`Card K♣ (to hand)`."""
    return _figure(figure.label, figure.value, Working(f"to {_list_name(move)}"), figure.open)


def with_gain(figure: AccountFigure, gain: AmountAdded) -> AccountFigure | None:
    """Turns `Force 5` into `Force 6 (5+1)`. None if the gain needs a figure of its own."""
    if not figure.open or gain.total is None or gain.to or gain.capped:
        return None
    start = figure.working.bracketed("→,").text if figure.working else figure.value
    return _summed(figure.label, start, gain.value, gain.working, gain.total)


@_shared
def _summed(
    label: str, start: str, amount: Value | None, working: Working | None, total: Value
) -> AccountFigure:
    added = _signed(amount)
    if working:
        added = _signed(working.brief) if working.brief else f"+({working.text})"
    return _figure(label, printed(total), Working(start + added), True)


def in_margin(gain: AmountAdded, sentence: str) -> list[Piece]:
    """It names its owner, unless that is the actor and the sentence already names them."""
    unnamed = gain.who and gain.holder == gain.who and not mentions(sentence, gain.who)
    whose = f"{gain.to or gain.who}'s " if gain.to or unnamed else ""
    return _gained(whose, gain.what, gain.value, gain.working, gain.total, gain.capped)


@_shared
def _gained(
    whose: str,
    name: str,
    amount: Value | None,
    working: Working | None,
    total: Value | None,
    capped: bool,
) -> list[Piece]:
    what = "" if name == POINTS and not whose else f"{whose}{spaced(name)} "
    note = _now(amount, working, total, capped) if capped or working or name != POINTS else ""
    signed = _signed(amount)
    gain = Piece(what + signed, "good" if name == POINTS and signed[0] == "+" else "notice")
    return [gain, Piece(f" ({note})" if note else "", "dim")]


def _now(amount: Value | None, working: Working | None, total: Value | None, capped: bool) -> str:
    """An addition's arithmetic, and the new total if it was capped or differs from the amount."""
    parts = [working.text] if working else []
    if capped or total not in (None, amount):
        parts.append(f"{'total held at' if capped else 'now'} {printed(total)}")
    return ", ".join(parts)


def _list_name(move: EntriesMoved) -> str:
    """A name of several words is quoted, or it would run into those around it."""
    whose, name = f"{move.to}'s " if move.to else "", spaced(move.what)
    return f"{whose}“{name}”" if " " in name else whose + name


def _size(event: ValueChanged) -> str:
    return "" if event.size is None else counted(event.size, "entry")


def _signed(number: Value | None) -> str:
    text = printed(number)
    return text if text.startswith("−") else f"+{text}"
