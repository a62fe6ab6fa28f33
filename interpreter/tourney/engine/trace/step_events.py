"""The events that one of a step's instructions made.

When Ann and Bob take `add: {points: 2}`, the one `Add` instruction gives two `AmountAdded` events.
Each has the amount, and the total read from the batch after the instruction.
"""

from tourney.engine.instructions.changes import Add, Otherwise, Set
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.endings import End
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.lists import ChangeList, DrawEntries
from tourney.engine.instructions.people import SetAnother
from tourney.engine.instructions.rolls import Total
from tourney.engine.instructions.saying import Say, SayMoment
from tourney.engine.trace import change_events, choice_events, list_events, sentence_events
from tourney.engine.trace.step_run import Seen, StepRun
from tourney.model.actions import SetValue
from tourney.model.keys import EntryOf


def step_events(done: Instruction, run: StepRun) -> Seen:
    match done:
        case Total():
            return choice_events.rolled(run, done.roll)
        case Decide() if done.decision.by_lot:
            return choice_events.drawn_by_lot(run, done.decision.names[0])
        case Decide():
            return choice_events.chosen(run, done.decision)
        case DrawEntries():
            return list_events.drawn(run, done.draw)
        case ChangeList():
            return list_events.moved(run, done)
        case Otherwise():
            return change_events.skipped(run, done)
        case Set(change=SetValue(name=EntryOf())):
            return change_events.entered(run, done.change)
        case Set() | SetAnother():
            return change_events.given(run, done.change)
        case Add():
            return change_events.added(run, done)
        case SayMoment():
            return sentence_events.marked(run, done)
        case Say():
            return sentence_events.said(run, done)
        case End():
            return sentence_events.ended(run, done)
    return change_events.declared(run, done)
