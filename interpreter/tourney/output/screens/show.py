"""What the room is shown: each bout as far as it has been told, and what comes between them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tourney.model.events import Event, Said
from tourney.model.expressions import Read
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.values import Kind, Number, Value
from tourney.output.bout.event_grouping import mentions, printed
from tourney.output.bout.verdicts import verdict
from tourney.output.data.bouts import Data
from tourney.output.screens import beats, boards, bouts, results
from tourney.output.screens.beats import ToldLine
from tourney.output.screens.moments import moments_in
from tourney.output.screens.screens import emblems_of
from tourney.output.words import safe, titled
from tourney.play.table.midway import seats_after
from tourney.play.table.screen_view import CardView, SeatView
from tourney.play.table.telling import Beat, Scene, ShowScript
from tourney.play.visibility.counters import Size
from tourney.play.visibility.view import View

_SECONDS = {"heading": 0.0, "figures": 1.7, "sentence": 1.1, "gain": 1.1}
_MOMENT, _VERDICT, _LAST_TABLE, _CROWNING = 3.0, 3.5, 6.0, 7.0
_TRACK_AHEAD = 8
"""How far the track reaches past the leader, since the rules need have no finishing line."""
_LONGEST_DETAIL = 40
"""A verdict that goes on for more letters than this only lists what the stage shows."""


class StagedBout:
    """A bout as the room knows it, which can be drawn at any beat."""

    def __init__(self, bout: CardView, card: Data, earlier: "StagedBout | None" = None) -> None:
        """`card` is its data when all is told, and `earlier` the same bout before this entry."""
        self._bout, self._whole, self._lines = bout, card, beats.lines_of(bout.story)
        self._story_ends = _end_of_the_story(self._lines, bout.story.events)
        self.begun, self.number = bout.begun, card["number"]
        self.names = {seat.name for seat in bout.seats}
        self._last_scene: dict[int, Data] = {}
        self._pauses: dict[int, Sequence[SeatView]] = {
            lines: seats
            for lines, seats in (earlier._pauses.items() if earlier else ())
            if lines < len(self._lines)
        }
        """The seats each time that the bout has waited, by how many lines it had then."""
        if bout.waiting_for:
            self._pauses[len(self._lines)] = bout.seats

    def is_still(self, bout: CardView, card: Data) -> bool:
        return bout.story is self._bout.story and (bout.scene, card) == (
            self._bout.scene,
            self._whole,
        )

    @cached_property
    def _moments(self) -> dict[int, Data]:
        """By line."""
        found, events = moments_in(self._bout), self._bout.story.events
        return {
            at: _credited(found[event], safe(events[event].who or ""))
            for at, line in enumerate(self._lines)
            for event in line.events
            if event in found
        }

    @cached_property
    def script(self) -> ShowScript:
        bout, moments = self._bout, self._moments
        told = [
            Beat(line.html, self._seconds(at), at in moments) for at, line in enumerate(self._lines)
        ]
        if over := not bout.waiting_for:
            # Not the verdict itself: a pair of a team's has none until every pair is over.
            told.append(Beat("The end", _VERDICT))
        return ShowScript(bout.id, bout.scene, told, over, bout.fixture.final)

    def _seconds(self, line: int) -> float:
        if line in self._moments:
            return _MOMENT
        return _SECONDS[self._lines[line].kind] if line < self._story_ends else 0

    def _seats(self, told: int) -> Sequence[SeatView]:
        if told >= len(self.script.beats):
            return self._bout.seats
        seats = seats_after(self._bout, self._lines[told - 1].events.stop if told else 0)
        paused = [then for lines, then in self._pauses.items() if lines <= told]
        return list(map(_with_hands, seats, paused[-1])) if paused else seats

    def card(self, told: int) -> Data:
        """Its card after that many beats, with nothing to show whether the bout is over."""
        if told >= len(self.script.beats):
            return self._whole
        so_far = replace(self._bout, seats=self._seats(told), ended=())
        card = bouts.card(so_far, emblems_of(so_far.contest))
        if series := card["series"]:
            card["series"] = series | {"after": series["before"]}
        lines = self._whole["beats"][:told]
        return card | {"over": False, "waiting": "", "beats": lines, "settled": ""}

    def scene(self, told: int) -> Data:
        """Its card, and what only the room draws: the table, the tallies and the moments."""
        if told not in self._last_scene:
            self._last_scene = {told: self._scene(told)}
        return self._last_scene[told]

    def _scene(self, told: int) -> Data:
        card, rules, seats = self.card(told), self._bout.contest.rules, self._seats(told)
        drawn = self._fighters(seats, min(told, self._story_ends))
        sides = [
            side | {"seats": [seat | drawn[seat["name"]] for seat in side["seats"]]}
            for side in card["sides"]
        ]
        tallies = {
            name: value
            for name, value in seats[0].counters.items()
            if rules.counters[name].shared == "bout"
            if isinstance(value, Number) and not isinstance(value, bool)
        }
        news = [at for at, line in enumerate(self._lines[:told]) if line.kind != "heading"]
        return card | {
            "sides": sides,
            "challenge": bool(rules.challenge),
            "tallies": [[safe(titled(name)), printed(value)] for name, value in tallies.items()],
            "notes": bouts.figures(_without(seats[0].counters, *tallies), rules, shared=True),
            "beats": list(self._log(card["beats"][: self._story_ends])),
            "entrance": not news and not card["over"],
            "moment": self._moment(news[-1]) if news and not card["over"] else None,
            "headline": card["verdict"] and self._short_verdict(),
        }

    def _fighters(self, seats: Sequence[SeatView], lines: int) -> dict[str, Data]:
        """By name: each one's score, their place on the track, and what lies in front of them."""
        rules, events = self._bout.contest.rules, self._bout.story.events
        board, lead = boards.tokens(self._lines, lines, events), _lead_of(rules)
        scores = [seat.counters.get(lead) for seat in seats]
        furthest = max([0, *(score for score in scores if isinstance(score, Number))])
        has_a_track = lead != POINTS and lead == _judged_on(rules)
        is_under_way = lines < self._story_ends or bool(self._bout.waiting_for)
        drawn = {}
        for seat, score in zip(seats, scores, strict=True):
            tokens = board.get(seat.name, [])
            if is_under_way and not seat.left:
                tokens = boards.with_hidden_dice(tokens, seat, rules, self._lines[:lines], events)
            if held := _hand_shown(seat, rules):
                tokens = boards.with_hand(tokens, held, events)
            unlisted = [*rules.packs, *([lead] if lead == POINTS or has_a_track else [])]
            if any(token["cards"] for token in tokens):
                unlisted += [name for name in seat.counters if rules.counters[name].secret]
            drawn[safe(seat.name)] = {
                "points": bouts.figure(score),
                "along": _along(score, furthest) if has_a_track else None,
                "notes": bouts.figures(_without(seat.counters, *unlisted), rules, shared=False),
                "tokens": tokens,
            }
        return drawn

    def _log(self, told: Sequence[Data]) -> Iterator[Data]:
        """The room reads only sentences, the rounds that have some, and the latest heading."""
        lines, events = self._lines[: len(told)], self._bout.story.events
        headings = [at for at, line in enumerate(lines) if line.kind == "heading"]
        unread = {at for at, line in enumerate(lines) if _is_on_the_board(line, events)}
        unread.update(at for at in headings[:-1] if lines[at].line.depth)
        rounds = [at for at in headings if not lines[at].line.depth]
        unread.update(at for at, end in pairwise(rounds) if unread.issuperset(range(at + 1, end)))
        for at, beat in enumerate(told):
            moment = self._moments.get(at)
            yield beat | ({"moment": moment["kind"]} if moment else {"unread": at in unread})

    def _moment(self, at: int) -> Data | None:
        return self._moments[at] | {"line": at} if at in self._moments else None

    def _short_verdict(self) -> str:
        whole = verdict(self._bout.ended, self._bout.contest.rules)
        is_long = len(whole.detail) > _LONGEST_DETAIL
        return safe(str(whole._replace(detail=".") if is_long else whole))


def _is_on_the_board(line: ToldLine, events: Sequence[Event]) -> bool:
    """Figures, and cards that are dealt to somebody face down."""
    own = events[line.events.start : line.events.stop]
    is_a_deal = any(isinstance(event, Said) and event.who and event.face_down for event in own)
    return line.kind == "figures" or is_a_deal


def _end_of_the_story(lines: Sequence[ToldLine], events: Sequence[Event]) -> int:
    """An account ends by going over every secret draw. The room only has the hands turned up."""
    recap = (at for at, e in enumerate(events) if type(e) is Said and e.late and not e.rule)
    begins = next(recap, len(events))
    return next((at for at, line in enumerate(lines) if begins in line.events), len(lines))


def _hand_shown(seat: SeatView, rules: Ruleset) -> list[Value]:
    """What is in their secret lists, which the room sees once the bout is over."""
    own = (c for c in rules.counters.values() if c.secret and not c.shared)
    lists = (seat.counters.get(counter.name) for counter in own if counter.name not in rules.packs)
    return [card for held in lists if type(held) is tuple for card in held]


def _with_hands(seat: SeatView, then: SeatView) -> SeatView:
    """The story does not tell of a secret hand, so its size stays as it last stood."""
    sizes = {name: held for name, held in then.counters.items() if isinstance(held, Size)}
    known = {**sizes, **seat.counters}
    order = [name for name in {**then.counters, **known} if name in known]
    return seat._replace(counters={name: known[name] for name in order})


def _credited(moment: Data, who: str) -> Data:
    """It has to say whose it is, since there may be sixteen bouts on show."""
    has_a_sentence = moment["why"] and moment["kind"] != "rare"
    is_clear = has_a_sentence or mentions(f"{moment['words']} {moment['why']}", who)
    return moment | {"who": who, "named": "" if is_clear else who}


def _lead_of(rules: Ruleset) -> str:
    """The counter to draw large: what the bout is judged on, or else points.

    With neither, it is their only stock of something, such as lives or dice, if they have one.
    """
    if judged_on := _judged_on(rules):
        return judged_on
    if rules.challenge or POINTS in rules.counters:
        return POINTS
    own = (c for c in rules.counters.values() if not (c.shared or c.secret or c.carry))
    stocks = [c.name for c in own if c.type.kind is Kind.NUMBER and not bouts.is_nothing(c.start)]
    return stocks[0] if len(stocks) == 1 else POINTS


def _judged_on(rules: Ruleset) -> str:
    test = rules.winner[0].of if rules.winner else None
    if isinstance(test, Read) and not test.who and test.name in rules.counters:
        return test.name if rules.counters[test.name].shared != "bout" else ""
    return ""


def _along(score: object, furthest: Number) -> float | None:
    if not isinstance(score, Number):
        return None
    return round(float(max(score, 0) / (furthest + _TRACK_AHEAD)), 3)


def _without(counters: Mapping[str, object], *names: str) -> Data:
    shown = ((name, value) for name, value in counters.items() if value != Size(0))
    return {name: value for name, value in shown if name not in names}


class Interlude(NamedTuple):
    """A stage's last table or, with `crowns`, the end of one of a festival's contests."""

    contest: View
    stage: str
    scene: Scene
    crowns: bool

    @property
    def script(self) -> ShowScript:
        beat = Beat(self.stage, _CROWNING if self.crowns else _LAST_TABLE)
        return ShowScript(repr(self.scene), self.scene, [beat], over=True)

    def data(self) -> Data:
        view, emblems = self.contest, emblems_of(self.contest)
        table = results.fragment([results.last_table(view, self.stage)], emblems)
        if not self.crowns:
            return {"title": safe(f"{titled(self.stage)}: how it ended"), "table": table}
        name = view.record.outcome.champion or ""
        return {
            "title": safe(view.rules.title),
            "table": table,
            "crowned": {
                "finished": True,
                "label": safe(f"Winner of {view.rules.title}"),
                "champion": {"name": safe(name), "emblem": emblems.get(name, "")},
                "verdict": safe(f"Nobody wins {view.rules.title}."),
            },
        }


def interludes(game: View) -> Iterator[Interlude]:
    """One for each stage that is over, but for a lone contest's last, which has the champion."""
    for number, view in enumerate(game.reached):
        stages = view.record.outcome.stages
        for stage in stages:
            is_last = stage is stages[-1]
            if stage.bouts and (not is_last or (view.finished and game.festival)):
                ended = max(view.rounds[bout.fixture] for bout in stage.bouts)
                yield Interlude(view, stage.stage.name, Scene(number, ended, 1), is_last)
