"""The static site behind a plain file server. TOURNEY_SITE is a folder built by `.ci/site`."""

import os
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from support.browser import NEEDED

BUILT = NEEDED or "TOURNEY_SITE" in os.environ


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, outputfile):
        self.server.sent.append(os.fstat(source.fileno()).st_size)
        super().copyfile(source, outputfile)

    def log_message(self, *_):
        pass


@contextmanager
def file_server():
    """The site is not at its root, as on GitHub Pages. `sent` has the size of each file."""
    site = Path(os.environ["TOURNEY_SITE"]).resolve()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        server.sent, server.address = [], f"http://127.0.0.1:{server.server_port}/{site.name}/"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
