"""`--format html`: every page is whole by itself, and users' text in it stays text."""

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.commands import ROOT, data, printed
from support.terminal_game import arguments, piped
from tourney.output.document import Chart
from tourney.output.writers.html.plots import Plot

EXAMPLES = ROOT / "examples"
ONE_STAGE = "extends: joust\nremove: [tournament]\ntournament:\n  only: {format: %s}\n"
MARKUP = '<u title="x">&lt;'
ODD = f"""name: '{MARKUP}'
about: '{MARKUP}'
credit: '{MARKUP}'
options: {{edge: {{default: 0, about: '{MARKUP}'}}}}
counters: {{points: 0, scars: {{carry: yes, report: '{MARKUP}'}}}}
bout:
  toss: {{roll: d6 + edge, add: {{points: toss, scars: 1}}, say: '{MARKUP}'}}
  high: {{when: toss > 5, about: '{MARKUP}', say: high}}
ceremony: {{bow: {{say: '{MARKUP}'}}}}
"""


class Page(HTMLParser):
    def __init__(self, *command):
        super().__init__()
        self.tags, self.text, self.source = [], "", printed(*command, "--format", "html")
        self.feed(self.source)
        assert not {"script", "img", "iframe", "u"} & {tag for tag, _ in self.tags}
        assert self.values("href") + self.values("src") == ["data:,"]
        assert "url(" not in self.source

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "rules",
    [
        "joust-5e",
        EXAMPLES / "joust-one-evening.yaml",
        EXAMPLES / "joust-aftermath.yaml",
        EXAMPLES / "melee.yaml",
        EXAMPLES / "race.yaml",
        ONE_STAGE % "swiss",
        ONE_STAGE % "double elimination",
        ONE_STAGE % "knockout, third_place: yes",
        "extends: joust\nteams: {size: 2, fight: in pairs}\n",
    ],
    ids=range(9),
)
def test_every_bout_is_told_and_can_be_opened(rules, tmp_path):
    given = arguments(tmp_path, rules, "name\nJob\n", "--fill", 12)
    page, run = Page("run", *given), data("run", *given)
    bouts = [bout for stage in run["stages"] for bout in stage["bouts"]]
    ids = {f"bout-{number + 1}" for number in range(len(bouts))}
    assert {name for name in page.values("id") if name.startswith("bout")} == ids
    assert all(page.values("popovertarget").count(name) > 1 for name in ids)
    said = [e["text"] for bout in bouts for e in bout["events"] if e["kind"] == "say"]
    reports = [note for entrant in run["entrants"] for note in entrant["reports"]]
    assert all(text in page.text for text in (run["champion"], *said, *reports))


def test_text_stays_text_on_every_page(tmp_path):
    roster = 'name,player\n"<u>Job\x1b""",<u>\nBetyn,\n'
    given = arguments(tmp_path, ODD, roster)
    piped(f"add betyn points 1: {MARKUP}\n", *given, "--save", tmp_path / "game")
    for command, times in (
        (("run", *given), 6),
        (("show", tmp_path / "game"), 4),
        (("explain", given[0], "--set", "edge=1"), 5),
        (("compare", given[0], "--set", "edge=1", "--contestant", "<u>"), 5),
        (("compare", given[0], "--sweep", "edge=0..2"), 3),
    ):
        page = Page(*command)
        assert page.text.count(MARKUP) >= times
        assert "\x1b" not in page.source


def test_a_saved_game_shows_its_bracket_and_rulings_but_no_secret(tmp_path):
    given = arguments(tmp_path, "joust-5e", "name,player\nJob,Ann\nBetyn,Bo\n")
    piped("set job strength 15: a potion\neyes fixed\n", *given, "--save", tmp_path / "game")
    page = Page("show", tmp_path / "game")
    assert all(words in page.text for words in ("Not yet finished", "a potion", "Under way"))
    assert "Bracket" in page.values("aria-label")
    assert "eyes fixed" not in page.text


def test_a_chart_has_the_figures_of_the_command():
    command = "compare", "foot", "--sweep", "blows_to_win=1..3"
    lengths = [f for f in data(*command)["figures"] if f["name"].startswith("length")]
    assert len(lengths) == 3
    text = Page(*command).text
    assert all(f"{number}: {f['value']:.2f}" in text for number, f in enumerate(lengths, 1))


@given(st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 6)), min_size=1, max_size=20))
def test_every_mark_falls_within_its_chart(values):
    plot = Plot(Chart("curve", "", "", list(map(str, values)), {"": values}))
    assert 2 <= len(plot.ticks) <= 7
    assert all(10 <= plot.y(value) <= 150 for value in (0, *values))
