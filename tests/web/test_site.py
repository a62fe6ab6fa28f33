"""The static site in Chromium, from a plain file server."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

import tourney
from support.browser import serious_faults
from support.commands import EXAMPLE_CONTESTS, ROOT, ROSTERS, data
from support.open_document import open_document
from support.site import (
    LONG,
    ON_THE_SITE,
    add_files,
    download,
    file_server,
    odds_show,
    says,
    visitor,
)
from support.table_server import tap_an_answer
from support.workbench_page import dial, enter, press
from tourney.workbench.start.gallery import gallery

pytestmark = ON_THE_SITE


@pytest.fixture(scope="module")
def site():
    with file_server() as server:
        yield server


def test_it_is_whole_at_once_a_dial_moves_the_odds_and_it_works_offline(browser):
    with file_server() as site, visitor(browser, site) as page:
        odds_show(page, "28.3%")
        expect(page.locator("#site-progress")).to_be_visible()
        page.get_by_label("Unhorse ratio").fill("2.5")
        odds_show(page, "40.1%")
        press(page, "Save rule file")
        expect(page.locator("#rules-saved")).to_contain_text("Saved")
        expect(page.locator(".stale:visible")).to_have_count(0, timeout=LONG)
        assert serious_faults(page) == []
        assert sum(site.sent) < 25_000_000
        site.shutdown()
        site.server_close()
        page.context.set_offline(True)
        page.reload()
        odds_show(page, "40.1%")
        page.get_by_label("Unhorse ratio").fill("3")
        odds_show(page, "28.3%")
        enter(page, "Manual")
        says(page, "#manual-page", "site")
        enter(page, "Run it")
        press(page, "Best play")
        expect(page.frame_locator("#page").locator("main")).to_contain_text("%", timeout=LONG)


def test_an_open_document_is_read(browser, site, tmp_path):
    path = tmp_path / "party.ods"
    path.write_bytes(open_document(party=[["name", "str"], ["Ser Job", 13], ["Ser Kay", 9]]))
    with visitor(browser, site) as page:
        odds_show(page, "28.3%")
        enter(page, "Entrants")
        page.get_by_label("Upload a spreadsheet").set_input_files(path)
        problems = page.locator("#roster-problems")
        expect(problems).to_contain_text("2 entrants will take part.", timeout=LONG)


def test_a_first_click_on_any_contest_needs_no_python(browser):
    with file_server() as site:
        site.cut = "runtime/"
        with visitor(browser, site, "") as page:
            for contest in (each for each in gallery() if each.how == "house rule"):
                page.locator(".home").click()
                press(page, f"Use or change {contest.name}")
                expect(page.locator("#rules-open")).to_contain_text(contest.name)
                expect(page.locator("#odds:not(.stale)")).to_contain_text("%")
                expect(page.locator("#options :is(input, select)").first).to_be_visible()
                expect(page.locator(".stale:visible, [aria-busy=true]:visible")).to_have_count(0)


def test_a_first_download_that_is_cut_off_says_so_and_goes_on(browser):
    with file_server() as site:
        site.cut = "pyodide.asm.wasm"
        with visitor(browser, site) as page:
            dial(page, "Unhorse ratio").fill("2.5")
            says(page, "#site-fault", "The connection was lost")
            site.cut = ""
            press(page, "Try again")
            odds_show(page, "40.1%")
            expect(page.locator("#site-trouble")).to_be_hidden()
        # Once for the page and once to be stored, and not again.
        assert sum(path.endswith("/dom.js") for path in site.paths) == 2


def test_a_browser_that_will_not_store_the_site_is_told_of_a_lost_connection_too(browser):
    with file_server() as site:
        site.cut = "zipped.zip"
        with visitor(browser, site, expected=["Failed to fetch"], service_workers="block") as page:
            dial(page, "Unhorse ratio").fill("2.5")
            says(page, "#site-fault", "could not start. Check the connection")
            site.cut = ""
            press(page, "Try again")
            odds_show(page, "40.1%")


def test_a_page_whose_scripts_never_come_says_so(browser):
    with file_server() as site:
        site.cut = "lanes.js"
        with visitor(browser, site, "") as page:
            expect(page.locator("#site-unloaded")).to_be_hidden()
            page.locator("#site-unloaded").evaluate("told => told.getAnimations()[0].finish()")
            expect(page.get_by_text("has not finished loading")).to_be_visible()


def test_each_licence_is_given_with_its_source(browser, site):
    with visitor(browser, site, "licences.txt", expected=["404"]) as page:
        terms = " ".join(page.locator("body").inner_text().split())
    for words in (
        "3.2. Distribution of Executable Form",
        "github.com/pyodide/pyodide/tree/",
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
        "compiled to bytecode",
        "Expat maintainers",
        "Rich Felker",
        "The Emscripten Authors",
        "Stefan Krah",
    ):
        assert words in terms
    pins = (ROOT / ".ci" / "site-requirements.txt").read_text().splitlines()[1:]
    named = terms.lower().replace("_", "-")
    assert [pin for pin in pins if f"{pin.replace('==', ' ')} ====" not in named] == []


def long_tournament(page):
    enter(page, "Run it")
    page.get_by_label("Fill up to").fill("500")
    press(page, "Run a tournament")
    expect(page.locator("#site-stop")).to_be_visible(timeout=LONG)


def test_heavy_work_holds_up_nothing_else_and_can_be_stopped(browser, site):
    with visitor(browser, site) as page:
        long_tournament(page)
        enter(page, "Rules")
        dial(page, "Tilts").fill("0")
        says(page, "#rules-problems", "1 or more")
        dial(page, "Tilts").fill("2")
        dial(page, "Unhorse ratio").fill("2.5")
        odds_show(page, "40.1%")
        press(page, "Stop")
        expect(page.locator("#site-stop")).to_be_hidden()
        expect(page.locator("#page-state")).to_be_empty()


def test_a_long_job_gives_way_to_a_sample_bout(browser, site):
    with visitor(browser, site) as page:
        long_tournament(page)
        press(page, "Sample bout")
        expect(page.locator("#site-state")).to_have_text("Starting…")
        expect(page.frame_locator("#page").locator("main")).to_contain_text("Tilt 1", timeout=LONG)


SLOW_DEVICE = """async ([starting, working]) => {
  const { Lane } = await import("./site/lanes.js");
  window.Worker = class {
    constructor() { this.after(starting, { ready: true }); }
    after(seconds, data) { setTimeout(() => this.onmessage({ data }), 1000 * seconds); }
    postMessage() {
      this.after(0, { begun: true });
      this.after(working, { reply: { html: "odds" } });
    }
    terminate() { this.onmessage = () => {}; }
  };
  window.reply = null;
  const lane = new Lane({ writes: false, changed: () => {} });
  lane.run("odds", {}, { seconds: 10 }).then((given) => (reply = given));
}"""


@pytest.mark.parametrize(
    ("starting", "reply"),
    [
        (40, {"html": "odds"}),
        (3, {"refusal": "This was stopped after 13 seconds. Try it with less."}),
    ],
)
def test_a_device_that_is_slow_to_start_is_given_longer(browser, site, starting, reply):
    with browser.new_context() as profile:
        (page := profile.new_page()).goto(f"{site.address}licences.txt")
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.evaluate(SLOW_DEVICE, [starting, 20])
        page.clock.run_for(100_000)
        assert page.evaluate("reply") == reply


def test_slow_odds_at_the_table_can_be_stopped_and_the_game_goes_on(browser, site, tmp_path):
    # With the usual two tilts, a quick machine has the odds before Stop is offered.
    rules = tourney.load("joust", {"tilts": 100, "foul_limit": 1000})
    field = rules.roster(ROSTERS / "knights.csv")
    rules.play(field, fill=64, seed=3, save=(save := tmp_path / "long.save")).close()
    with visitor(browser, site) as page:
        add_files(page, save)
        page.goto(f"{site.address}table.html#long.save")
        expect(page.locator(".question").first).to_be_visible(timeout=LONG)
        press(page, "Look up…")
        page.get_by_label("What to do").select_option(label="Odds of the title")
        page.locator("#form button.main").click()
        press(page.locator("#answer"), "Stop")
        says(page, "#form", "This was stopped.")
        press(page, "Close")
        assert tap_an_answer(page, Random(1))
        back = download(page, "long.save", tmp_path / "back")
    assert len(back.read_bytes().splitlines()) == len(save.read_bytes().splitlines()) + 1


def test_a_game_goes_from_the_program_to_the_site_through_a_closed_tab_and_back(
    browser, site, tmp_path
):
    rules, random = tourney.load("joust"), Random(1)
    field = rules.roster(ROSTERS / "knights.csv")
    with rules.play(field, seed=3, save=(save := tmp_path / "our night.save")) as game:
        game.enter("9 2 5")
    with visitor(browser, site) as page:
        assert "our night.save" in add_files(page, save)
        enter(page, "Play it")
        with page.context.expect_page() as opened:
            page.locator("#games-unfinished button").click()
        expect((gm := opened.value).locator(".question").first).to_be_visible(timeout=LONG)
        for _ in range(3):
            assert tap_an_answer(gm, random)
        press(gm, "Odds")
        expect(gm.locator("#answer")).to_contain_text("wins", timeout=LONG)
        press(gm, "Close")
        for name in ("Files…", "Delete our night.save"):
            press(gm, name)
        expect(gm.locator("#files-problems")).to_contain_text("is being played")
        undo = gm.locator(".undo").inner_text()
        (second := page.context.new_page()).goto(gm.url)
        expect(second.locator("#trouble")).to_contain_text("another tab")
        gm.close()
        expect(second.locator(".undo")).to_have_text(undo.replace("\n", ""), timeout=LONG)
        assert serious_faults(second) == []
        second.get_by_label("Or type a command").fill("auto all")
        press(second, "Send")
        expect(second.locator(".champion")).to_be_visible(timeout=LONG)
        champion = second.locator(".champion strong").inner_text()
        back = download(page, "our night.save", tmp_path / "back")
    assert back.read_bytes().startswith(save.read_bytes())
    assert back.read_bytes().count(b"\n") == 5
    assert data("show", back)["champion"] == champion


# A worker like the site's own, in which any Python can be run.
PROBE = """
import loadHighs from "./runtime/highs.mjs";
import { loadPyodide } from "./runtime/pyodide.mjs";
const fetched = async (name) => (await fetch(`runtime/${name}`)).arrayBuffer();
const python = await loadPyodide({ indexURL: "runtime/" });
for (const name of ["unpacked", "zipped"]) {
  python.unpackArchive(await fetched(`${name}.zip`), "zip", { extractDir: "/packages" });
}
python.runPython("import sys; sys.path.append('/packages')");
python.pyimport("tourney.web.site.highs").install(await loadHighs());
window.run = (code) => python.runPython(code);
"""


@pytest.fixture(scope="module")
def in_the_browser(browser, site):
    """Gives the JSON of a Python expression about `rules`, under the site's runtime."""
    with browser.new_context() as profile:
        page, address = profile.new_page(), f"{site.address}probe.html"
        html = f'<script type="module">{PROBE}</script>'
        page.route(address, lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto(address)
        page.wait_for_function("Boolean(window.run)", timeout=LONG)

        def evaluated(rules, expression):
            source = rules if isinstance(rules, str) else f"/packages/tourney/examples/{rules.name}"
            if source != rules and not rules.is_relative_to(ROOT / "examples"):
                page.evaluate(
                    "code => run(code)", f"n = open({source!r}, 'w').write({rules.read_text()!r})"
                )
            code = (
                f"import tourney\nrules = tourney.load({source!r})\n({expression}).render('json')"
            )
            return json.loads(page.evaluate("code => run(code)", code))

        yield evaluated


CONTESTS = ["joust", "foot", "joust-5e", *EXAMPLE_CONTESTS]


def named(rules):
    return getattr(rules, "stem", rules)


@pytest.mark.parametrize("rules", [*CONTESTS, ROOT / "examples" / "festival.yaml"], ids=named)
def test_a_seeded_tournament_equals_the_commands_json(in_the_browser, rules):
    seed = 2**53 - 1
    assert in_the_browser(rules, f"rules.run(seed={seed})") == data("run", rules, "--seed", seed)


def figures(node):
    if isinstance(node, dict):
        return [leaf for key in sorted(node) for leaf in (key, *figures(node[key]))]
    return [leaf for each in node for leaf in figures(each)] if isinstance(node, list) else [node]


@pytest.mark.parametrize(
    ("rules", "expression"),
    [
        *((rules, "rules.odds()") for rules in ("joust", "foot", "joust-5e")),
        (ROOT / "examples" / "bones.yaml", "rules.odds()"),
        (ROOT / "examples" / "melee.yaml", "rules.simulate('A', runs=5000, seed=1)"),
        ("joust", "rules.simulate('A', 'B', runs=50000, seed=1)"),
        ("joust-5e", "rules.solve()"),
    ],
    ids=named,
)
def test_odds_and_best_play_are_the_same_with_32_bit_indices(in_the_browser, rules, expression):
    here = eval(expression, {"rules": tourney.load(rules)}).render("json")
    assert figures(in_the_browser(rules, expression)) == pytest.approx(
        figures(json.loads(here)), abs=1e-6
    )


LARGE = """tourney: 1
name: Large numbers
contestant: {purse: 2000000000}
counters: {points: 0}
bout:
  stake: {roll: 2d6}
  grow: {add: {points: purse + purse * stake + seat * 100000 * 100000}}
winner: highest points
"""


@pytest.mark.parametrize("expression", ["rules.odds()", "rules.run(seed=1)"])
def test_numbers_past_32_bits_do_not_wrap(in_the_browser, tmp_path, expression):
    (rules := tmp_path / "large.yaml").write_text(LARGE)
    here = json.loads(eval(expression, {"rules": tourney.load(rules)}).render("json"))
    assert figures(in_the_browser(rules, expression)) == pytest.approx(figures(here), abs=1e-3)
