"""What each viewer of a live game may see and do. Secrecy is decided here, and nowhere else."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from enum import Enum

from tourney.engine.executor.orders import PENDING, Option
from tourney.engine.executor.questions import hand
from tourney.engine.executor.recorder import Reader
from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.referee.festivals import FestivalRecord
from tourney.engine.tournament.records import Fixture
from tourney.model.entrants import Entrant
from tourney.model.events import RULED, Event
from tourney.model.expressions import PEEKING
from tourney.model.steps import Decision, Placing
from tourney.model.values import Kind, show
from tourney.play.derived import sways
from tourney.play.entries import GO, Entry
from tourney.play.following import Paused
from tourney.play.position import Position, Ruling, recast, rulings_made
from tourney.play.secrecy import as_learnt, discreet, learnt
from tourney.play.snapshots import Snapshot


class Viewer(Enum):
    """Who is looking, if not one player. A player goes by their name in the roster."""

    GM = "gm"
    """Sees everything, and may enter anything."""
    TABLE = "table"
    """One screen that the GM and the players share. It may enter anything."""
    AUDIENCE = "audience"
    """Sees only what all may see, and enters nothing."""


Who = Viewer | str


@dataclass(frozen=True)
class Asking:
    """The roll or choice that the game waits for, as far as one viewer may see it."""

    who: str
    """The contestant who is asked. Empty if the GM makes one choice for them all."""
    step: str
    private: bool
    """Whether others who share the screen must not see it, or what is typed."""
    dice: str = ""
    """What is to be rolled. If nothing is, this is a choice."""
    names: tuple[str, ...] = ()
    by_gm: bool = False
    form: str = ""
    """`menu`, `number`, or `placing` for one thing each to several `names`."""
    question: str = ""
    peeked: tuple[tuple[str, str], ...] = ()
    """Each opponent whose choice this contestant may peek at, with that choice."""
    rolled: tuple[int, ...] = ()
    """Dice that they are to place."""
    typed: bool = False
    """Whether they gave those dice themselves, and so need not be told them."""
    options: Sequence[Option] = ()
    default: str = ""
    stop: str = ""
    """`bout` or `step`, if the game has only stopped before one, and waits for leave to go on."""


def runs_the_game(viewer: Who) -> bool:
    return viewer in (Viewer.GM, Viewer.TABLE)


def sees_all(viewer: Who) -> bool:
    return viewer is Viewer.GM


def played_by(position: Position, viewer: Who) -> list[str]:
    return [entrant.name for entrant in position.entrants(True, False) if entrant.player == viewer]


def own_entrant(position: Position, viewer: Who) -> str:
    """Who is meant by a line that names nobody, if that is plain."""
    asked = position.paused.wanted.blank.who if position.paused else ""
    if runs_the_game(viewer) or asked in (own := played_by(position, viewer)):
        return asked
    return own[0] if len(own) == 1 else ""


def asked_player(paused: Paused) -> str:
    """Empty where the GM must answer."""
    question = paused.wanted.question
    by_gm = paused.wanted.blank.kind == GO or (question and question.decision.by_gm)
    return "" if by_gm else paused.seated[paused.wanted.seat].player


def may_answer(paused: Paused, viewer: Who) -> bool:
    return runs_the_game(viewer) or asked_player(paused) == viewer


def waiting_for(paused: Paused) -> str:
    return paused.wanted.blank.who if asked_player(paused) else "the GM"


def seed(position: Position, viewer: Who) -> int | None:
    """Hidden from players until the end, since it gives away the dice that are to come."""
    whole = position.festival or position.referee
    return whole.seed if sees_all(viewer) or not position.paused else None


def knows(entry: Entry, viewer: Who) -> bool:
    return sees_all(viewer) or not entry.secret


def rulings(position: Position, viewer: Who) -> list[Ruling]:
    return [ruling for ruling in rulings_made(position) if knows(ruling.entry, viewer)]


def hidden_counters(position: Position, fixture: Fixture, who: str, viewer: Who) -> set[str]:
    """Those that a secret ruling has changed for `who` in that bout, and no open one set since."""
    hidden, sides = set[str](), position.game.sides
    for entry, made_in in position.counter_rulings:
        counter = position.game.rules.counters[entry.what]
        allied = counter.shared == "team" and sides.get(entry.who) == sides[who]
        theirs = entry.who == who or allied or counter.shared == "bout"
        if theirs and (counter.carry or made_in == fixture):
            if not knows(entry, viewer):
                hidden.add(entry.what)
            elif entry.kind == "set":
                hidden.discard(entry.what)
    return hidden


def orders(position: Position, viewer: Who) -> dict[str, tuple[str, ...]]:
    """Those that are still to be used, for each entrant whose orders the viewer may see."""
    left = position.referee.arena.orders()
    for _, paused in position.pauses:
        batch, words = paused.wanted.batch, position.machine.lexicon.words
        codes = batch.full(batch.columns[PENDING])[:, 0]
        left |= {name: tuple(words[c]) for name, c in zip(paused.seating.names, codes, strict=True)}
    for who, entries in position.waiting(secrets=True).items():
        for entry in (entry for entry in entries if entry.kind == "orders"):
            left[who] = entry.orders
    own = left if sees_all(viewer) else played_by(position, viewer)
    return {who: left[who] for who in own if left[who]}


def record(position: Position, viewer: Who) -> TournamentRecord:
    """The tournament so far, with each entrant's player and tactic as they are now."""
    referee = copy(position.referee)
    referee.candid, referee.entrants = sees_all(viewer), position.entrants(sees_all(viewer), False)
    return replace(position.record, referee=referee)


def festival(position: Position, viewer: Who) -> FestivalRecord | None:
    held = {p.contest: record(p, viewer) for p in (*position.earlier, position) if p.contest}
    if not (whole := position.festival):
        return None
    return replace(whole, records=held, roster=roster(position, sees_all(viewer)))


def roster(position: Position, secrets: bool) -> list[Entrant]:
    """Everyone who was entered, with each one's player and tactic as they are now."""
    everyone = position.festival.roster if position.festival else position.game.roster
    entries = (
        e for p in (*position.earlier, position) for e in p.entries if secrets or not e.secret
    )
    return recast(everyone, entries, {})


def happened(position: Position, bout: str, viewer: Who) -> Sequence[Event]:
    """A bout's events as far as it has come. The contestants' own secrets are still in them."""
    events = position.machine.events(bout)
    return events if sees_all(viewer) else discreet(events)


def _at_the_table(paused: Paused, seat: int) -> bool:
    return bool(paused.seated[seat].player) or paused.seating.asks(seat)


def _rivals(paused: Paused, seats: Iterable[int]) -> bool:
    """Whether those seats hold players who are on different sides."""
    return len({paused.start.sides[seat] for seat in seats if _at_the_table(paused, seat)}) > 1


def is_private(paused: Paused, viewer: Who) -> bool:
    """Whether another player at the same screen must not see what is typed."""
    step, question = paused.wanted.step, paused.wanted.question
    if viewer is not Viewer.TABLE or paused.wanted.blank.kind == GO:
        return False
    if step.secret_until:
        return _rivals(paused, range(len(paused.seated)))
    if question is None or question.decision.by_gm:
        return False
    # Even an open choice is made by all at once, so none may hear another's first.
    choosing = paused.wanted.batch.full(question.mask)[:, 0]
    return _rivals(paused, choosing.nonzero()[0].tolist())


def confidants(paused: Paused, viewer: Who) -> frozenset[str] | None:
    """The contestants whose secrets the viewer sees, or None for all that there are.

    At one screen, players who are all on one side see their secrets.
    """
    if viewer is Viewer.GM:
        return None
    together = viewer is Viewer.TABLE and not _rivals(paused, range(len(paused.seated)))
    return frozenset(
        entrant.name
        for seat, entrant in enumerate(paused.seated)
        if (_at_the_table(paused, seat) if together else entrant.player == viewer)
    )


def events(position: Position, paused: Paused, viewer: Who) -> list[Event]:
    """Of a bout under way, in the order in which they happened."""
    so_far = happened(position, paused.bout, viewer)
    return [so_far[at] for at in sorted(at for at, _ in learnt(so_far, confidants(paused, viewer)))]


def whole_steps(events: Sequence[Event], paused: Paused) -> list[Event]:
    """Holds back the events of the step that is being asked about, until it is finished."""
    whole = 0 if paused.waits else _step_begins(events, paused)
    return [event for at, event in enumerate(events) if at < whole or event.rule == RULED]


def _step_begins(events: Sequence[Event], paused: Paused) -> int:
    at = len(events)
    while at and events[at - 1].rule in (paused.wanted.step.name, RULED):
        at -= 1
    return at


def _own(bout: Snapshot, viewer: Who) -> frozenset[str] | None:
    return (
        None if sees_all(viewer) else frozenset(e.name for e in bout.seated if e.player == viewer)
    )


def story(bout: Snapshot, viewer: Who) -> list[Event]:
    """A bout's whole steps, for one who has a screen to themselves."""
    known = bout.events if sees_all(viewer) else discreet(bout.events)
    known = as_learnt(known, _own(bout, viewer), over=not bout.pauses)
    return whole_steps(known, bout.pauses[0]) if bout.pauses else known


def settled(bout: Snapshot, viewer: Who) -> list[Event]:
    """What the viewer's own have rolled and chosen in the step that still waits for others."""
    if not bout.pauses or (first := bout.pauses[0]).wanted.step.shared:
        return []
    own, known = _own(bout, viewer), bout.ahead if sees_all(viewer) else discreet(bout.ahead)
    done = {*(first.seating.names if own is None else own)}
    done -= {paused.seating.names[paused.wanted.seat] for paused in bout.pauses}
    return [
        event._replace(depth=0, quiet=event.quiet and event.kind == "roll")
        for event in known[_step_begins(known, first) :]
        if event.kind in ("roll", "choice") and event.who in done
    ]


def form_of(decision: Decision) -> str:
    if isinstance(decision.offer, Placing) and len(decision.names) > 1:
        return "placing"
    return "number" if decision.type.kind is Kind.NUMBER else "menu"


def asking(position: Position, viewer: Who) -> Asking | None:
    """None unless the game is waiting for something that the viewer may answer."""
    if not (paused := position.paused) or not may_answer(paused, viewer):
        return None
    with position.machine.blaming(paused.wanted.step.name, paused.wanted.batch):
        return _asking(position, paused, viewer)


def _asking(position: Position, paused: Paused, viewer: Who) -> Asking:
    wanted, question = paused.wanted, paused.wanted.question
    asked = Asking(wanted.blank.who, wanted.step.name, is_private(paused, viewer), wanted.dice)
    batch, spot, roll = wanted.batch, (wanted.seat, 0), wanted.step.roll
    read = Reader(position.machine, batch)
    if wanted.blank.kind == GO:
        return replace(asked, stop="bout" if paused.waits else "step")
    if question is None:
        told = dict(read.narrate(roll.ask, batch.seats == wanted.seat)) if roll and roll.ask else {}
        return replace(asked, question=told.get(spot, ""))
    decision, kind, peeked = question.decision, question.decision.type.kind, []
    if decision.peek and read.cell(batch.columns[PEEKING], spot):
        for other in read.spots(~batch.columns[PEEKING] & ~batch.missing(decision.names[0])):
            chosen = (read.decode(batch.columns[name], kind, other) for name in decision.names)
            peeked.append((read.name(other), " ".join(map(show, chosen))))
    form = form_of(decision)
    dice = () if wanted.typed and asked.private else hand(wanted.step)
    # The options can give away dice that were typed unseen, and so can the default.
    telling = asked.private and (form == "placing" or decision.allow)
    unknown = (e for e in (*position.inherited, *position.entries) if not knows(e, viewer))
    rules, names = position.machine.rules, paused.seating.names
    swayed = any(
        sways(rules, e.what, decision) for e in unknown if e.kind == "set" and e.who in names
    )
    return replace(
        asked,
        who="" if decision.by_gm and wanted.step.shared else asked.who,
        names=decision.names,
        by_gm=decision.by_gm,
        form=form,
        question=dict(read.narrate(decision.ask, question.mask))[spot] if decision.ask else "",
        peeked=tuple(peeked),
        rolled=tuple(read.cell(batch.columns[die], spot) for die in dice),
        typed=wanted.typed,
        options=() if telling else wanted.options,
        default="" if asked.private or swayed else wanted.usual,
    )
