"""`hint`, for the bout as it stands. It looks at nobody else's secrets."""

from collections.abc import Sequence
from dataclasses import replace

from tourney.analysis.solve import advice
from tourney.analysis.solve.solution import Solution, solve
from tourney.engine.columns.batch import Batch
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
        """Both are as the viewer knows them. It may raise a TourneyError."""
        rules, wanted, seat = self.rules, paused.wanted, paused.wanted.seat
        batch = wanted.batch
        sheets = {entrant.name: replace(entrant, orders=()) for entrant in field}
        assert rules.best is not None
        order = [seat, *(other for other in range(len(paused.seated)) if other != seat)]
        lasting = {name: c.type.kind for name, c in rules.counters.items() if c.carry}
        seated = [
            replace(
                sheets[name],
                tactic=rules.best.name,
                counters={n: self._value(paused.start, n, kind, s) for n, kind in lasting.items()},
            )
            for s, name in enumerate(paused.seating.names)
        ]
        if (key := repr(seated)) not in self._solved:
            self._solved[key] = solve(rules, seated)
        solution = self._solved[key]
        asking = self.machine.program.instructions[paused.trail[-1][0]]
        views = (
            (phase, view)
            for phase in solution.graph.explorer.phases.values()
            for view in phase.views.values()
            if (view.step, view.mask) == (asking.rule, asking.mask)
        )
        if not (found := next(views, None)):
            return None
        (phase, view), asked = found, dict[str, Value]()
        kinds = {name: type.kind for name, type in rules.value_types().items()}
        # The solver has forgotten whatever can no longer matter.
        states = (game.row for game in solution.graph.games.values() if game.phase is phase)
        kept = phase.made.union(*(row.columns for row in states))
        for name, kind in ((name, kind) for name, kind in kinds.items() if name in kept):
            public = name not in phase.made or name in view.common
            own = [seat] if name in view.own else []
            for prefix, whose in zip(("", "foe."), order if public else own, strict=False):
                if kind is not Kind.CONTESTANT and not batch.full(batch.missing(name))[whose, 0]:
                    asked[prefix + name] = self._value(batch, name, kind, whose)
        # A foe who sits this turn out still has what they chose or rolled in their last.
        began, foe = phase.as_it_began(batch), order[1]
        for name in phase.carried & kinds.keys():
            if kinds[name] is not Kind.CONTESTANT and not began.full(began.missing(name))[foe, 0]:
                asked[f"foe.{name}"] = self._value(began, name, kinds[name], foe)
        loops = getattr(asking, "loops", ())
        asked |= {loop: batch.columns[loop].item() for loop in loops}
        if dice := hand(wanted.step):
            asked[wanted.step.name] = " ".join(
                str(self._value(batch, die, Kind.NUMBER, seat)) for die in dice
            )
        return advice.advise(solution, asked, seat, view)
