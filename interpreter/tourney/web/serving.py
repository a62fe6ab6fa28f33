"""What both servers do: listen, refuse another Host or Origin, and stop when asked."""

import errno
import gc
import logging
import secrets
import signal
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import flask
from waitress import wasyncore
from waitress.server import create_server
from werkzeug import Response

from tourney import Place
from tourney.api.basics import error, parse_json, safe
from tourney.web.public_url import PublicUrl

LOOPBACK = "127.0.0.1"
_WEB = Path(__file__).parent
_ANY_PORT = "if another tourney is open, stop it; or give  --port 0  for any free port"
_ADVICE = (
    "For distant players, the GM starts tourney with --public-url and this address, "
    "and points the proxy or tunnel at the port that tourney then names."
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
}
_ADDED_BY_PROXIES = (
    *("Forwarded", "Via", "X-Real-IP"),
    *("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"),
)
_unused_tickets: dict[tuple[int, str], str] = {}
"""By port, so that a table cannot give out the link of the workbench that opened it."""


def for_one_use(link: str) -> str:
    """An address that redirects to `link` once. Other accounts can read a browser's arguments."""
    ticket = secrets.token_urlsafe(16)
    _unused_tickets[urlsplit(link).port or 80, ticket] = link
    return urljoin(link, f"/open/{ticket}")


def sent_key() -> str:
    return flask.request.headers.get("Authorization", "").removeprefix("Bearer ")


def by_proxy(public: PublicUrl | None = None) -> bool:
    """Whether the request shows signs of a proxy. Every peer is then 127.0.0.1.

    Anyone can forge a sign, and a proxy may leave none. So this is only ever a reason to refuse.
    """
    headers = flask.request.headers
    if public and (
        public.is_host(headers.get("Host", "")) or flask.request.origin == public.origin
    ):
        return True
    # No browser speaks HTTP/1.0. Unless told otherwise, nginx does, and adds no header.
    is_old = flask.request.environ["SERVER_PROTOCOL"] == "HTTP/1.0"
    return is_old or any(name in headers for name in _ADDED_BY_PROXIES)


def listening(port: int, lan: bool = False, hint: str = _ANY_PORT) -> socket.socket:
    try:
        return socket.create_server(("" if lan else LOOPBACK, port))
    except OSError as fault:
        why = "another program has it" if fault.errno == errno.EADDRINUSE else "it is not allowed"
        raise error(
            "bad-value", f"port {port} cannot be used: {why}", Place("--port"), hint
        ) from None


def application(
    name: str,
    port: int,
    addresses: Callable[[], Iterable[str]] | None = None,
    public: PublicUrl | None = None,
    **page: object,
) -> flask.Flask:
    """Serves the page and scripts in the folder `name`, under loopback, `addresses` or `public`.

    With neither of those, it is for this machine alone, and refuses what a proxy passes on.
    """
    app = flask.Flask(__name__, static_folder=None, template_folder=_WEB)
    app.jinja_env.filters["printable"] = safe

    def among(host: str, names: Iterable[str]) -> bool:
        return any(host == f"{each}:{port}".removesuffix(":80") for each in names)

    def origins_for(host: str) -> list[str | None]:
        """The Origins that may come with that Host. A proxy may have rewritten it to loopback."""
        if among(host, (LOOPBACK, "localhost")):
            return [None, f"http://{host}", public.origin if public else None]
        if public and public.is_host(host):
            return [None, public.origin]
        return [None, f"http://{host}"] if addresses and among(host, addresses()) else []

    @app.before_request
    def only_its_own_page() -> flask.Response | None:
        """Guards against cross-site requests and DNS rebinding."""
        is_own = flask.request.origin in origins_for(flask.request.headers.get("Host", ""))
        if is_own and (addresses or public or not by_proxy()):
            return None
        refusal = f"The {name} answers only its own page, at http://{LOOPBACK}:{port}/\n{_ADVICE}"
        return flask.Response(refusal, 403, mimetype="text/plain")

    @app.after_request
    def guarded(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def index() -> str:
        return flask.render_template(f"{name}/page.html", **page)

    @app.get("/open/<ticket>")
    def open_once(ticket: str) -> Response | tuple[str, int]:
        if not by_proxy(public) and (link := _unused_tickets.pop((port, ticket), None)):
            return flask.redirect(link)
        return "This address works only once. Open the one that tourney printed.", 403

    @app.get("/<script>.js", defaults={"folder": ""})
    @app.get(f"/{name}/<path:script>.js", defaults={"folder": name})
    def script(folder: str, script: str) -> flask.Response:
        return flask.send_from_directory(_WEB / folder, f"{script}.js", mimetype="text/javascript")

    return app


def sent_json() -> Any:
    """The body of the request. Raises ValueError."""
    if not flask.request.is_json:
        # A form on another site can post any other type without asking first.
        flask.abort(415)
    return parse_json(flask.request.get_data())


@contextmanager
def in_the_background(app: flask.Flask, listener: socket.socket, **limits: Any) -> Iterator[None]:
    """On leaving, it waits a little for the requests that it has begun to answer."""
    logging.getLogger("waitress").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    # A proxy's headers are left in for `by_proxy`. Neither waitress nor Flask acts on them.
    server: Any = create_server(
        app, channels, sockets=[listener], clear_untrusted_proxy_headers=False, **limits
    )
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        # The loop may close the trigger before this has pulled it.
        with suppress(OSError):
            server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        loop.join()


def collect_garbage_in_small_steps() -> None:
    """For a process that serves. Other commands collect seldom, but each time takes 30 ms."""
    gc.set_threshold(2000, 2, 1000)


class Stop(threading.Event):
    """Set by the program, or by Ctrl-C or a request to end, which then raise nothing."""

    def __init__(self) -> None:
        super().__init__()
        # A handler must take no lock, so it cannot set the event itself.
        self._signals: list[int] = []
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda number, _: self._signals.append(number))

    def block(self) -> None:
        while not (self._signals or self.wait(0.1)):
            pass
