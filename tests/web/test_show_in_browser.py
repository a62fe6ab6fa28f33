"""The room's show and the phones beside it, in real time: what each screen shows, and when."""

from contextlib import ExitStack
from functools import partial
from random import Random

import pytest
from playwright.sync_api import expect

from support.browser import IN_A_BROWSER, serious_faults, watched
from support.table_server import LAPTOP, PHONE, TELEVISION, served, tap_an_answer

pytestmark = IN_A_BROWSER
RECORDING = """{
  // When each thing was first on the page, by the machine's clock.
  window.first = {};
  window.moved = false;
  const things = {
    entrance: ".entering", dice: ".token .face", moment: ".moment", line: ".beat.gain",
    verdict: ".verdict", through: ".bracket .through", champion: "#champion .champion",
  };
  new MutationObserver(() => {
    for (const [name, selector] of Object.entries(things)) {
      if (document.querySelector(selector)) first[name] ??= Date.now();
    }
    moved ||= document.getAnimations().some((each) => each.timeline === document.timeline);
  }).observe(document, {childList: true, subtree: true});
}"""
TOGETHER = 1000
"""Milliseconds. The same news reaches two pages of a busy machine this far apart."""


@pytest.fixture
def show(browser, tmp_path):
    def opened(stack, rules, roster, *flags, motion="no-preference"):
        (file := tmp_path / "roster.csv").write_text(f"name,player\n{roster}")
        game = rules, "--roster", file, "--seed", 5, *flags
        table = stack.enter_context(served(tmp_path / "night.save", *game))
        pages = {}
        for name, link in table.links().items():
            size = {"gm": LAPTOP, "room": TELEVISION}.get(name, PHONE)
            profile = stack.enter_context(browser.new_context(**size, reduced_motion=motion))
            pages[name] = page = stack.enter_context(watched(profile))
            page.add_init_script(RECORDING)
            page.goto(link)
            expect(page.locator("#screen")).to_be_visible()
        return pages

    with ExitStack() as stack:
        yield partial(opened, stack)


def play_until_the_gm_sees(pages, ending):
    random = Random(1)
    while not pages["gm"].locator(ending).count():
        if not tap_an_answer(pages["Maya"], random):
            pages["Maya"].wait_for_timeout(200)


def test_a_joust_is_told_in_order_and_the_phone_waits_for_it(show):
    pages = show("joust", "Ser Job,Maya", "--fill", 2, "--set=finalists=2")
    gm, room, phone = pages["gm"], pages["room"], pages["Maya"]
    gm.get_by_label("Odds on the room’s screen").select_option(label="Odds of each bout")
    expect(room.locator(".chances")).to_contain_text("%Ser Job", timeout=30_000)
    play_until_the_gm_sees(pages, ".champion")
    expect(gm.locator("#directing")).to_contain_text("behind")
    for page in (room, phone):
        expect(page.locator("#champion .champion")).to_be_visible(timeout=40_000)
    gms, rooms, phones = (page.evaluate("first") for page in (gm, room, phone))
    order = [rooms[thing] for thing in ("entrance", "dice", "line", "verdict", "champion")]
    assert order == sorted(set(order))
    for thing in ("line", "verdict", "champion"):
        assert phones[thing] > rooms[thing] - TOGETHER
    assert phones["champion"] > gms["champion"] + 3 * TOGETHER
    assert room.evaluate("moved")


def test_a_challenge_is_watched_on_a_phone_and_hurried_with_no_motion(show):
    pages = show("skill-challenge", "Ann,Maya\nBo,Maya\nCy,", motion="reduce")
    gm, room, phone = pages["gm"], pages["room"], pages["Maya"]
    phone.get_by_text("Watch the room").click()
    expect(phone.locator("#watching .fighter")).to_have_count(3)
    for _ in range(3):
        expect(phone.locator(".question")).to_be_visible()
        assert tap_an_answer(phone, Random(1))
    for page in (room, phone):
        expect(page.locator(".tallies")).to_contain_text("Progress")
        assert serious_faults(page) == []
    gm.get_by_role("button", name="Play it out").click()
    expect(gm.locator(".verdict")).to_be_visible()
    assert not any(page.locator(".verdict").count() for page in (room, phone))
    gm.get_by_role("button", name="Hurry the room").click()
    verdict = gm.locator(".verdict").inner_text()
    expect(phone.locator(".verdict")).to_have_text([verdict, verdict], timeout=2000)
    expect(room.locator(".champion")).to_have_text(verdict)
    assert not room.evaluate("moved")


def test_a_verdict_covers_nobody_when_two_races_with_long_names_share_the_room(show):
    roster = "\n".join(
        f"Dame {name} Fitzwilliam of the Western Marches,Maya" for name in "ABCDEFGH"
    )
    pages = show("chariot-race", roster, motion="reduce")
    gm, room = pages["gm"], pages["room"]
    gm.get_by_label("Or type a command").fill("auto round")
    gm.get_by_role("button", name="Send").click()
    expect(room.locator(".verdict").first).to_be_visible(timeout=30_000)
    assert (
        room.evaluate("""() => {
      const verdict = document.querySelector("#scenes .verdict");
      const edges = (each) => each.getBoundingClientRect();
      const fighters = [...verdict.parentElement.querySelectorAll(".fighter")];
      return fighters.filter((each) => edges(each).bottom <= edges(verdict).top).length;
    }""")
        == 4
    )


def test_a_browser_that_cannot_parse_the_scripts_says_that_it_is_too_old(browser, tmp_path):
    with served(tmp_path / "night.save", "joust", "A", "B") as table, browser.new_context() as own:
        (page := own.new_page()).goto(table.links()["room"])
        expect(page.locator("#screen")).to_be_visible()
        expect(page.locator("#too-old")).to_be_hidden()
        future = {"body": "let x = 1 |> 2;", "content_type": "text/javascript"}
        page.route("**/scene.js", lambda route: route.fulfill(**future))
        page.reload()
        expect(page.locator("#too-old")).to_be_visible()
        page.route("**/scene.js", lambda route: route.abort())
        page.reload()
        expect(page.locator("#trouble")).to_contain_text("did not arrive")
        expect(page.locator("#too-old")).to_be_hidden()
