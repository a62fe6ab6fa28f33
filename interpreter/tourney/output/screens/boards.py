"""What lies in front of each contestant: their dice, cards and choices of this turn.

A line of figures lays a token for each. Cards that are drawn in secret lie face down, until a
sentence of their owner's names some: `Ann makes 20 with king of clubs, ten of hearts`.

Where they take turns within a round, the tokens of earlier turns are dimmed, and go when their
owner lays another. So Ann's attack lies against Bob's defence, and not her own of a moment ago.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from tourney.model.events import AmountAdded, DiceRolled, Event, Said
from tourney.model.expressions import Const, Expr, Read, Thrown
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step, taken_by_some
from tourney.model.values import Value
from tourney.output.bout.event_grouping import mentions, printed
from tourney.output.data.bouts import Data
from tourney.output.document import Figures, Piece, Sentence
from tourney.output.screens.beats import ToldLine
from tourney.output.words import safe, spaced, titled
from tourney.play.table.screen_view import SeatView

_MOST_TOKENS = 5
_MOST_FACES = 13
_HAND = ""
"""The label of the cards that no figure shows."""
_FACE_DOWN = ""


def tokens(lines: Sequence[ToldLine], told: int, events: Sequence[Event]) -> dict[str, list[Data]]:
    """By name, after `told` lines. A round's tokens stay until the next round has some."""
    headings = (at for at, each in enumerate(lines[:told]) if each.kind == "heading")
    starts = [0, *(at for at in headings if not lines[at].line.depth)]
    for start, stop in reversed(list(pairwise([*starts, told]))):
        if board := _of_round(lines, range(start, stop), events):
            return board
    return {}


def _of_round(
    lines: Sequence[ToldLine], told: range, events: Sequence[Event]
) -> dict[str, list[Data]]:
    board: dict[str, dict[str, Data]] = {}
    turn = latest_turn = 0

    def is_past(token: Data) -> bool:
        return 0 < token["turn"] < latest_turn and not _is_held(token)

    for at in told:
        if lines[at].kind == "heading" and lines[at].line.depth:
            turn += 1
        for who, token in _laid(lines[told.start : at + 2], at - told.start, events):
            latest_turn = turn
            own = {label: each for label, each in board.get(who, {}).items() if not is_past(each)}
            joined = _joined(own.get(token["label"]), token)
            board[who] = own | {token["label"]: joined | {"line": at, "turn": turn}}
    return {
        who: [token | {"past": is_past(token)} for token in own.values()][-_MOST_TOKENS:]
        for who, own in board.items()
    }


def _is_held(token: Data) -> bool:
    """Cards, or several dice that have no total."""
    return bool(token["cards"] or (token["dice"][1:] and not token["value"]))


def with_hand(laid: Sequence[Data], hand: Sequence[Value], events: Sequence[Event]) -> list[Data]:
    """Once a bout is over, a secret hand is turned face up."""
    symbols = symbols_in(events)
    cards = [symbols.get(str(card)) or printed(card) for card in hand]
    if any(sorted(token["cards"]) == sorted(map(safe, cards)) for token in laid):
        return list(laid)
    return [_token(_HAND, cards=cards), *(token for token in laid if token["label"] != _HAND)]


def with_hidden_dice(
    laid: Sequence[Data],
    seat: SeatView,
    rules: Ruleset,
    told: Sequence[ToldLine],
    events: Sequence[Event],
) -> list[Data]:
    """Dice that everyone is known to hold unseen lie face down, until the story shows them.

    They come from the rules and the open counters, since the story has nothing of a secret roll.
    """
    # The dice that were shown in one round stay until the next has some news.
    news = max((at for at, each in enumerate(told) if each.kind != "heading"), default=0)
    rounds = [x.events.start for x in told[:news] if x.kind == "heading" and not x.line.depth]
    stop, found = told[-1].events.stop if told else 0, list(laid)
    for step, dice, is_each_round in _secret_rolls(rules):
        since = events[rounds[-1] if is_each_round and rounds else 0 : stop]
        rolls = (event for event in since if isinstance(event, DiceRolled))
        is_shown = any((roll.rule, roll.who) == (step.name, seat.name) for roll in rolls)
        if not is_shown and (count := _open_count(dice.count, seat)):
            token = _token(titled(step.rolled), dice=[_FACE_DOWN] * min(count, _MOST_FACES))
            found = [token, *(each for each in found if each["label"] != token["label"])]
    return found


@lru_cache(8)
def _secret_rolls(rules: Ruleset) -> list[tuple[Step, Thrown, bool]]:
    """The plain handfuls that all roll and then keep hidden, and whether that is each round."""
    loops = (rule for rule in rules.bout if isinstance(rule, Group) and rule.repeats)
    in_rounds = [rule for loop in loops if not loop.quiet for rule in loop.steps]
    some, found = taken_by_some(rules.bout), []
    for step in (rule for rule in (*rules.bout, *in_rounds) if isinstance(rule, Step)):
        is_kept_hidden = step.secret_until not in ("", step.name) and not step.quiet
        is_for_all = not (step in some or step.shared or step.decision)
        dice = step.roll.total if step.roll else None
        if is_kept_hidden and is_for_all and isinstance(dice, Thrown) and not dice.modifiers:
            found.append((step, dice, step in in_rounds))
    return found


def _open_count(count: Expr, seat: SeatView) -> int:
    match count:
        case Const(value=int(number)):
            return number
        case Read(who=None) if isinstance(held := seat.counters.get(count.name), int):
            return max(held, 0)
    return 0


def symbols_in(events: Sequence[Event]) -> Mapping[str, str]:
    return next((event.symbols for event in events if event.symbols), {})


def _joined(earlier: Data | None, token: Data) -> Data:
    if earlier and _FACE_DOWN in earlier["cards"] and _FACE_DOWN in token["cards"]:
        return token | {"cards": [*earlier["cards"], *token["cards"]][:_MOST_FACES]}
    return token


def _laid(turn: Sequence[ToldLine], at: int, events: Sequence[Event]) -> list[tuple[str, Data]]:
    """The tokens of one of a turn's lines, with their owners."""
    line, span = turn[at].line, turn[at].events
    if isinstance(line, Sentence):
        said = (event for event in events[span.start : span.stop] if isinstance(event, Said))
        hands = ((event.who, _cards_in(event)) for event in said)
        return [(who, _token(_HAND, cards=cards)) for who, cards in hands if who and cards]
    if not isinstance(line, Figures):
        return []
    # A roll that has a sentence of its own is among the events of that sentence, which is next.
    stop = turn[-1].events.stop if isinstance(turn[-1].line, Sentence) else span.stop
    so_far = [event for event in events[turn[0].events.start : stop] if not event.quiet]
    # What a counter gains is seen in the counter itself.
    gains = (e for e in so_far if isinstance(e, AmountAdded) and e.owner is not None)
    counters = {titled(gain.what) for gain in gains}
    cells = ((who, cell) for who, row in line.rows.items() for cell in row)
    laid = ((who, _figure(cell, who, so_far)) for who, cell in cells)
    return [(who, token) for who, token in laid if token["label"] not in counters]


def _cards_in(said: Said) -> list[str]:
    symbols = (said.symbols or {}).items()
    named = [
        (spaced(name), symbol) for name, symbol in symbols if mentions(said.text, spaced(name))
    ]
    named.sort(key=lambda pair: said.text.index(pair[0]))
    return [symbol for _, symbol in named] or [_FACE_DOWN] * said.face_down


def _figure(cell: Sequence[Piece], who: str, events: Sequence[Event]) -> Data:
    label, value = cell[0].text.strip(), cell[1].text
    if value and {*symbols_in(events).values()}.issuperset(value.split()):
        return _token(label, cards=value.split())
    rolls = (e for e in reversed(events) if isinstance(e, DiceRolled) and e.who == who)
    roll = next((roll for roll in rolls if _label_of(roll) == label), None)
    if not roll and value in ("yes", "no"):
        return _token(label) | {"answer": value}
    if not roll or not 0 < len(roll.dice) <= _MOST_FACES:
        return _token(label, value)
    dice = list(map(str, roll.dice))
    has_total = roll.value is not None and roll.summed and dice != [value]
    return _token(label, value if has_total else "", dice)


def _token(
    label: str, value: str = "", dice: Sequence[str] = (), cards: Sequence[str] = ()
) -> Data:
    cards = list(map(safe, cards[:_MOST_FACES]))
    return {"label": safe(label), "value": safe(value), "dice": list(dice), "cards": cards}


def _label_of(roll: DiceRolled) -> str:
    """As the account has it."""
    if roll.value is None:
        return "rolls"
    return titled(f"{roll.what} rerolled" if roll.is_reroll else roll.what)
