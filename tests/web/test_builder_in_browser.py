"""The builder, in Chromium, with the text hidden."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import IN_A_BROWSER, PHONE, serious_faults
from support.builder_edits import TUG_OF_WAR
from support.builder_page import (
    add_blank,
    box,
    card,
    choose,
    click,
    face,
    name,
    part,
    pick,
    ready,
    titles,
)
from support.workbench_page import PLAIN, cell, enter, press, retype, text, view

pytestmark = IN_A_BROWSER
TUG = f"{TUG_OF_WAR}  bow: {{say: Thanks}}\n"


def begin(page, typed, where="The bout"):
    retype(page, typed)
    ready(page)
    part(page, where)


def holds(page, words):
    expect(text(page)).to_have_value(re.compile(re.escape(words)))


def test_a_maneuver_is_added_to_the_5e_joust(page):
    begin(page, "tourney: 1\nextends: joust-5e\n", "Tables and menus")
    grid = card(page, "Maneuvers")
    add_blank(page, "+ Add an entry", "Low blow")
    expect(box(grid, "Maneuvers, Low blow, Attack")).to_be_focused()
    page.keyboard.type("+2")
    page.keyboard.press("Tab")
    page.keyboard.type("-2")
    holds(page, "    low_blow:\n      after: eyes_fixed\n      attack: +2\n      ac: -2\n")
    expect(face(page, "Maneuvers")).to_contain_text("Changed")


def test_a_contest_is_made_from_nothing_by_pointing(page):
    begin(page, "tourney: 1\nbout: {}\n")
    expect(page.locator("#part .said")).to_contain_text("Still to fill in")
    add_blank(page, "Add a step", "Heave")
    click(card(page, "Heave"), "+ Roll")
    pick(page, "d20")
    click(page, "Done")
    add_blank(page, "Add a step", "Pin")
    click(pin := card(page, "Pin"), "+ Only when")
    pick(page, "Heave", "is at least")
    expect(pin.locator(".said")).to_have_text("Still to fill in")
    pick(page, "The foe's Heave", "plus")
    page.keyboard.type("5")
    expect(pin.locator(".meaning")).to_have_text("Heave is at least the foe's Heave + 5")
    click(page, "Done")
    click(pin, "+ Add to")
    name(page, "Points")
    expect(box(pin, "Points")).to_be_focused()
    page.keyboard.type("1")
    expect(face(page, "Pin")).to_contain_text("the foe's Heave + 5, score 1.")
    # Of 400 pairs of faces, 1 + 2 + … + 15 differ by 5 or more in one's favour.
    expect(page.locator("#odds tr", has_text="A wins")).to_contain_text("30.0%")


def test_a_pattern_goes_in_as_one_edit_and_opens(page):
    begin(page, TUG)
    click(page, "Add a step")
    page.get_by_role("searchbox", name="Find").fill("target number")
    choose(page, "Roll against a target number")
    box(page.get_by_role("dialog"), "The number to reach").fill("15")
    click(page, "Add it")
    expect(face(page, "Attempt")).to_be_focused()
    expect(face(page, "Attempt")).to_have_attribute("aria-expanded", "true")
    holds(page, "attempt >= 15")
    page.keyboard.press("Control+z")
    expect(text(page)).to_have_value(TUG)


def test_a_step_is_moved_renamed_and_filled_in_by_keyboard(page):
    begin(page, TUG)
    card(page, "Bow").get_by_role("button", name="↑ Up").press("Enter")
    expect(titles(page)).to_have_text(["Heave", "Pull", "Gain", "Bow", "Cheer"])
    ready(page)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Into Heave").press("Enter")
    expect(page.locator(".thing .thing .title b")).to_have_text(["Pull", "Gain", "Bow"])
    expect(page.get_by_role("button", name="Move to…")).to_be_focused()
    card(page, "Pull").get_by_role("button", name="Rename…").press("Enter")
    name(page, "Big tug")
    holds(page, "big_tug > foe.big_tug")
    card(page, "Bow").get_by_role("button", name="+ Only when").press("Enter")
    page.keyboard.type("big")
    expect(page.locator("#picks [role=option]").first).to_have_text("Big tug")
    for key in ("ArrowDown", "Enter", ">", "5"):
        page.keyboard.press(key)
    holds(page, "when: big_tug>5")


def test_removing_asks_if_it_is_used_can_be_undone_and_takes_only_one(page):
    begin(page, TUG)
    click(card(page, "Pull"), "Remove")
    expect(page.get_by_role("dialog")).to_contain_text("The step “Gain”")
    page.keyboard.press("Escape")
    card(page, "Bow")
    card(page, "Cheer").get_by_role("button", name="Remove", exact=True).dblclick(delay=200)
    expect(titles(page)).to_have_text(["Heave", "Pull", "Gain", "Bow"])
    click(page.locator("#notice"), "Undo")
    expect(text(page)).to_have_value(TUG)


def test_a_house_rule_puts_back_what_it_removed_and_ticks_an_add_on(page):
    part(page, "The bout")
    expect(card(page, "Missed").locator(".plain")).to_contain_text("If ")
    click(card(page, "Missed"), "Remove")
    holds(page, "missed: {remove: yes}")
    click(page, "Put back Missed")
    expect(text(page)).to_have_value(PLAIN)
    part(page, "Add-ons")
    page.get_by_label("Horses").check()
    holds(page, "extends: [joust, horses]")


def test_a_problem_leads_to_its_field(page):
    begin(page, TUG.replace("foe.pull", "foe.pul"), "Dials")
    expect(page.locator("#parts .count")).to_have_text("1 to look at")
    click(page.locator("#rules-problems"), "Gain")
    expect(box(page, "Only when")).to_be_focused()
    expect(page.locator(".field.error")).to_contain_text("Did you mean 'pull'?")
    expect(page.locator(".field.error a")).to_have_attribute("href", re.compile("#manual/"))
    face(page, "Gain").click()
    expect(page.locator(".thing.error > .said")).to_contain_text("Did you mean 'pull'?")


def test_a_late_reply_writes_over_nothing(page):
    begin(page, TUG)
    say, held = box(card(page, "Cheer"), "Say"), []
    page.route("**/private/cards*", lambda route: held.append(route))
    with page.expect_request("**/private/cards*"):
        say.fill("Well ")
    page.keyboard.type("done, ")
    held.pop().continue_()
    page.unroute_all(behavior="ignoreErrors")
    expect(face(page, "Cheer")).to_contain_text("Well done,")
    ready(page)
    expect(say).to_have_value("Well done, ")
    expect(say).to_be_focused()


def test_an_example_and_a_festival_are_built(page):
    begin(page, TUG, "Examples")
    add_blank(page, "Add an example", "First")
    click(page, "+ Given")
    name(page, "Ann")
    click(page, "+ Add a figure, roll or choice")
    pick(page, "Pull")
    expect(box(page, "Pull")).to_be_focused()
    page.keyboard.type("3")
    expect(face(page, "First")).to_contain_text("Given Ann (pull 3)")
    begin(page, "tourney: 1\ncontests: {joust: , foot: }\n", "Contests")
    add_blank(page, "Add a contest", "archery")
    expect(titles(page)).to_have_text(["Joust", "Foot", "Archery"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_open_card_fits_a_phone_and_axe_finds_nothing_serious(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size(PHONE)
    part(page, "The bout")
    box(card(page, "Unhorsed"), "Only when").fill("force > ")
    expect(page.locator("#picks")).to_be_visible()
    ready(page)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    click(page, "Add a step")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert serious_faults(page) == []


def test_a_pattern_is_read_out_as_it_is_filled_in_and_the_odds_seat_more(page):
    begin(page, "tourney: 1\nextends: archery\n")
    expect(page.locator("#odds-results")).to_contain_text("B wins")
    page.locator("#odds-seats > summary").click()
    page.get_by_label("How many take part").select_option("3")
    expect(page.locator("#odds-results")).to_contain_text("C wins")
    click(page, "Add a step to flight")
    choose(page, "Lose at once")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("link")).to_have_attribute("href", re.compile("^#manual/cookbook/"))
    box(dialog, "When").fill("Shot < 3")
    expect(dialog.get_by_role("status")).to_contain_text("If Shot is less than 3")
    click(dialog, "Add it")
    box(card(page, "Undone"), "Only when").fill("shot <")
    expect(page.locator("#glance")).to_have_text("Undone: still to fill in")
    expect(page.locator("#glance")).not_to_have_class("error")


def test_a_part_from_the_dialog_has_picks_and_a_comparison_leaves_the_brackets(page):
    begin(page, TUG.replace("when: pull > foe.pull, ", ""))
    click(gain := card(page, "Gain"), "Add a part…")
    page.get_by_role("searchbox", name="Find").fill("no such words")
    choose(page, "Only when")
    pick(page, "the natural roll …", "Pull", "is")
    page.keyboard.type("1")
    expect(box(gain, "Only when")).to_have_value("natural(pull) == 1")


def test_the_picks_leave_a_short_cards_tools_in_reach(page):
    begin(page, "tourney: 1\ncounters: {points: 0}\nbout: {pull: {roll: d6}, bow: {say: Thanks}}\n")
    box(pull := card(page, "Pull"), "Roll").click()
    expect(page.locator("#picks")).to_be_visible()
    for tool in ("Add one above…", "Remove"):
        pull.get_by_role("button", name=tool, exact=True).click(trial=True, timeout=2000)


def test_dice_that_are_typed_as_an_amount_become_a_roll_in_one_step_of_undo(page):
    begin(page, TUG)
    box(card(page, "Gain"), "Points").fill("1d")
    ready(page)
    page.keyboard.type("6")
    expect(page.locator("#part .said")).to_contain_text("Press Enter")
    page.keyboard.type(" + 2")
    page.keyboard.press("Tab")
    holds(page, "roll: 1d6 + 2, add: {points: gain}}")
    page.keyboard.press("Control+z")
    expect(text(page)).to_have_value(TUG)


def test_the_roster_follows_a_renamed_tactic_and_its_undo(page):
    enter(page, "Entrants")
    cell(page, "Name", 1).fill("Alys")
    cell(page, "Tactic", 1).select_option("reckless")
    enter(page, "Rules")
    part(page, "Tactics")
    click(card(page, "Reckless"), "Rename…")
    name(page, "Hot head")
    expect(page.locator("#notice")).to_contain_text("“Hot head” for “reckless”")
    enter(page, "Entrants")
    expect(cell(page, "Tactic", 1)).to_have_value("Hot head")
    enter(page, "Rules")
    page.keyboard.press("Control+z")
    expect(text(page)).to_have_value(PLAIN)
    enter(page, "Entrants")
    expect(cell(page, "Tactic", 1)).to_have_value("reckless")


def test_other_rules_open_on_the_builder_and_not_on_the_odds(page):
    page.set_viewport_size({"width": 390, "height": 800})
    view(page, "Odds")
    press(page, "Open… rule file")
    press(page, "A new challenge")
    expect(page.locator("#form")).to_be_visible()
