"""The instructions for `say` and `moment`."""

from collections.abc import Iterator

from tourney.engine.columns.batch import Batch
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.instruction import Context, Instruction, Mark
from tourney.model.actions import Marking, Saying
from tourney.model.expressions import Narration
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen


@frozen(eq=False)
class Say(Mark):
    """Marks where a step's sentence goes in the account. The recorder fills in its values."""

    rule: Step
    words: Narration

    def run(self, batch: Batch, context: Context) -> Batch:
        if context.narrates:
            for value in self.words.expressions():
                context.evaluator(batch)(value, batch.columns[self.mask])
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask, *self.words.expressions()])


class SayMoment(Say):
    """The same, for the words of a `moment`."""


@compile_action.register
def _compile_marking(marking: Marking, site: StepSite) -> Iterator[Instruction]:
    yield SayMoment(site.step, site.mask, marking.words)


@compile_action.register
def _compile_saying(saying: Saying, site: StepSite) -> Iterator[Instruction]:
    yield Say(site.step, site.mask, saying.words)
