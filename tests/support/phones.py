"""What one player's phone is told, with no browser."""

import json

import tourney
from support.checked_previews import answers_to
from support.commands import ROOT
from support.table_server import questions
from tourney import Viewer
from tourney.api.table import Action, Table

GM = Viewer.GM
FILES = [*sorted((ROOT / "rules").glob("*.yaml")), *sorted((ROOT / "examples").glob("*.yaml"))]
CONTESTS = {file.stem: file for file in FILES if file.stem != "festival"}


def loaded(folder, text):
    (file := folder / "mine.yaml").write_text(text, "utf-8")
    return tourney.load(file)


class Phone:
    """Ann's phone, in a bout that the GM can also answer in."""

    def __init__(self, rules, seed=1, ann=None, **bob):
        rules = tourney.load(CONTESTS[rules]) if isinstance(rules, str) else rules
        ann, bob = rules.entrant("Ann", player="Ann", **ann or {}), rules.entrant("Bob", **bob)
        self.table = Table(rules.play_bout(ann, bob, seed=seed, fill=True), clock=lambda: 0)

    def question(self, who="Ann"):
        return next(each for each in questions(self.table.screen(GM)) if each["who"] == who)

    def answer(self, *lines, who="Ann"):
        for line in lines:
            assert "said" in self.table.act(Action(self.question(who)["ticket"], line), GM)

    def rule(self, line):
        assert "said" in self.table.act(Action(self.table.screen(GM)["strict"], line), GM)

    def preview(self, line="", by="Ann"):
        ticket = (
            self.question()["ticket"]
            if by is GM
            else questions(self.table.screen("Ann"))[0]["ticket"]
        )
        reply = self.table.act(Action(ticket, line, report="preview"), by)
        return [f"{each['when']} {each['then']}".strip() for each in reply["lines"]]

    def glances(self):
        return self.table.act(Action(self.question()["ticket"], report="preview"), "Ann")

    def why(self, by="Ann"):
        card = self.table.screen(GM)["bouts"][-1]
        return self.table.act(Action(report="why", line=card), by)

    def all_it_can_learn(self):
        (asked,) = questions(self.table.screen("Ann"))
        return json.dumps([self.why(), self.glances(), *map(self.preview, answers_to(asked))])
