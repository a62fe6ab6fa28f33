"""What a ruling on a hand would do to the other cards, if it were given now."""

from tourney.engine.drivers.sampling import Sampler
from tourney.play.entries.ruled_bout import RuledBout
from tourney.play.entries.ruled_cards import CardsMoved
from tourney.play.entries.rulings import FigureRuling
from tourney.play.replay.bout_replay import Paused, SteppedMachine
from tourney.play.replay.next_roll import step_start


def cards_moved_by(
    entry: FigureRuling, paused: Paused, machine: SteppedMachine
) -> CardsMoved | None:
    """None unless it is for that bout, and is on something that is dealt from a pack."""
    if entry.bout != paused.bout:
        return None
    batch = step_start(paused, machine.program)[1].copy()
    seats = batch.seats == paused.seating.names.index(entry.who)
    bout = RuledBout(machine.rules, machine.context(Sampler()), batch, seats, paused.start)
    entry.apply(bout)
    return bout.cards_moved
