"""Which options `--bar` keeps from best play: any that is, or holds, a barred label or entry."""

from collections.abc import Collection
from itertools import cycle

import numpy as np

from tourney.engine.columns.batch import NO
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.questions import Question
from tourney.model.actions import Decision
from tourney.model.offers import Entries
from tourney.model.values import Kind, as_number
from tourney.spelling import fold


def decision_labels(decision: Decision) -> dict[str, tuple[str, ...]]:
    """For each of a decision's names, the labels or entries that `--bar` can keep from it."""
    found = {}
    for (name, type), offer in zip(decision.gives().items(), cycle(decision.offers), strict=False):
        if isinstance(offer, Entries) and offer.source.type.kind is Kind.MULTISET:
            found[name] = offer.source.type.labels
        elif type.kind is Kind.LABEL:
            found[name] = type.labels
    return found


def is_barred(question: Question, barred: Collection[str]) -> Column:
    codec, decision, found = question.evaluator.codec, question.decision, NO
    words = set(map(fold, barred))
    for name, labels in decision_labels(decision).items():
        type, values = decision.gives()[name], question.options[name]
        unwanted = [label for label in labels if fold(label) in words]
        if type.kind is Kind.MULTISET:
            held = codec.counts(values, type)[..., np.isin(type.labels, unwanted)]
            found = found | held.any(axis=-1)
        elif unwanted:
            entries = unwanted if type.kind is Kind.LABEL else [as_number(n) or 0 for n in unwanted]
            found = found | np.isin(values, codec.encode(entries, type.kind))
    return found
