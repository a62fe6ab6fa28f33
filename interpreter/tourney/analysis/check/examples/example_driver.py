"""The driver that takes its dice and decisions from a worked example."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tourney.analysis.check.examples.read_examples import Part
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Handful, Throw, cannot_show, score
from tourney.engine.drivers.orders import legal_options
from tourney.engine.drivers.tactics import policy
from tourney.engine.instructions.instruction import Deal
from tourney.engine.instructions.questions import Question, hand
from tourney.model.dice import read_faces
from tourney.model.list_actions import Draw
from tourney.model.lists import read_entries, spellings_of
from tourney.model.offers import Entries
from tourney.model.steps import Group, Rule, Step
from tourney.model.tables import POOL
from tourney.problems import Problem, TourneyError, error
from tourney.spelling import counted, fold, suggest
from tourney.syntax.yaml.tree import Scalar

PLACED_AS = "as"
"""In `6 6 2 3 as 3 14`, it parts the faces that were rolled from the order of their placing."""


class Unscripted(Exception):
    """The example gives no more dice or choices, so the bout stops here."""


class ExampleDriver:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.inputs = [{step: deque(given) for step, given in p.inputs.items()} for p in parts]
        self.open: dict[tuple[int, str], tuple[object, Scalar, deque[int]]] = {}
        """Each seat's latest roll for a step: on which turn, as typed, and the faces left."""
        self.kept: dict[int, list[int]] = {}
        self.seats = list(range(len(parts)))
        """For each seat of the batch, its index in `parts`."""

    def throw(self, batch: Batch, throw: Throw) -> tuple[Batch, Handful]:
        turn = tuple(count.item() for count in throw.loops)

        def draw(number: int, mask: Column) -> Column:
            wanted, sides = batch.full(mask), batch.full(throw.sides)
            faces = np.ones(wanted.shape, dtype=np.int64)
            for die, seat, _ in np.argwhere(wanted).tolist():
                faces[die, seat] = self._face(self.seats[seat], throw, turn, sides[seat, 0])
            return faces

        handful = score(throw, draw)
        faces, kept = (batch.full(part)[:, :, 0].T for part in (handful.values, handful.kept))
        self.kept = {self.seats[seat]: row[kept[seat]].tolist() for seat, row in enumerate(faces)}
        return batch, handful

    def _face(self, seat: int, throw: Throw, turn: object, sides: int) -> int:
        step = throw.step
        at, typed, faces = self.open.get((seat, step.name), (None, None, deque[int]()))
        if typed is None or at != turn:
            if typed and faces:
                raise _spare_dice(typed, step.name)
            typed = self._next(seat, step, "dice")
            if not (given := read_faces(_rolled_and_placed(typed, step)[0])):
                hint = "give the faces without any bonus, as in 9 5 2"
                raise error("bad-example", f"'{typed.text}' are not dice faces", typed.place, hint)
            faces = deque(given)
            self.open[seat, step.name] = turn, typed, faces
        if not faces:
            message = f"'{step.name}' throws more dice than are given here"
            raise error(
                "bad-example", message, typed.place, "give one roll's faces together: 9 5 2"
            )
        if refusal := cannot_show(throw, sides, faces[0]):
            raise error("bad-example", f"a {refusal}", typed.place)
        return faces.popleft() - throw.shift

    def _next(self, seat: int, step: Rule, what: str) -> Scalar:
        if not (waiting := self.inputs[seat].get(step.name)):
            raise Unscripted(f"{self.parts[seat].entrant.name} has no {what} for '{step.name}'")
        return waiting.popleft()

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        """Lots that the example does not give fall in seat order."""
        seat, rule, wanted = self.seats[deal.seat], deal.rule, int(deal.count[0])
        drawn = np.zeros_like(deal.held)
        if isinstance(rule, Group) and not self.inputs[seat].get(rule.name):
            drawn[0, deal.held[0].argmax()] = wanted
        elif wanted:
            draw = rule.find(Draw) if isinstance(rule, Step) else None
            typed, labels = self._next(seat, rule, "draw"), deal.type.labels
            entries = read_entries(typed.text, spellings_of(labels, draw.menu if draw else None))
            if entries is None or len(entries) != wanted:
                message = f"'{rule.name}' draws {counted(wanted, 'entry')}, not '{typed.text}'"
                hint = "give one draw's entries together, as in  ace king"
                raise error(
                    "bad-example",
                    message,
                    typed.place,
                    suggest(typed.text, labels) if wanted == 1 else hint,
                )
            drawn[0] = np.bincount(
                [labels.index(entry) for entry in entries], minlength=len(labels)
            )
            if (gone := np.flatnonzero(drawn[0] > deal.held[0])).size:
                message = f"there is no '{labels[gone[0]]}' left to draw at '{rule.name}'"
                raise error("bad-example", message, typed.place)
        return batch, drawn

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        step, picks = question.step, np.zeros(batch.shape, dtype=np.int64)
        for at, _ in np.argwhere(batch.full(question.mask)).tolist():
            seat = self.seats[at]
            # With a tactic, what is given for a step that rolls is only its dice.
            is_given = not (step.roll and self.parts[seat].has_tactic)
            roll = self.open[seat, step.name][1] if hand(step) else None
            placed = _rolled_and_placed(roll, step)[1] if roll else ""
            if roll and (placed or is_given):
                as_rolled = " ".join(map(str, self.kept[seat][: len(question.options)]))
                picks[at] = self._option(
                    batch, question, at, Scalar(placed or as_rolled, roll.place)
                )
            elif is_given and self.inputs[seat].get(step.name):
                picks[at] = self._option(batch, question, at, self._next(seat, step, "choice"))
            else:
                picks[at] = self._by_tactic(batch, question, at)
        return batch, picks

    def _by_tactic(self, batch: Batch, question: Question, at: int) -> int:
        plan = policy(replace(question, mask=question.mask & (batch.seats == at)))
        likely = np.flatnonzero(0 if plan.weights is None else batch.full(plan.weights)[:, at, 0])
        if len(likely) > 1:
            name = self.parts[self.seats[at]].entrant.name
            raise Unscripted(
                f"{name} has no choice for '{question.step.name}', and would pick by chance"
            )
        return int(likely[0] if len(likely) else batch.full(plan.pick)[at, 0])

    def _option(self, batch: Batch, question: Question, at: int, typed: Scalar) -> int:
        def words(text: str) -> list[str]:
            """The entries of a list may be given in any order."""
            found = fold(text.replace(",", " ")).split("_")
            return sorted(found) if isinstance(offer, Entries) and offer.sizes else found

        offer, options = question.decision.offer, legal_options(question, at)
        for option in options:
            if words(typed.text) in map(words, (option.text, *option.also)):
                return option.number
        message = f"'{typed.text}' cannot be chosen at '{question.step.name}'"
        hint = suggest(typed.text, (option.text for option in options))
        if isinstance(offer, Entries) and question.decision.type == POOL:
            # The likeliest slip is to give the new faces, which no near miss would mend.
            showing = max((option.text for option in options), key=len, default="none")
            hint = (
                f"name the dice to pick up by the faces that they show now, such as {showing}"
                "\nfor a reroll, their new faces come next in the list: [1 2, 6 5]"
            )
        raise error("bad-example", message, typed.place, hint)

    def spare_dice(self) -> list[Problem]:
        return [
            _spare_dice(typed, step).problems[0]
            for (_, step), (_, typed, faces) in self.open.items()
            if faces
        ]

    def unused(self) -> list[Problem]:
        """The rolls and choices that were given and never asked for."""
        hint = "the bout ended first"
        return [
            Problem("bad-example", f"this is never used for '{step}'", waiting[0].place, hint)
            for inputs in self.inputs
            for step, waiting in inputs.items()
            if waiting
        ]


def _rolled_and_placed(typed: Scalar, step: Step) -> tuple[str, str]:
    rolled, _, placed = typed.text.partition(f" {PLACED_AS} ")
    return (rolled, placed) if hand(step) else (typed.text, "")


def _spare_dice(typed: Scalar, step: str) -> TourneyError:
    hint = "for a step that is taken several times, give a list: [9 5 2, 6 7 2]"
    return error(
        "bad-example", f"'{step}' throws fewer dice than are given here", typed.place, hint
    )
