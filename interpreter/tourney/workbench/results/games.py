"""Starting a saved game from the page, and saying what one is of and how far it has got."""

import os
import warnings
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from tourney.api.game import resumed
from tourney.api.rules import Rules, checked_seed
from tourney.api.single_bouts import own_player, with_players
from tourney.model.entrants import Entrant
from tourney.output.tournament.stage import round_of
from tourney.play.visibility.view import View
from tourney.play.visibility.viewers import Viewer
from tourney.spelling import counted

Wishes = Collection[str]
"""With `pause`, every bout waits for the GM. With `roll`, nobody's dice are rolled for them."""


def start(
    rules: Rules,
    entrants: Sequence[Entrant] | None,
    fill: int | None,
    seed: int | None,
    save: str,
    wishes: Wishes,
) -> None:
    if "roll" in wishes:
        entrants, fill = _all_played(rules._field(entrants, fill, checked_seed(seed))), None
    # With no player to wait for, it would be over at once, so it waits for the GM.
    has_players = any(each.player or rules.challenge for each in entrants or ())
    pause = "pause" in wishes or not has_players
    rules.play(entrants, fill=fill, seed=seed, save=save, pause=pause).close()


def start_bout(
    rules: Rules, seated: Sequence[Entrant], seed: int | None, save: str, wishes: Wishes
) -> None:
    played = _all_played(seated) if "roll" in wishes else with_players(seated)
    rules.play_bout(*played, seed=seed, save=save, pause="pause" in wishes).close()


def _all_played(entrants: Sequence[Entrant]) -> list[Entrant]:
    return [each if each.player else own_player(each) for each in entrants]


class GameSummary(NamedTuple):
    title: str
    finished: bool
    progress: str


def summary(file: str) -> GameSummary:
    """The game is only read, so it may be in play meanwhile."""
    found = os.stat(file) if os.path.isfile(file) else None
    return _summary(os.path.abspath(file), found and (found.st_mtime_ns, found.st_size))


@lru_cache(maxsize=256)
def _summary(path: str, _version: object) -> GameSummary:
    with warnings.catch_warnings(action="ignore"), resumed(path, read_only=True) as game:
        view = game._view(Viewer.AUDIENCE)
    rules = view.whole.festival
    progress = _outcome(view) if view.finished else _position(view)
    return GameSummary(rules.origin.title or rules.name, view.finished, progress)


def _position(view: View) -> str:
    if view.single_bout:
        return "A single bout, under way."
    fought = sum(len(contest.bouts) for contest in view.reached)
    contest = f"{view.contest.rules.title}, " if view.contest else ""
    so_far = f"{counted(fought, 'bout')} fought" if fought else "No bout is over yet"
    return f"{contest}{round_of(view.coming[0])}. {so_far}."


def _outcome(view: View) -> str:
    if view.success is not None:
        return "The party succeeded." if view.success else "The party failed."
    winner = view.champion or view.winner
    return f"Won by {winner}." if winner else "It had no single winner."
