"""Faults to plant in the passes, to show that the tests and the cross-check would catch them."""

from dataclasses import replace

from tourney.analysis.statespace import plans
from tourney.analysis.statespace.sharing.segment_sharing import SharingStepper
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.flow import Turn


def copying_all_seats_counts(monkeypatch):
    """A segment that one seat takes puts its own copy of every seat's loop count in place."""
    real = plans.segment_of

    def segment_of(liveness, span, *rest):
        found = real(liveness, span, *rest)
        if any(at in liveness.program.targets for at in span):
            return found
        return replace(found, in_part=frozenset(n for n in found.in_part if n[0] != "@"))

    monkeypatch.setattr(plans, "segment_of", segment_of)


def losing_gains(monkeypatch):
    """A segment keeps the gains of only those counters that it never reads."""
    tried = SharingStepper._tried

    def _tried(self, segment, samples):
        rows, gains = tried(self, segment, samples)
        return rows, {name: gains[name] for name in gains if name in segment.shifted}

    monkeypatch.setattr(SharingStepper, "_tried", _tried)


def dropping_counts(monkeypatch):
    """A loop that is worked out by itself keeps no count that is only said."""
    real = plans.segment_of

    def segment_of(liveness, span, after, needed, spent, blind):
        found = real(liveness, span, after, needed, spent, blind)
        if not any(at in liveness.program.targets for at in span):
            return found
        seen = {name for probe in after for name in columns(probe)}
        written = {n: s for n, s in found.written.items() if n in seen or "@times" not in n}
        return replace(found, written=written, in_part=found.in_part & written.keys())

    monkeypatch.setattr(plans, "segment_of", segment_of)


def hiding_a_read(monkeypatch):
    """A turn does not say that it reads its loop's count, so the lean program drops that."""
    real = Turn.effects
    monkeypatch.setattr(Turn, "effects", lambda *given: list(real(*given))[1:])
