"""The table's own server. It has no route to the workbench, or to any file of the GM's."""

import json
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import flask
from jsonschema import Draft7Validator

import tourney
from tourney import Game, TourneyError, Viewer
from tourney.api.basics import limits
from tourney.api.table import STYLES, Action, Table
from tourney.web import serving
from tourney.web.lanes import Lane, Reply
from tourney.web.table import network
from tourney.web.table.host import WAITING, Host, UnknownKey
from tourney.web.table.keys import Keys

PORT = 8751
_TEXT = {"type": "string", "maxLength": 20_000}
_ACTION = dict.fromkeys(("ticket", "line", "form", "report"), _TEXT)
_ACTION |= {"values": {"type": "object", "additionalProperties": _TEXT}}
_REQUEST = Draft7Validator(
    {
        "type": "object",
        "properties": {
            "have": {"type": "string"},
            "action": {"type": "object", "properties": _ACTION, "additionalProperties": False},
            "hints": {"type": "boolean"},
            "replace": _TEXT,
        },
    }
)


@contextmanager
def table(
    opened: Callable[[], Game], port: int | None, lan: bool, stop: Callable[[], None]
) -> Iterator[Host]:
    """Serves a game, and closes it at the end. `stop` is called if the GM asks for that."""
    with ExitStack() as stack:
        # A port that was asked for comes first, so that no save is made if it cannot be had.
        asked = None if port is None else stack.enter_context(serving.listening(port, lan))
        game = stack.enter_context(opened())
        shared = Table(game)
        keys = Keys(str(game.file), shared.identity)
        listener = asked or stack.enter_context(_usual(keys.port or PORT, lan))
        keys.port = listener.getsockname()[1]
        lane = Lane(_prepare)
        stack.callback(lane.stop)
        addresses = network.addresses if lan else list
        host = Host(shared, keys, lane, addresses)
        stack.enter_context(
            serving.in_the_background(
                application(host, keys.port, addresses, stop),
                listener,
                threads=WAITING + 20,
                connection_limit=5 * WAITING,
                max_request_body_size=limits.TABLE_REQUEST_BYTES,
                channel_timeout=2 * limits.WORK_SECONDS,
            )
        )
        stack.callback(lane.refuse)
        stack.callback(host.close)
        yield host


def _prepare() -> None:
    import_module("tourney.play.advice.hints")


def _usual(port: int, lan: bool) -> socket.socket:
    with suppress(TourneyError):
        return serving.listening(port, lan)
    return serving.listening(0, lan)


def _request() -> Any:
    """Raises ValueError for anything that the page would not send."""
    sent = serving.sent_json()
    if not _REQUEST.is_valid(sent):
        raise ValueError("this is not a request of the table's")
    # Raises for a lone surrogate, which JSON can hold and a save cannot.
    json.dumps(sent, ensure_ascii=False).encode()
    return sent


def application(
    host: Host, port: int, addresses: Callable[[], list[str]], stop: Callable[[], None]
) -> flask.Flask:
    app, rate = serving.application("table", port, addresses, styles=STYLES), network.RateLimit()

    @app.before_request
    def not_too_often() -> tuple[Reply, int, dict[str, str]] | None:
        if rate.allows((host.holder(serving.sent_key()), flask.request.remote_addr)):
            return None
        return {"refusal": "That is too much at once. Wait a moment."}, 429, {"Retry-After": "1"}

    @app.errorhandler(UnknownKey)
    def unknown(_: UnknownKey) -> tuple[Reply, int]:
        return {"refusal": "This link does not work. Ask the GM for a new one."}, 403

    @app.errorhandler(TourneyError)
    def unsaved(fault: TourneyError) -> Reply:
        return {"refusal": f"The links could not be saved: {fault.problems[0].message}."}

    @app.post("/private/<any(watch, act, arrange, stop):name>")
    def work(name: str) -> Reply | tuple[Reply, int]:
        if (viewer := host.holder(serving.sent_key())) is None:
            raise UnknownKey
        try:
            sent = _request()
        except ValueError:
            return {"refusal": "The table cannot read that. Type it afresh."}, 400
        if name == "watch":
            return host.watch(serving.sent_key(), set(sent.get("have", "").split()))
        if name == "act":
            return host.act(serving.sent_key(), Action(**sent.get("action", {})))
        if name == "arrange":
            return host.arrange(serving.sent_key(), sent.get("hints"), sent.get("replace"))
        if viewer is not Viewer.GM:
            return {"refusal": "Only the GM can do that."}
        host.close()
        stop()
        return {}

    return app


class Tables:
    """The games that have been opened from the workbench, each on a port of its own."""

    def __init__(self, folder: Path, lan: bool) -> None:
        self._folder, self._lan, self._lock = folder, lan, threading.Lock()
        self._open: dict[Path, tuple[Host, ExitStack]] = {}

    def open(self, save: str) -> str:
        """Gives the GM's link."""
        path = (self._folder / save).resolve()
        with self._lock:
            if path not in self._open:
                stack, opened = ExitStack(), partial(tourney.resume, path)
                stop = partial(self._close_soon, path)
                self._open[path] = stack.enter_context(table(opened, None, self._lan, stop)), stack
            return self._open[path][0].link(Viewer.GM)

    def _close_soon(self, path: Path) -> None:
        """A server cannot be stopped from one of its own threads."""
        threading.Thread(target=self.close, args=[path]).start()

    def close(self, *paths: Path) -> None:
        """Those games, or else all."""
        with self._lock:
            for path in {*(paths or self._open)} & {*self._open}:
                self._open.pop(path)[1].close()
