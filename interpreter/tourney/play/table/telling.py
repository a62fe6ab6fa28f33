"""How far the room has been told. The game is decided at once, and this lags behind it.

Say Ann's tap ends her semi-final, and the final, which has no player, is fought at once.

    0 s   the dice of her last tilt: the first new beat of a bout never waits
    2 s   she is unhorsed
    5 s   the verdict
    9 s   the bracket moves on, and the finalists come in
    …     the final, its verdict, and only then the champion

Each entry makes an edition of the game, with a script for each bout. The bouts of one scene are
told side by side, and the scenes one after another. Only what the room knows is in a script, so
a secret changes nothing here, not even the timing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import ceil, inf
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

Clock = Callable[[], float]
"""Gives the time in seconds."""

ENTRANCE = 2.4
LONGEST_TURN, LONGEST_ENDING, LONGEST_FINALE = 6.0, 10.0, 30.0
"""Seconds for all that is new in a bout: one that goes on, one that is over, and the very last."""
_TICK = 0.2
"""Beats that fall due within this of each other are sent together."""


class Scene(NamedTuple):
    """A round or, with `after`, something that is shown once that round is over."""

    contest: float
    round: int = 0
    after: int = 0


THE_END = Scene(inf)


class Beat(NamedTuple):
    words: str
    seconds: float
    """How long it stands before the next."""
    is_moment: bool = False


class ShowScript(NamedTuple):
    id: str
    scene: Scene
    beats: Sequence[Beat]
    over: bool
    final: bool = False


class Edition(Protocol):
    """The game after one entry."""

    @property
    def scene(self) -> Scene:
        """The round that it waits in."""

    @property
    def scripts(self) -> Sequence[ShowScript]: ...

    def before(self, scene: Scene) -> Self | None:
        """The game as it stood when that round was drawn, if that can be had."""


E = TypeVar("E", bound=Edition)


@dataclass
class ScriptProgress(Generic[E]):
    script: ShowScript
    told: int = 0
    """How many of its beats."""
    due: float | None = None
    """When the next beat is, or None until its scene begins."""
    done: bool = False
    """Whether it is over, told, and off the stage."""
    last_whole: E | None = None
    """The latest edition of which all its beats were told."""
    dwells: Sequence[float] = ()
    """Each beat's seconds, once they have been cut to fit."""

    @property
    def is_whole(self) -> bool:
        return self.told == len(self.script.beats)

    def fit(self, seconds: float) -> None:
        """Moments give way last: they may have two thirds of the time, and the rest share."""
        beats = self.script.beats
        untold = beats[self.told : -1]
        moments = sum(beat.seconds for beat in untold if beat.is_moment)
        routine = sum(beat.seconds for beat in untold if not beat.is_moment)
        for_moments = min(moments, max(seconds * 2 / 3, seconds - routine))
        for_routine = min(routine, seconds - for_moments)
        scales = {True: for_moments / (moments or 1), False: for_routine / (routine or 1)}
        self.dwells = [beat.seconds * scales[beat.is_moment] for beat in beats[:-1]]
        self.dwells += [beat.seconds for beat in beats[-1:]]

    def begin(self, at: float) -> None:
        """With nothing to tell but a heading, the entrance keeps nobody from their question."""
        waits = not self.script.scene.after and any(beat.seconds for beat in self.script.beats)
        self.due = at + (ENTRANCE if waits else 0)

    def advance(self, now: float) -> None:
        assert self.due is not None
        while not self.is_whole and self.due <= now:
            self.due += self.dwells[self.told]
            self.told += 1
        self.done = self.script.over and self.is_whole and self.due <= now


class Telling(Generic[E]):
    """It begins with all of `edition` told. Call `advance` before reading it."""

    def __init__(self, edition: E, clock: Clock) -> None:
        self._clock, self._since = clock, clock()
        self.latest = self.tables = edition
        """`tables` is the latest edition that has no result which is still to be told."""
        self._later: list[E] = []
        self._looked_up: Scene | None = None
        self.progress = {script.id: self._as_told(script) for script in edition.scripts}
        self.advance()

    def _as_told(self, script: ShowScript) -> ScriptProgress[E]:
        return ScriptProgress(script, len(script.beats), self._since, done=script.over)

    @property
    def scene(self) -> Scene:
        unfinished = (each.script.scene for each in self.progress.values() if not each.done)
        return min(unfinished, default=self.latest.scene)

    @property
    def on_stage(self) -> list[ScriptProgress[E]]:
        scene = self.scene
        return [p for p in self.progress.values() if p.script.scene == scene and not p.done]

    @property
    def is_behind(self) -> bool:
        return self.tables is not self.latest or not all(p.is_whole for p in self.progress.values())

    @property
    def round_goes_on(self) -> bool:
        """Whether the room can see that a bout of its round is still waiting for somebody."""
        return any(each.is_whole and not each.script.over for each in self.on_stage)

    def has_told(self, script: ShowScript) -> bool:
        """Whether the room has heard all of it, and nothing in it has been taken back since."""
        if not (progress := self.progress.get(script.id)) or script.scene > self.scene:
            return False
        return min(progress.told, _in_common(script, progress.script)) == len(script.beats)

    def follow(self, edition: E) -> None:
        """Takes in the game after an entry."""
        self.advance()
        now, worth_telling = self._clock(), self._worth_telling(edition)
        earlier, self.progress = self.progress, {}
        for script in edition.scripts:
            progress = earlier.get(script.id)
            if progress and progress.script == script:
                self.progress[script.id] = progress
            elif script.over and (progress.done if progress else script.id not in worth_telling):
                self.progress[script.id] = self._as_told(script)
            else:
                progress = _revised(progress, script, now) if progress else ScriptProgress(script)
                progress.fit(_seconds_for(script, edition))
                self.progress[script.id] = progress
        self.latest, self._since, self._looked_up = edition, now, None
        self._later.append(edition)
        self.advance()

    def _worth_telling(self, edition: E) -> set[str]:
        """Of the bouts that began and ended with one entry, only finals and the last round are."""
        new = [s for s in edition.scripts if s.over and s.scene > self.latest.scene]
        last = max((script.scene for script in new if not script.scene.after), default=None)
        return {s.id for s in new if s.final or s.scene.after or s.scene == last}

    def hurry(self) -> None:
        """Goes to the end of what is being told or, if it is there already, to the next scene."""
        self.advance()
        now, on_stage = self._clock(), self.on_stage
        for progress in [each for each in on_stage if not each.is_whole] or on_stage:
            progress.due = now if progress.is_whole else now + progress.dwells[-1]
            progress.told = len(progress.script.beats)
        self.advance()

    def advance(self) -> None:
        now = self._clock()
        while on_stage := self.on_stage:
            for progress in on_stage:
                if progress.due is None:
                    progress.begin(self._since)
                progress.advance(now)
            if not all(progress.done for progress in on_stage):
                break
            self._since = max(self._since, *(progress.due or 0 for progress in on_stage))
        scene = self.scene
        for progress in self.progress.values():
            if progress.is_whole and progress.script.scene <= scene:
                progress.last_whole = self.latest
        self._move_tables(scene)

    def _move_tables(self, scene: Scene) -> None:
        for at in reversed(range(len(self._later))):
            if (edition := self._later[at]).scene <= scene and self._has_caught_up(edition):
                self.tables, self._later = edition, self._later[at + 1 :]
                break
        # A round that nobody was asked about has no edition of its own.
        if self.tables.scene != scene and not scene.after and self._looked_up != scene:
            self.tables, self._looked_up = self.latest.before(scene) or self.tables, scene

    def _has_caught_up(self, edition: E) -> bool:
        """A turn is waited for as an ending is, or early news would show that a bout goes on.

        A new round's tables come in with it, before its first turns are told.
        """
        if not all(self.has_told(script) for script in edition.scripts if script.over):
            return False
        if edition.scene != self.tables.scene:
            return True
        # This goes by the number of beats, since a last line may have grown since.
        told = {id: progress.told for id, progress in self.progress.items()}
        return all(told.get(script.id, 0) >= len(script.beats) for script in edition.scripts)

    def seconds_to_next(self) -> float:
        """Until something more is told. It is infinite if nothing is left."""
        waiting = (p.due for p in self.on_stage if p.script.over or not p.is_whole)
        due = min((each for each in waiting if each is not None), default=None)
        return inf if due is None else max(0, ceil(due / _TICK) * _TICK - self._clock())


def _in_common(one: ShowScript, other: ShowScript) -> int:
    """How many beats they begin with alike."""
    pairs = zip(one.beats, other.beats, strict=False)
    return len(list(takewhile(lambda pair: pair[0].words == pair[1].words, pairs)))


def _revised(progress: ScriptProgress[E], script: ShowScript, now: float) -> ScriptProgress[E]:
    """What was undone is untold at once. A bout that was waiting for news goes on at once."""
    told = min(progress.told, _in_common(progress.script, script))
    goes_on = progress.due is not None and (progress.is_whole or told < progress.told)
    return ScriptProgress(
        script, told, now if goes_on else progress.due, False, progress.last_whole
    )


def _seconds_for(script: ShowScript, edition: Edition) -> float:
    if not script.over:
        return LONGEST_TURN
    return LONGEST_FINALE if edition.scene == THE_END and script.final else LONGEST_ENDING
