"""Finds the spans of a bout in which best play needs a memory.

    deal     each draws a card into a secret hand        <- from here
    round    a loop, in which they bet in turn           <- to here
    winner   the higher card

What the foe holds can only be guessed from how they have bet so far, and the counters do not record
that. Where all that was rolled or chosen since a secret began is still on the table, as with a
hidden stance and then an open guard, no memory is needed.
"""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.endings import Judge, Settle
from tourney.engine.instructions.flow import Again, Branch, Forget
from tourney.engine.instructions.instruction import Begin, Instruction, Reveal
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule, Step, walk


def memory_spans(instructions: Sequence[Instruction], rules: Ruleset) -> list[range]:
    """Each runs from a `Begin` to the last choice under a secret, and holds only whole loops."""
    # Most bouts have none, and are spared working out which rules the options switch off.
    found = SecretLayout(instructions, rules, ()).memory_spans()
    return found and SecretLayout(instructions, rules, Assumptions(rules).off).memory_spans()


class SecretLayout:
    """Where a bout's secrets, loops and choices lie among its instructions."""

    def __init__(
        self, instructions: Sequence[Instruction], rules: Ruleset, off: Container[Rule]
    ) -> None:
        self.instructions, self.rules = instructions, rules
        self._assumed = Assumptions(rules, as_written=True)
        self.end = next(at for at, each in enumerate(instructions) if isinstance(each, Judge))
        self.on = {at: i for at, i in enumerate(instructions[: self.end]) if i.rule not in off}
        """The bout's instructions, without those that the options switch off."""
        self.begins = {i.rule: at for at, i in self.on.items() if isinstance(i, Begin)}
        self.choices = [
            at for at, i in self.on.items() if isinstance(i, Decide) and not i.decision.by_gm
        ]
        self.loops = [
            range(self.begins[i.rule], at + 1) for at, i in self.on.items() if isinstance(i, Again)
        ]
        steps = (rule for rule in self.begins if isinstance(rule, Step))
        self.step_of: dict[Rule | None, Step] = {p: step for step in steps for p in walk([step])}
        """For each step or case, the whole step."""
        secrets = [s for s in self.step_of if isinstance(s, Step) and s.secret_until]
        self.secret_of: dict[Rule | None, Step] = {
            part: step for step in reversed(secrets) for part in walk([step])
        }
        """For each step or case that is secret, the outermost one that makes it so."""

    def values(self, at: int) -> list[str]:
        """The rule file's values that an instruction gives or adds to."""
        effects = self.instructions[at].effects(self._assumed)
        return list(dict.fromkeys(name for e in effects for name in (*e.gives, *e.adds)))

    def columns(self, span: range) -> list[str]:
        """Every column that some instructions change."""
        effects = (e for at in span for e in self.instructions[at].effects(self._assumed))
        return sorted({name for effect in effects for name in effect.changes})

    @cached_property
    def secrets(self) -> dict[Step, range]:
        """For each secret step, the instructions in which it may be hidden."""
        shown = {i.rule: at for at, i in self.on.items() if isinstance(i, Reveal)}
        found = {}
        for step in dict.fromkeys(self.secret_of.values()):
            start, stop = self._start(step), shown.get(step, self.end)
            # A later loop may have no turns, and then the step that shows it never comes.
            unsure = any(stop in loop and start not in loop for loop in self.loops)
            found[step] = self._whole(range(start, self.end if unsure else stop))
        return found

    def memory_spans(self) -> list[range]:
        spans = [range(self._start(self.on[at].rule), at + 1) for at in self.choices]
        if not spans:
            return []
        found = []
        for span in _merged([*spans, *self.secrets.values(), *self._under_secret_counters()]):
            if choices := [at for at in self.choices if at in span]:
                upto = self._whole(range(span.start, choices[-1] + 1))
                if self._needs_memory(upto):
                    found.append(upto)
        return found

    def _start(self, rule: Rule | None) -> int:
        return self.begins[self.step_of[rule]]

    def _under_secret_counters(self) -> Iterator[range]:
        hidden = {name for name, counter in self.rules.counters.items() if counter.secret}
        for rule in self.step_of if hidden else ():
            if isinstance(rule, Step) and hidden.intersection(rule.changes()):
                yield self._whole(range(self._start(rule), self.end))

    def _whole(self, span: range) -> range:
        """The span, with the whole of each loop that it runs into or out of."""
        first, last = span.start, span.stop - 1
        cut = [loop for loop in self.loops if (first in loop[1:]) != (last in loop[:-1])]
        return range(min(r.start for r in (span, *cut)), max(r.stop for r in (span, *cut)))

    def _needs_memory(self, span: range) -> bool:
        """Whether, before the last choice, the state moves on or something seen is lost."""
        if isinstance(self.instructions[span[-1]], Again):
            return True
        before = [(at, self.on[at]) for at in span[:-1] if at in self.on]
        if any(isinstance(each, Branch | Settle | Forget) for _, each in before):
            return True
        made = [(name, each.rule) for at, each in before for name in self.values(at)]
        if not made:
            return False
        earlier = {name for at in range(span.start) if at in self.on for name in self.values(at)}
        called = set(walk(rule for rule in self.begins if rule and rule.calling))
        until: dict[str, str] = {}
        for name, rule in made:
            secret = self.secret_of.get(rule)
            kept = secret.secret_until if secret else ""
            if name in earlier or name in self.rules.counters or rule in called:
                return True
            if until.setdefault(name, kept) != kept or (secret and secret.shared == "bout"):
                return True
        return False


def _merged(spans: list[range]) -> list[range]:
    found: list[range] = []
    for span in sorted(spans, key=lambda each: each.start):
        if found and span.start < found[-1].stop:
            found[-1] = range(found[-1].start, max(span.stop, found[-1].stop))
        else:
            found.append(span)
    return found
