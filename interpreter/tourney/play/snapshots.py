"""A bout as it stands, with everything that can be asked in it at the same time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tourney.engine.executor.batch import LEFT, Batch
from tourney.engine.executor.decisions import Decide
from tourney.engine.executor.instruction import Instruction
from tourney.engine.executor.recorder import Reader, Recorder
from tourney.engine.executor.rolls import ThrowDice, Total
from tourney.model.entrants import Entrant
from tourney.model.events import Event
from tourney.model.values import Value
from tourney.play.answers import NeedsEntry
from tourney.play.bouts import LiveMachine
from tourney.play.entries import Entry
from tourney.play.following import BoutEntries, Follower, Paused, SteppedMachine
from tourney.play.secrecy import last_in_the_open, learnt
from tourney.problems import TourneyError


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It holds every secret."""

    seated: Sequence[Entrant]
    events: Sequence[Event]
    pauses: Sequence[Paused]
    """One for each contestant who can be asked now. There are none once it is over."""
    ahead: Sequence[Event]
    """With the rest of this step's rolls and choices. Those still to be asked for are made up."""
    counters: Sequence[Mapping[str, Value]]
    left: Sequence[bool]
    """Both are by seat, as everyone may know them."""


class Snapshots:
    """Fights a bout again only if something in it has changed."""

    def __init__(self) -> None:
        self._latest: dict[tuple[object, str], tuple[object, Snapshot]] = {}

    def of(self, machine: LiveMachine, bout: str) -> Snapshot:
        start, causes = machine.start_of(bout), machine.causes_of(bout)
        key = start[0].lexicon, bout
        if key not in self._latest or self._latest[key][0] != causes:
            self._latest[key] = causes, _Lookahead(*start).snapshot()
        return self._latest[key][1]

    def keep(self, wanted: Sequence[Snapshot]) -> None:
        self._latest = {key: pair for key, pair in self._latest.items() if pair[1] in wanted}


class _Lookahead(Follower):
    """Goes on past a missing answer, for as long as no other question can depend on it."""

    def __init__(self, machine: SteppedMachine, start: Batch, script: BoutEntries) -> None:
        self.recorder = Recorder(machine, 1)
        super().__init__(machine, start, script, self.recorder)
        self.pauses: dict[int, Paused] = {}
        self.so_far: Sequence[Event] = ()

    def snapshot(self) -> Snapshot:
        self.answers.missing = self._note
        try:
            self.run()
        except Paused as paused:
            self._note(paused.wanted)
        except TourneyError:
            # The real answers may never lead to a fault that the made-up ones do.
            if not self.pauses:
                raise
        pauses, events = [*self.pauses.values()], self.recorder.events(0)
        so_far, batch = (self.so_far, self._public(pauses[0])) if pauses else (events, self.batch)
        read, spots = Reader(self.machine, batch), [(n, 0) for n in range(len(self.seating.names))]
        kinds = {name: counter.type.kind for name, counter in self.machine.rules.counters.items()}
        return Snapshot(
            self.seating.seated,
            so_far,
            [replace(paused, rolls=self._real_rolls()) for paused in pauses],
            events,
            [{n: read.decode(batch.columns[n], kinds[n], spot) for n in kinds} for spot in spots],
            [bool(read.cell(batch.columns[LEFT], spot)) for spot in spots],
        )

    def _public(self, paused: Paused) -> Batch:
        """While there is a secret, whatever has changed untold is as it was before the secret."""
        events, now = self.so_far, paused.wanted.batch.copy()
        known = {at for at, _ in learnt(events, frozenset())}
        hidden = [at for at, e in enumerate(events) if at not in known and e.kind != "reveal"]
        _, then = paused.trail[last_in_the_open(paused.trail, self.machine.program)]
        for at in range(min(hidden, default=len(events)), len(events)):
            if (event := events[at]).quiet or at not in known:
                name = LEFT if event.kind in ("win", "lose", "out") else event.what
                if name == LEFT or event.owner is not None:
                    now.columns[name] = then.columns[name]
        return now

    def _real_rolls(self) -> dict[str, Entry]:
        """Each contestant's latest, leaving out those that were made up."""
        earlier = {self.seating.names[seat]: each.rolls for seat, each in self.pauses.items()}
        found = ((who, earlier.get(who, self.answers.rolls).get(who)) for who in self.seating.names)
        return {who: roll for who, roll in found if roll}

    def _note(self, wanted: NeedsEntry) -> None:
        if not self.pauses:
            self.so_far = self.recorder.events(0)
        if wanted.seat not in self.pauses:
            self.pauses[wanted.seat] = self._paused(replace(wanted, batch=wanted.batch.copy()))

    def _advance(self, at: int) -> int:
        after, instructions = super()._advance(at), self.machine.program.instructions
        goes_on = after < len(instructions) and _is_blind(instructions[after])
        return after if goes_on or not self.pauses else len(instructions)


def _is_blind(instruction: Instruction) -> bool:
    """Whether it takes no notice of what the others have rolled in the same step."""
    if isinstance(instruction, Decide):
        step, decision = instruction.rule, instruction.decision
        return bool(step.secret_until) and not (decision.peek or decision.by_gm or step.shared)
    return isinstance(instruction, ThrowDice | Total)
