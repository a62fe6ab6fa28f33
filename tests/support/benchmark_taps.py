"""The server's CPU time for a tap, for the benchmark's `taps`. Any version since 2 can run it.

    python tests/support/benchmark_taps.py [RULES [TAPS]]

A tap is entered and saved, and then 12 phones, the GM and the room are each given their news. It
prints each tap's seconds as JSON. A seed picks who taps, so every version plays the same game.
"""

import gc
import json
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from random import Random

import tourney
from tourney import Viewer
from tourney.api.table import Action, Table
from tourney.web import serving
from tourney.web.table import network
from tourney.web.table.host import Host
from tourney.web.table.keys import Keys

PLAYERS = [f"P{number}" for number in range(12)]


def taps(name, save):
    rules = tourney.load(name, options={"foul_limit": 1000} if name == "joust" else {})
    field = [rules.entrant(f"Ser {player}", player=player) for player in PLAYERS]
    with rules.play(field, fill=32, seed=1, save=save) as game:
        table, random = Table(game), Random(1)
        keys, room = Keys(save, table.identity), getattr(table, "room", None)
        host = Host(table, keys, None, getattr(network, "Reach", lambda: list)())

        def news():
            for viewer in (Viewer.GM, Viewer.AUDIENCE, *PLAYERS):
                host.watch(keys.of(viewer), ())

        with room.watched_by(Viewer.AUDIENCE) if room else nullcontext():
            while not game.finished:
                while room and room.controls()["hurry"]["behind"]:
                    table.act(Action(form="hurry the room"), Viewer.GM)
                news()
                screens = {player: table.screen(player) for player in PLAYERS}
                asked = [
                    (player, question["ticket"])
                    for player, screen in screens.items()
                    for bout in screen["bouts"]
                    for question in screen[bout].get("questions", ())
                ]
                player, ticket = random.choice(asked)
                began = time.process_time()
                reply = host.act(keys.of(player), Action(ticket=ticket))
                news()
                yield time.process_time() - began
                assert "said" in reply, reply


def main(name="joust", count="150"):
    # As the command does.
    gc.set_threshold(100_000)
    gc.freeze()
    getattr(serving, "collect_garbage_in_small_steps", lambda: None)()
    with tempfile.TemporaryDirectory() as folder:
        made = taps(name, str(Path(folder, "night.save")))
        print(json.dumps([seconds for _, seconds in zip(range(int(count)), made, strict=False)]))
        made.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
