"""Plays a bout with random answers, and holds each one's preview to what then happened."""

import re
from collections import Counter
from random import Random

from support.table_server import questions
from tourney import Viewer
from tourney.api.table import Action, Table
from tourney.engine.columns.batch import KEY
from tourney.engine.instructions.flow import taking
from tourney.engine.instructions.people import CallOthers
from tourney.engine.trace.reader import Reader
from tourney.model.expressions import Read
from tourney.output.teaching.preview_lines import preview_data
from tourney.play.replay.bout_replay import name_of
from tourney.play.teaching.consequences import Adds, Fork, Rolls, Says, Sets
from tourney.play.teaching.previews import preview
from tourney.play.visibility.unseen import seats_in

GM = Viewer.GM


def answers_to(question):
    """Every line that its controls can send, apart from real dice and cards."""
    if question["kind"] == "place":
        return [" ".join(way) for way in question["ways"]]
    return [each["line"] for each in question.get("cards", question.get("options", ()))] or [""]


def check_previews(game, seed, most=60):
    """Counts what was checked, by kind. Each preview and each `why` is also put into words."""
    table, random, made = Table(game), Random(seed), []
    for _ in range(most):
        if not (asked := questions(table.screen(GM))):
            break
        question = random.choice(asked)
        line = random.choice(answers_to(question))
        known = table._shown.redeem(question["ticket"], GM).truth
        machine, paused = known.machine, known.paused
        if found := preview(machine, paused, line):
            preview_data(found, machine.rules)
            made.append((paused.bout, len(paused.trail) - 1, found))
        assert "said" in table.act(Action(question["ticket"], line), GM)
        if random.random() < 0.3:
            assert "why" in table.act(Action(report="why", line=table.screen(GM)["bouts"][-1]), GM)
    if not game.finished:
        card = table.screen(GM)[table.screen(GM)["bouts"][-1]]
        while "said" in table.act(Action(card["ticket"], "/auto"), GM) and not game.finished:
            card = table.screen(GM)[table.screen(GM)["bouts"][-1]]
    floor, checked = table._shown.floor(GM), Counter()
    trails = {
        name_of(s.trail[0][1].columns[KEY].item()): s.trail for s in floor.snapshots if not s.pauses
    }
    for bout, start, found in (each for each in made if each[0] in trails):
        checked["preview"] += 1
        _Afterwards(game._position.machine, trails[bout], checked).check(found.items, start)
    return checked


class _Afterwards:
    def __init__(self, machine, trail, checked):
        self.machine, self.trail, self.checked = machine, trail, checked

    def check(self, items, start):
        for item in items:
            done = self.machine.program.instructions[item.at]
            places = [n for n in range(start + 1, len(self.trail)) if self.trail[n][0] == item.at]
            theirs = [n for n in places if item.seat in seats_in(self.trail[n][1], done.mask)]
            theirs = places if isinstance(done, CallOthers) else theirs
            assert theirs, f"never reached: {item}"
            self.checked[type(item).__name__] += 1
            if isinstance(item, Fork):
                self._fork(item, done, theirs[0])
            else:
                assert theirs[0] == places[0], f"not the next time round: {item}"
                self._fact(item, done, theirs[0])

    def _value(self, expr, number, seat):
        read = Reader(self.machine, self.trail[number][1])
        return read.decode(read.work_out(expr, read.batch.seats == seat), expr.type.kind, (seat, 0))

    def _fork(self, fork, enter, number):
        def holds(condition):
            return condition is None or self._value(condition, number, fork.seat)

        after = self.trail[number + 1][1]
        if isinstance(enter, CallOthers):
            taken = enter.rule if fork.seat in seats_in(after, enter.column) else None
        else:
            taken = next((x for x in enter.rules if fork.seat in seats_in(after, taking(x))), None)
        stated = next((branch for branch in fork.branches if holds(branch.when)), None)
        if stated and not any(map(holds, fork.unless)):
            assert taken is stated.rule, fork
            self.checked["branch taken"] += 1
            self.check(stated.items, number)
        else:
            assert taken not in [branch.rule for branch in fork.branches], fork
            # Of another's cases only one may be told, but none of their own is left out.
            assert taken is None or len(fork.branches) == 1, fork

    def _fact(self, fact, done, number):
        seat, batch = fact.seat, self.trail[number][1]
        match fact:
            case Says():
                said = dict(
                    Reader(self.machine, batch).narrate(done.words, batch.seats == seat, "−")
                )
                pattern = "".join(re.escape(x) if isinstance(x, str) else ".*" for x in fact.words)
                assert re.fullmatch(pattern, said[seat, 0], re.DOTALL), fact
            case Sets():
                read = Read(done.change.value.type, done.change.value.span, fact.name)
                assert self._value(read, number + 1, seat) == fact.value, fact
            case Rolls():
                total = self._value(done.roll.total, number, seat)
                assert self._value(fact.dice, number, seat) == total, fact
            case Adds():
                amount = self._value(done.change.value, number, seat)
                assert self._value(fact.amount, number, seat) == amount, fact
                assert fact.total in (None, self._value(fact.to, number + 1, seat)), fact
