"""Works out stated figures exactly, leaving out any that do not fit.

Only what is stated is explored: the results together, the steps together, and each counter alone.
As in `odds`, the answers are then held against trial bouts.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.chances.figures import (
    Amount,
    Finishing,
    Measured,
    Stated,
    StepTaken,
    is_chance,
)
from tourney.analysis.chances.sampling import read_sample
from tourney.analysis.exact.chains import RESULTS, BoutChain, Bouts, Wanted
from tourney.analysis.exact.cross_check import Average, Chance, cross_check, share
from tourney.analysis.exact.plain_sample import PlainBouts, Sample
from tourney.analysis.statespace.budget import Budget
from tourney.analysis.statespace.refusals import if_it_fits
from tourney.analysis.statespace.steps.rows import cells_of
from tourney.analysis.statespace.steps.tallying import additive_counters
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.constant_folding import ConstantFolder
from tourney.engine.instructions.probes import EVERY_SEAT
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.model.expressions import DREW


def exactly(
    stated: Sequence[Stated], matchup: Matchup, start: Batch, work: float
) -> list[Measured]:
    """The results may take `work`, and each other exploration a quarter of it."""
    watched = tuple(dict.fromkeys(s.figure.step for s in stated if isinstance(s.figure, StepTaken)))
    explorations, found = _Explorations(matchup, start, watched, work), dict[Stated, float]()
    for line in sorted(stated, key=lambda line: not isinstance(line.figure, Finishing)):
        with if_it_fits():
            if (value := explorations.figure(line.figure)) is not None:
                found[line] = min(1, max(0, value)) if is_chance(line.figure) else value
        if Wanted() in explorations.too_large:
            # If even who wins does not fit, trying for the rest would only take longer to fail.
            break
    if not found:
        return []
    plain = PlainBouts(matchup.machine, start, watched=watched, timed=matchup.loop)
    doubted = cross_check(plain, partial(_claims, found), explorations.spent)
    return [Measured(line, x, x, x) for line, x in found.items() if line.words not in doubted]


def _claims(found: dict[Stated, float], sample: Sample) -> Iterator[Chance | Average]:
    for line, value in found.items():
        values = read_sample(line.figure, sample.cells)
        if is_chance(line.figure):
            yield share(line.words, value, values, sample)
        else:
            yield Average(line.words, value, values, sample.each, lambda: None)


class _Explorations:
    def __init__(
        self, matchup: Matchup, start: Batch, watched: tuple[str, ...], work: float
    ) -> None:
        passes = ALL_PASSES
        if not ConstantFolder(matchup.rules).holds_in(start):
            passes &= ~(Pass.CONSTANT_FOLDING | Pass.LIKE_ENTRIES)
        self.bouts = Bouts(matchup.machine, start, matchup.tactics, passes)
        self.matchup, self.watched, self.work, self.spent = matchup, watched, work, 0.0
        self.too_large: set[Wanted] = set()
        self.latest: tuple[Wanted, BoutChain] | None = None
        """Only one is kept, since each may fill the memory that is allowed."""
        self.happenings: dict[str, Column] = {}

    def figure(self, figure: Finishing | StepTaken | Amount) -> float | None:
        if isinstance(figure, Finishing):
            return self._outcome(figure)
        if isinstance(figure, StepTaken):
            return self._taking(figure)
        return self._amount(figure, figure.column) if figure.column else self._length(figure)

    def _chain(self, wanted: Wanted, work: float) -> BoutChain | None:
        if self.latest and self.latest[0] == wanted:
            return self.latest[1]
        self.latest = None
        if wanted not in self.too_large:
            with if_it_fits():
                chain = BoutChain(self.bouts, wanted, Budget(work))
                self.latest, self.spent = (wanted, chain), self.spent + chain.work
                return chain
            self.too_large.add(wanted)
        return None

    def _outcome(self, figure: Finishing) -> float | None:
        at_end = (*RESULTS, (DREW, EVERY_SEAT)) if figure.reads_draws else RESULTS
        if chain := self._chain(Wanted(at_end), self.work):
            return float(figure.read(partial(cells_of, chain.ends)) @ chain.chances)
        return None

    def _taking(self, figure: StepTaken) -> float | None:
        """Exact odds follow each seat and the whole bout, but not a team."""
        if 1 < len(figure.seats) < len(self.matchup.names):
            return None
        for steps in (self.watched, (figure.step,)):
            if figure.step not in self.happenings:
                chain = self._chain(Wanted((), steps), self.work / 4)
                self.happenings |= chain.happenings() if chain else {}
        if (chances := self.happenings.get(figure.step)) is None:
            return None
        return float(chances[figure.seats[0] if len(figure.seats) == 1 else -1])

    def _amount(self, figure: Amount, column: str) -> float | None:
        wanted = Wanted(((column, 1 << figure.seat),))
        if not figure.condition and column in additive_counters(self.matchup.rules):
            wanted = Wanted((), tallies=(column,))
        if not (chain := self._chain(wanted, self.work / 4)):
            return None
        if figure.condition:
            return float(figure.of(cells_of(chain.ends, column)[figure.seat]) @ chain.chances)
        means = chain.averages([column])
        return float(means[column][figure.seat]) if means else None

    def _length(self, figure: Amount) -> float | None:
        loop = self.matchup.loop
        if not (loop and (chain := self._chain(Wanted((), timed=loop), self.work / 4))):
            return None
        mean, chances = chain.length(loop)
        if not figure.condition:
            return mean
        # Longer bouts than are listed count as one length, if the condition cannot tell them apart.
        longer = max(0, 1 - sum(chances))
        if figure.condition[1] >= len(chances) and longer > 1e-12:
            return None
        return float(figure.of(np.arange(len(chances) + 1)) @ [*chances, longer])
