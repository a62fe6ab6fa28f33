"""The roll or the choice that a game waits for, as far as one viewer may see it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import NamedTuple

from tourney.engine.drivers.orders import Option
from tourney.engine.instructions.questions import hand
from tourney.engine.runtime.machine import Machine
from tourney.engine.trace.reader import Reader
from tourney.model.actions import Decision
from tourney.model.expressions import PEEKING
from tourney.model.keys import ActorOf
from tourney.model.offers import Parts, Placing
from tourney.model.steps import Group, Step, walk
from tourney.model.typed_choices import is_several, vocabularies_of
from tourney.model.values import Kind, Value, as_number, show
from tourney.play.entries.answers import Go
from tourney.play.replay.bout_replay import Paused, SteppedMachine
from tourney.play.visibility.counters import own_secrets
from tourney.play.visibility.packs import could_be_drawn
from tourney.play.visibility.viewers import Who, is_private


class PartView(NamedTuple):
    """One of several choices in a question."""

    name: str
    things: Sequence[str]
    """All that is in any option. For a list, with every copy."""
    sizes: Sequence[int] = ()
    """For a list, how many may be chosen."""


@dataclass(frozen=True)
class PromptView:
    who: str
    """The contestant who is asked. Empty if the GM rolls, draws or chooses for them all."""
    step: Step
    private: bool
    """Whether others who share the screen must not see it, or what is typed."""
    dice: str = ""
    """What is to be rolled. If nothing is, this is a choice or a draw."""
    faces: range = range(0)
    count: int = 0
    """What each of those dice can show, and how many may be typed at once."""
    names: tuple[str, ...] = ()
    by_gm: bool = False
    form: str = ""
    """`menu`, `number`, `placing` for one thing each to several `names`, or one with `parts`:
    `parts`, `script`, or `some` for a list or for dice to throw again.
    """
    parts: Sequence[PartView] = ()
    drawable: Mapping[str, int] | None = None
    """If `count` entries are to be drawn: how many of each there may be, for all that they know."""
    hand: Mapping[str, Value] = field(default_factory=dict)
    """What the one who must choose or draw holds in secret."""
    actor: str = ""
    """Whose turn it is, if they are asked in another's."""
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
    if isinstance(decision.offer, Parts):
        return "script" if decision.offer.script else "parts"
    if is_several(decision):
        return "some"
    if isinstance(decision.offer, Placing) and len(decision.names) > 1:
        return "placing"
    return "number" if decision.type.kind is Kind.NUMBER else "menu"


def prompt_view(machine: SteppedMachine, paused: Paused, viewer: Who) -> PromptView:
    """Raises a TourneyError if the rules' own words for the question cannot be filled in."""
    wanted = paused.wanted
    shows_hand = (wanted.question or wanted.draw) and not wanted.by_gm
    held = own_secrets(machine, paused, wanted.seat) if shows_hand else {}
    asked = PromptView(wanted.blank.who, wanted.step, is_private(paused, viewer, bool(held)))
    if isinstance(wanted.blank, Go):
        return replace(asked, stop="bout" if paused.waits else "step")
    with machine.blaming(wanted.step.name, wanted.batch):
        read = Reader(machine, wanted.batch)
        asked = replace(asked, hand=held, by_gm=wanted.by_gm, actor=_actor(machine, paused, read))
        if wanted.draw:
            drawable = could_be_drawn(machine, paused, wanted.draw)
            asked = replace(asked, drawable=drawable)
        return _choice(asked, paused, read) if wanted.question else _roll(asked, paused, read)


def _actor(machine: Machine, paused: Paused, read: Reader) -> str:
    step, spot = paused.wanted.step, (paused.wanted.seat, 0)
    around = [rule for rule in machine.rules.every_rule() if step in walk([rule])]
    calls = [at for at, rule in enumerate(around) if rule.calling]
    outside = around[: calls[-1]] if calls else []
    if not any(isinstance(rule, Group) and rule.turns is not None for rule in outside):
        return ""
    actor = read.decode(read.batch.columns[ActorOf(around[calls[-1]].name)], Kind.CONTESTANT, spot)
    return "" if actor == read.name(spot) else str(actor)


def _parts(decision: Decision, options: Sequence[Option]) -> Iterator[PartView]:
    for at, blank in enumerate(vocabularies_of(decision)):
        chosen = [option.way[at] for option in options]
        things = list(reduce(or_, map(Counter, chosen)).elements())
        if blank.takes_numbers:
            things.sort(key=lambda thing: as_number(thing) or 0)
        yield PartView(blank.name, things, sorted(set(map(len, chosen))) if blank.is_list else ())


def _roll(asked: PromptView, paused: Paused, read: Reader) -> PromptView:
    wanted, roll = paused.wanted, paused.wanted.draw or paused.wanted.step.roll
    asked = replace(asked, dice=wanted.dice, faces=wanted.faces, count=wanted.count)
    if wanted.modifier:
        return replace(asked, question=wanted.modifier.as_asked())
    if not (roll and roll.ask):
        return asked
    told = dict(read.narrate(roll.ask, read.batch.seats == wanted.seat))
    return replace(asked, question=told[wanted.seat, 0])


def _choice(asked: PromptView, paused: Paused, read: Reader) -> PromptView:
    wanted, question, batch = paused.wanted, paused.wanted.question, read.batch
    assert question is not None
    decision, spot, peeked = question.decision, (wanted.seat, 0), []
    if decision.peek and read.cell(batch.columns[PEEKING], spot):
        kinds = {name: type.kind for name, type in decision.gives().items()}
        for other in read.spots(~batch.columns[PEEKING] & ~batch.missing(decision.names[0])):
            chosen = (read.decode(batch.columns[name], kinds[name], other) for name in kinds)
            peeked.append((read.name(other), " ".join(map(show, chosen))))
    form = form_of(decision)
    dice = () if wanted.typed and asked.private else hand(wanted.step)
    # The options can give away dice that were typed unseen, and so can the default.
    telling = asked.private and (form == "placing" or (decision.allow and not asked.hand))
    return replace(
        asked,
        who="" if decision.by_gm and wanted.step.shared else asked.who,
        names=decision.names,
        form=form,
        parts=list(_parts(decision, wanted.options))
        if is_several(decision) and not telling
        else (),
        question=dict(read.narrate(decision.ask, question.mask))[spot] if decision.ask else "",
        peeked=tuple(peeked),
        rolled=tuple(read.cell(batch.columns[die], spot) for die in dice),
        typed=wanted.typed,
        options=() if telling else wanted.options,
        default="" if asked.private else wanted.usual,
    )
