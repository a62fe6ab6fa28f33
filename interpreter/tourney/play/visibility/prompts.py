"""The roll or the choice that a game waits for, as far as one viewer may see it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tourney.engine.drivers.orders import Option
from tourney.engine.instructions.questions import hand
from tourney.engine.runtime.machine import Machine
from tourney.engine.trace.reader import Reader
from tourney.model.expressions import PEEKING
from tourney.model.steps import Decision, Placing, Step
from tourney.model.values import Kind, show
from tourney.play.entries.answers import Go
from tourney.play.replay.bout_replay import Paused
from tourney.play.visibility.viewers import Who, is_private


@dataclass(frozen=True)
class PromptView:
    who: str
    """The contestant who is asked. Empty if the GM makes one choice for them all."""
    step: Step
    private: bool
    """Whether others who share the screen must not see it, or what is typed."""
    dice: str = ""
    """What is to be rolled. If nothing is, this is a choice."""
    faces: range = range(0)
    count: int = 0
    """What each of those dice can show, and how many may be typed at once."""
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
    """`bout` or `step`, if `pause` or `watch` has stopped the game before one."""


def form_of(decision: Decision) -> str:
    if isinstance(decision.offer, Placing) and len(decision.names) > 1:
        return "placing"
    return "number" if decision.type.kind is Kind.NUMBER else "menu"


def prompt_view(machine: Machine, paused: Paused, viewer: Who) -> PromptView:
    """Raises a TourneyError if the rules' own words for the question cannot be filled in."""
    wanted = paused.wanted
    asked = PromptView(wanted.blank.who, wanted.step, is_private(paused, viewer))
    if isinstance(wanted.blank, Go):
        return replace(asked, stop="bout" if paused.waits else "step")
    with machine.blaming(wanted.step.name, wanted.batch):
        read = Reader(machine, wanted.batch)
        return _choice(asked, paused, read) if wanted.question else _roll(asked, paused, read)


def _roll(asked: PromptView, paused: Paused, read: Reader) -> PromptView:
    wanted, roll = paused.wanted, paused.wanted.step.roll
    asked = replace(asked, dice=wanted.dice, faces=wanted.faces, count=wanted.count)
    if not (roll and roll.ask):
        return asked
    told = dict(read.narrate(roll.ask, read.batch.seats == wanted.seat))
    return replace(asked, question=told[wanted.seat, 0])


def _choice(asked: PromptView, paused: Paused, read: Reader) -> PromptView:
    wanted, question, batch = paused.wanted, paused.wanted.question, read.batch
    assert question is not None
    decision, spot, peeked = question.decision, (wanted.seat, 0), []
    if decision.peek and read.cell(batch.columns[PEEKING], spot):
        kind = decision.type.kind
        for other in read.spots(~batch.columns[PEEKING] & ~batch.missing(decision.names[0])):
            chosen = (read.decode(batch.columns[name], kind, other) for name in decision.names)
            peeked.append((read.name(other), " ".join(map(show, chosen))))
    form = form_of(decision)
    dice = () if wanted.typed and asked.private else hand(wanted.step)
    # The options can give away dice that were typed unseen, and so can the default.
    telling = asked.private and (form == "placing" or decision.allow)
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
        default="" if asked.private else wanted.usual,
    )
