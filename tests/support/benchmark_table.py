"""How long a tap takes to reach the screens, for the benchmark's `table`.

Each version gets a table of 12 phones, the GM's screen and the room's, all in one Chromium. The
tables take turns, a tap at a time, so that whatever else the machine is doing slows them alike.
"""

import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles

from support.browser import chromium
from support.table_server import LAPTOP, PHONE, TELEVISION, served, tap_an_answer

TAPS = 100
FIGURES = {
    "median": median,
    "mean": mean,
    "ninth decile": lambda waits: quantiles(waits, n=10)[-1],
    "slowest": max,
}
NOTING = """{
  // When the first news arrived since `news` was cleared, and when it had been drawn.
  const real = fetch;
  window.fetch = async (address, ...rest) => {
    const response = await real(address, ...rest), read = response.json.bind(response);
    response.json = async () => {
      const reply = await read();
      const arrived = Date.now(), note = () => (window.news ??= [arrived, Date.now()]);
      if (Object.keys(reply.parts ?? {}).length) setTimeout(note);
      return reply;
    };
    return response;
  };
  addEventListener("submit", () => (window.tapped = Date.now()), true);
}"""


class TimedTable:
    def __init__(self, server, pages):
        self.server, self.pages, self.random = server, pages, Random(1)
        self.phones = [page for name, page in pages.items() if name not in ("gm", "room")]
        self.waits = {"arrives": [], "is drawn": []}

    def tap(self):
        """Times one tap, to the first news of it on the last screen that gets any."""
        self._catch_up()
        phone = self.random.choice(self.phones)
        while not tap_an_answer(phone, self.random):
            phone = self.random.choice(self.phones)
        time.sleep(1)
        tapped = phone.evaluate("tapped")
        news = [each for page in self.pages.values() if (each := page.evaluate("window.news"))]
        for waits, times in zip(self.waits.values(), zip(*news, strict=True), strict=True):
            waits.append(max(times) - tapped)

    def _catch_up(self):
        """Hurries the room to the end of its telling, so that the next news is that of a tap."""
        server = self.server
        while server.screen(server.key).get("room", {}).get("hurry", {}).get("behind"):
            # The first press tells the verdict, and the second takes it off the stage.
            for _ in range(2):
                server.post("act", server.key, action={"form": "hurry the room"})
            time.sleep(0.6)
        for page in self.pages.values():
            page.evaluate("window.news = null")


@contextmanager
def timed_table(browser, python):
    with tempfile.TemporaryDirectory() as folder:
        roster = Path(folder, "knights.csv")
        roster.write_text("name,player\n" + "".join(f"Ser {n},P{n}\n" for n in range(12)))
        game = "joust", "--roster", roster, "--fill", 32, "--seed", 1, "--set", "foul_limit=1000"
        with served(Path(folder, "night.save"), *game, python=python) as server:
            pages = {}
            for name, link in server.links().items():
                size = {"gm": LAPTOP, "room": TELEVISION}.get(name, PHONE)
                pages[name] = page = browser.new_context(**size).new_page()
                page.add_init_script(NOTING)
                page.goto(link)
                page.wait_for_selector("#screen")
            yield TimedTable(server, pages)


def time_taps(pythons):
    """The first of `pythons` is this version's. A second is another's, to compare with."""
    with chromium() as browser, ExitStack() as stack:
        tables = [stack.enter_context(timed_table(browser, python)) for python in pythons]
        for _ in range(TAPS):
            for table in tables:
                table.tap()
    for what in tables[0].waits:
        for name, figure in FIGURES.items():
            own, *other = (figure(table.waits[what]) for table in tables)
            ratio = f", {own / other[0]:.2f} times the other's {other[0]:.0f}" if other else ""
            print(f"a tap's news {what}, {name}: {own:.0f} ms{ratio}")
