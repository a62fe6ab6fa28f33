"""Two games that differ only in a secret, and all that a player can be shown of each."""

import json
from contextlib import ExitStack, suppress
from itertools import takewhile
from math import inf
from operator import eq

from tourney import Refused, Viewer
from tourney.api.table import OPEN_REPORTS, Action, Table, practice
from tourney.output.data.events import event_data

PARTS = ({}, {"bout": 1}, {"round": "last"})


def open_results(game):
    """What the room sees happen, picked from the GM's own record by the manual's definition.

    That is what each roll came to, each choice, who took each step that is not quiet, the
    winners, the draw, the places in a finished stage, and what is being asked.
    """
    report, view = game.report(Viewer.GM).data(), game.view(Viewer.GM)
    quiet = {
        step.name
        for each in (*game._position.earlier, game._position)
        for step in each.game.rules.every_step()
        if step.quiet and not (step.roll or step.decision or step.ending)
    }

    def seen(events):
        rolled = {event["what"] for event in events if event["kind"] == "roll"}
        return [
            (e["kind"], e["rule"], e["who"], _outcome(e))
            for e in events
            if e["kind"] != "ruling" and e["rule"] not in quiet
            if not _is_modifier(e, events) or (e["value"] and e["what"] in rolled)
        ]

    found = [view["coming"], {**(view["prompt"] or {}), "default": None}]
    machine = game._position.machine
    for paused in game._position.open.values():
        legs = machine.legs_with(paused.bout)
        found += [seen(list(map(event_data, machine.events(leg)))) for leg in legs]
    for contest in report.get("contests", [report]):
        stages = contest["stages"]
        for stage in stages:
            found += [(b["contestants"], b["places"], b["out"]) for b in stage["bouts"]]
            found += [seen(bout["events"]) for bout in stage["bouts"]]
            if contest["finished"] or stage is not stages[-1]:
                found.append([(line["name"], line["rank"]) for line in stage["standings"]])
        found.append(seen(contest["ceremony"]))
        found.append([refusal["name"] for refusal in contest["refused"]])
    return found


def _outcome(event):
    if event["kind"] == "roll":
        return event.get("value", sorted(event.get("dice", ())))
    return event["value"] if event["kind"] == "choice" else None


def _is_modifier(event, events):
    after = events[events.index(event) + 1 :][:1]
    is_counter = event.get("what") != event["rule"] and "working" in event
    return event["kind"] == "add" and not is_counter and any(e["kind"] == "ruling" for e in after)


def shown(game, viewer, asking=("standings", "bouts", "bracket")):
    """Every report, in every format, and the answer to each question."""
    found, results = {"view": json.dumps(game.view(viewer))}, {"prompt": game.prompt(viewer)}
    for part in PARTS:
        with suppress(ValueError):
            results[f"report {part}"] = game.report(viewer, **part)
    for line in asking:
        try:
            results[line] = game.enter(line, viewer)
        except Refused as refusal:
            found[line] = str(refusal)
    for name, result in results.items():
        for format in result.formats if result else ():
            if format in ("text", "json") or name == "report {}":
                found[name, format] = result.render(format, verbose=True)
    return found | {"aloud": results["report {}"].text(verbose=True, aloud=True)}


class WatchedTable:
    """A table whose room is watching, on a clock that moves only from one beat to the next."""

    def __init__(self, game):
        self.now, self._watching = 0.0, ExitStack()
        self.table = Table(game, lambda: self.now)
        self._watching.enter_context(self.table.room.watched_by(Viewer.AUDIENCE))

    def all_that_is_sent(self, viewers, odds):
        """Yields each viewer's whole screen at every beat that is due, with its time, and all
        that they can ask for at the first beat and at the last.
        """
        table = self.table
        # The GM's is drawn first, so that whatever is cached of it could reach the others.
        table.screen(Viewer.GM)
        if table.room.seconds_to_next() < inf:
            yield from self._asked_for(viewers)
        while True:
            for viewer in viewers:
                yield viewer, "screen", self.now, table.screen(viewer, True, with_show=True)
            if (seconds := table.room.seconds_to_next()) == inf:
                break
            self.now += seconds + 1e-6
        yield from self._asked_for(viewers)
        for of in odds:
            table.act(Action(form="odds for the room", values={"of": of}), Viewer.GM)
            if job := table.odds_to_find():
                job[1](job[0]())
            yield Viewer.AUDIENCE, f"odds of {of}", table.screen(Viewer.AUDIENCE)["odds"]

    def _asked_for(self, viewers):
        table = self.table
        for viewer in viewers:
            for ticket, line in _handles(table.screen(viewer, True)):
                for report in OPEN_REPORTS:
                    yield (
                        viewer,
                        report,
                        line,
                        table.act(Action(ticket, line, report=report), viewer),
                    )
            with suppress(Refused):
                bout = practice.begin(table, viewer, seed=1)
                # Another process plays it, and is given nothing but these arguments.
                yield viewer, "practice", practice.turn(table, bout, Action(), viewer).args[:2]


def _handles(screen):
    """The tickets and lines that a screen can ask with: its bouts, and a few of their answers."""
    yield screen.get("ticket", ""), ""
    for card in (screen[id] for id in screen["bouts"]):
        yield card.get("ticket", ""), card["id"]
        for asked in card.get("questions", ()):
            lines = [each["line"] for each in asked.get("cards") or asked.get("options", ())]
            lines += map(" ".join, asked.get("ways", ()))
            for line in dict.fromkeys(["", *lines[:1], *lines[-1:]]):
                yield asked["ticket"], line


def _assert_same(one, other, *what):
    alike = sum(takewhile(bool, map(eq, one, other)))
    at = max(0, alike - 200)
    assert one == other, (*what, one[at : at + 400], other[at : at + 400])


class Twins:
    """The second game is given the secrets. Both are given every other line."""

    def __init__(self, games, viewers, screens=False):
        self.games, self.viewers = games, viewers
        self.tables = [WatchedTable(game) for game in self.games] if screens else []
        self.sent = []
        """All that the first table has sent to the viewers, as it was compared."""
        self.compared = 0
        """How many comparisons were made while the GM's reports of the two games differed."""

    def enter(self, line, secret=False):
        """Enters a line. Returns False if the games' public results now differ."""
        taken = [self._enter(game, line) for game in self.games[secret:]]
        self.redraw()
        return len(set(taken)) == 1 and open_results(self.games[0]) == open_results(self.games[1])

    def redraw(self):
        for each in self.tables:
            each.table._redraw()

    @staticmethod
    def _enter(game, line):
        try:
            return bool(game.enter(line, Viewer.TABLE))
        except Refused:
            return False

    def assert_alike(self, room_odds=(), **asking):
        one, other = self.games
        for viewer in self.viewers:
            _assert_same(one.news(viewer).text(), other.news(viewer).text(), viewer)
            expected, found = (shown(game, viewer, **asking) for game in self.games)
            for name in expected | found:
                _assert_same(expected.get(name, ""), found.get(name, ""), viewer, name)
        sent = (each.all_that_is_sent(self.viewers, room_odds) for each in self.tables)
        for (*what, expected), (*also, found) in zip(*sent, strict=True):
            assert what == also
            _assert_same(json.dumps(expected), json.dumps(found), *what)
            self.sent.append((what[1], expected))
        self.compared += one.report(Viewer.GM).data() != other.report(Viewer.GM).data()
