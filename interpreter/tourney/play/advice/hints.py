"""The `hint` command: best play at the decision that a live bout is waiting for.

The bout is solved once. Each hint then collects what the contestant knows, such as
{"points": 4, "foe.points": 1}, and looks that up in the solution. It uses nobody else's secrets.
"""

from collections.abc import Sequence
from dataclasses import replace

from tourney.analysis.solve.phase.phases import Observation, Phase
from tourney.analysis.solve.reports import advice
from tourney.analysis.solve.reports.situations import is_common, person
from tourney.analysis.solve.solution import Solution, solve
from tourney.engine.columns.batch import Batch
from tourney.engine.instructions.instruction import Asking, Instruction
from tourney.engine.instructions.questions import hand
from tourney.model.entrants import Entrant
from tourney.model.values import Kind, Value
from tourney.play.replay.bout_replay import Paused
from tourney.play.replay.live_machine import LiveMachine


class Hints:
    def __init__(self, machine: LiveMachine) -> None:
        self.machine, self.codec, rules = machine, machine.codec, machine.rules
        # Teams that fight in pairs play no part in any one bout.
        self.rules = rules if rules.per_side > 1 else replace(rules, teams=None)
        self._solved: dict[str, Solution] = {}

    def _value(self, batch: Batch, name: str, kind: Kind, seat: int) -> Value:
        return self.codec.decode(batch.full(batch.columns[name])[seat, 0].item(), kind)

    def hint(self, paused: Paused, field: Sequence[Entrant]) -> advice.Advice | None:
        """`paused` and `field` must hold only what the viewer knows. May raise a TourneyError."""
        wanted, seat = paused.wanted, paused.wanted.seat
        solution = self._solution(paused, field)
        asking = self.machine.program.instructions[paused.trail[-1][0]]
        found = _find_decision(solution, asking)
        if found is None:
            return None
        phase, view = found
        batch = wanted.batch
        foe = next(other for other in range(len(paused.seated)) if other != seat)
        kinds = {name: type.kind for name, type in self.rules.value_types().items()}
        known: dict[str, Value] = {}

        def note(key: str, source: Batch, name: str, whose: int) -> None:
            if kinds[name] is Kind.POOL or source.full(source.missing(name))[whose, 0]:
                return
            value = self._value(source, name, kinds[name], whose)
            known[key] = person(value, seat) if kinds[name] is Kind.CONTESTANT else value

        tracked = _tracked_names(solution, phase)
        for name in (name for name in kinds if name in tracked):
            public = name not in phase.made - phase.reused or name in view.common
            if public or name in view.own:
                note(name, batch, name, seat)
            if public and not (view.remembers and is_common(self.rules, name)):
                note(f"foe.{name}", batch, name, foe)
        # A foe who sits this turn out still has what they chose or rolled in their last.
        began = phase.as_it_began(batch)
        for name in phase.carried & kinds.keys():
            note(f"foe.{name}", began, name, foe)
        for loop in asking.loop_names if isinstance(asking, Asking) else ():
            known[loop] = batch.columns[loop].item()
        if dice := hand(wanted.step):
            faces = (self._value(batch, die, Kind.NUMBER, seat) for die in dice)
            known[wanted.step.name] = " ".join(map(str, faces))
        return advice.advise(solution, known, seat, view)

    def _solution(self, paused: Paused, field: Sequence[Entrant]) -> Solution:
        """Best play for these contestants, with the counters that they brought to the bout."""
        rules = self.rules
        assert rules.best is not None
        sheets = {entrant.name: replace(entrant, orders=()) for entrant in field}
        carried = {name: c.type.kind for name, c in rules.counters.items() if c.carry}
        seated = [
            replace(
                sheets[name],
                tactic=rules.best.name,
                counters={n: self._value(paused.start, n, k, seat) for n, k in carried.items()},
            )
            for seat, name in enumerate(paused.seating.names)
        ]
        key = repr(seated)
        if key not in self._solved:
            self._solved[key] = solve(rules, seated)
        return self._solved[key]


def _find_decision(solution: Solution, asking: Instruction) -> tuple[Phase, Observation] | None:
    """The solver's record of the decision that is being asked, if it has one."""
    for phase in solution.graph.explorer.phases.values():
        for view in phase.views.values():
            if (view.step, view.mask) == (asking.rule, asking.mask):
                return phase, view
    return None


def _tracked_names(solution: Solution, phase: Phase) -> set[str]:
    """The values that the solver keeps in this phase. It drops those that no longer matter."""
    states = (game.row for game in solution.graph.games.values() if game.phase is phase)
    return set(phase.made).union(*(row.columns for row in states))
