"""A real `tourney play --web`, and what people do on its screens."""

import json
import sys
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

from support.browser import Server
from support.commands import start_server
from tourney import Viewer
from tourney.play.save.journal import read_journal

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 800}}
TELEVISION = {"viewport": {"width": 1600, "height": 900}}
OVERHEARING = """{
  const real = fetch;
  window.fetch = async (...given) => {
    const response = await real(...given);
    const headers = [...response.headers].filter(([name]) => name !== "content-length");
    overhear(JSON.stringify({ headers }));
    response.clone().text().then(overhear, () => {});
    return response;
  };
}"""


class Served(Server):
    def __init__(self, save, python=sys.executable):
        self.save, self.python, self.server = save, python, None

    def start(self, *arguments):
        """Starts a new game, or resumes the saved one if there are no arguments."""
        game = (*arguments, "--save", self.save) if arguments else ("--resume", self.save)
        port = ("--port", 0) if arguments else ()
        self.server = start_server(
            "play", *game, "--web", "--no-browser", *port, python=self.python
        )
        line = self.server.stdout.readline().decode()
        assert line, self.server.communicate()[1].decode()
        self.link = line.split()[-1]
        self.port, self.key = urlsplit(self.link).port, urlsplit(self.link).fragment

    def stop(self):
        server, self.server = self.server, None
        with server:
            server.terminate()
            said, complaints = server.communicate()
        assert (server.returncode, complaints) == (0, b""), complaints.decode()
        return said.decode()

    def kill(self):
        with self.server:
            self.server.kill()
        self.server = None

    def post(self, job, key, **sent):
        bearer = {"Authorization": f"Bearer {key}"}
        status, body = self.request("POST", f"/private/{job}", json.dumps(sent), **bearer)
        return status, json.loads(body)

    def screen(self, key):
        return self.post("watch", key)[1]["parts"]

    def hurry(self):
        """Hurries the room until it has been told everything."""
        while self.screen(self.key)["room"]["hurry"]["behind"]:
            self.post("act", self.key, action={"form": "hurry the room"})

    def links(self):
        """Each screen's link, keyed by the player's name, `room` or `gm`."""
        listed = self.screen(self.key)["links"]
        return {each["id"].removeprefix("player "): each["local"] for each in listed}

    def keys(self):
        return {name: urlsplit(link).fragment for name, link in self.links().items()}


@contextmanager
def served(save, *arguments, python=sys.executable):
    (table := Served(save, python)).start(*arguments)
    try:
        yield table
    finally:
        if table.server:
            table.stop()


def questions(screen):
    return [asked for id in screen["bouts"] for asked in screen[id].get("questions", ())]


def any_answer(question, random):
    """A line such as the question's controls could send."""
    if question["kind"] == "roll":
        real = question["faces"] and random.random() < 0.7
        return " ".join(
            str(random.choice(question["faces"])) for _ in range(question["count"] * bool(real))
        )
    if question["kind"] == "place":
        return " ".join(random.choice(question["ways"]))
    return random.choice(question["cards"])["line"] if "cards" in question else ""


def in_the_terminal(game, save):
    """Finishes a new game in the terminal's order, with the answers that are in that save."""
    entries = read_journal(str(save)).entries
    given = {replace(entry, value=""): entry.value for entry in entries}
    assert len(given) == len(entries)
    while not game.finished:
        game.enter(given.pop(game._position.paused.wanted.blank), Viewer.TABLE)
    assert not given
    return game


def tap_an_answer(page, random):
    """Answers the first question on a page by its controls. False if there is none."""
    if (onward := page.locator("#cards .tools .main")).count():
        onward.evaluate_all("found => found[0]?.click()")
    if not (form := page.query_selector(".question")):
        return False
    kind = form.get_attribute("class").split()[-1]
    if kind == "roll" and (pad := form.query_selector_all(".pad button")) and random.random() < 0.7:
        dice = form.query_selector(".asked b").inner_text()
        for _ in range(int(dice.partition("d")[0] or 1)):
            random.choice(pad).click()
    elif kind == "place":
        while dice := form.query_selector_all(".hand button:enabled"):
            random.choice(dice).click()
    elif kind in ("pick", "number"):
        random.choice(form.query_selector_all("[type=radio]")).check()
    form.query_selector(".main").click()
    page.wait_for_function("form => !form.isConnected", arg=form)
    return True
