"""The events of what was rolled, chosen or picked by lot."""

import numpy as np

from tourney.engine.columns.batch import NO
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.instructions.questions import ask
from tourney.engine.instructions.rolls import terms
from tourney.engine.trace.reader import Spot
from tourney.engine.trace.step_run import Seen, StepRun
from tourney.model.actions import Decision, Roll
from tourney.model.events import ChoiceForm, ChoiceMade, DiceRolled, EntriesDrawn, Working
from tourney.model.expressions import Party, pool_of
from tourney.model.list_actions import TakeOut
from tourney.model.offers import Entries, Numbers, Parts, Placing
from tourney.model.steps import Step
from tourney.model.values import Kind, Value, show


def rolled(run: StepRun, roll: Roll) -> Seen:
    read, step, name, dice = run.read, run.step, run.step.rolled, terms(roll.total)
    read.work_out(roll.total, run.mask)

    def thrown(spot: Spot) -> tuple[Value | None, Working | None, tuple[int, ...], bool]:
        value = read.value(roll.total, spot) if roll.kept_as else None
        working = read.working(spot, run.usage, step, not roll.kept_as).of(roll.total)
        faces = tuple([face for term in dice for face in read.dice(term, spot)])
        idle = value is not None and not working and run.is_idle(name, value)
        nothing_rerolled = name != step.name and not faces
        return value, working, faces, idle or nothing_rerolled

    if not (spots := run.spots()):
        return ()
    values, workings, faces, idle = zip(*run.worked(roll.total, spots, thrown), strict=True)
    pooled = bool(roll.kept_as) and run.usage.is_read(pool_of(name))
    return run.events(
        DiceRolled,
        spots,
        list(idle),
        what=name,
        value=list(values),
        working=list(workings),
        dice=list(faces),
        pool=read.all_faces(run.after.columns[pool_of(name)], spots) if pooled else (),
        summed=not pooled or run.usage.is_read(name),
    )


def drawn_by_lot(run: StepRun, name: str) -> Seen:
    spots = run.spots()
    picked = run.new_values(name, Kind.CONTESTANT, spots)
    return run.events(EntriesDrawn, spots, what=name, value=picked, working=Working("by lot"))


def chosen(run: StepRun, decision: Decision) -> Seen:
    spots, step, form = run.spots(), run.step, _form(run.step, decision)
    hidden = ""
    if form == "dice" and isinstance(decision.offer, Entries):
        # Which dice are picked up shows their faces.
        hidden = run.usage.secret_behind(decision.offer.source, step)
    made = {name: run.new_values(name, type.kind, spots) for name, type in decision.gives().items()}
    if form == "script":
        made = {step.name: [tuple(map(show, each)) for each in zip(*made.values(), strict=True)]}
    is_always_told = isinstance(decision.offer, Placing | Entries | Parts)
    forced = run.read.cells(_forced(run, decision), spots)
    seen = []
    for name, values in made.items():
        seen += run.events(
            ChoiceMade,
            spots,
            idle=False if is_always_told else [run.is_idle(name, value) for value in values],
            secret=hidden or run.secret,
            what=name,
            value=values,
            forced=forced,
            form=form,
        )
    return seen


def _form(step: Step, decision: Decision) -> ChoiceForm:
    if isinstance(decision.offer, Parts):
        return "script" if decision.offer.script else "part"
    if not isinstance(decision.offer, Entries):
        return ""
    if decision.type.kind is Kind.POOL and step.roll:
        return "dice"
    return "taken" if step.find(TakeOut) else ""


def _forced(run: StepRun, decision: Decision) -> Column:
    """Who had only one option, where saying so gives no secret away."""
    varies = decision.allow or isinstance(decision.offer, Party | Numbers)
    telling = any(run.usage.reveals_a_secret(expr, run.step) for expr in decision.offered())
    if not (varies and run.mask.any()) or telling or run.secret:
        return NO
    evaluator = Evaluator(run.read.batch, run.read.machine.codec)
    return np.asarray(ask(run.step, decision, (), run.mask, evaluator).legal.sum(axis=0) == 1)
