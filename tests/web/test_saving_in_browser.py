"""The workbench loses no work, and what it says of the disk is true."""

import json

from playwright.sync_api import expect

from support.browser import IN_A_BROWSER, watched
from support.workbench_page import (
    PLAIN,
    dial,
    enter,
    figure,
    pick,
    press,
    restart,
    retype,
    save,
    settled,
    text,
    visit,
)

pytestmark = IN_A_BROWSER
LONGER = f"{PLAIN}options:\n  tilts: 3\n"


def label(page):
    return page.locator("#rules-saved")


def test_a_dial_turned_while_the_server_is_stopped_is_saved(page, bench):
    bench.stop()
    dial(page, "Tilts").fill("3")
    expect(page.get_by_role("alert")).to_contain_text("has stopped")
    save(page, "Not saved")
    assert page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    restart(page, bench)
    save(page, "Saved joust-house.yaml")
    assert (bench.folder / "joust-house.yaml").read_text() == LONGER


def test_typing_during_a_save_is_not_called_saved(page, bench):
    held = []
    page.route("**/private/save", lambda route: held.append(route))
    press(page, "Save rule file")
    retype(page, LONGER)
    held[0].continue_()
    expect(label(page)).to_have_text("Not saved.")
    assert (bench.folder / "joust-house.yaml").read_text() == PLAIN


def test_a_save_whose_answer_is_lost_in_a_reload_is_still_known_to_be_ours(page, bench):
    held = []
    page.route("**/private/save", lambda route: held.append(route), times=1)
    with page.expect_request("**/private/save"):
        press(page, "Save rule file")
    dial(page, "Tilts").fill("3")
    held[0].fetch()
    assert (bench.folder / "joust-house.yaml").read_text() == PLAIN
    page.reload()
    save(page, "Saved joust-house.yaml")
    assert (bench.folder / "joust-house.yaml").read_text() == LONGER


def test_a_double_click_saves(page):
    page.get_by_role("button", name="Save rule file").dblclick()
    settled(page)
    assert label(page).inner_text() == "Saved joust-house.yaml."


def test_a_name_with_a_slash_says_what_is_wrong(page):
    page.get_by_label("Rule file’s name").fill("Spring/autumn")
    save(page, "a / in a name puts the file in a folder")


def test_a_file_keeps_its_comments_and_a_change_on_disk_is_not_lost(page, bench):
    path, typed = bench.folder / "ours.yaml", f"# Ours\n{PLAIN}options:\n  tilts: 3  # long\n"
    path.write_text(typed)
    pick(page, "Your files", "ours.yaml")
    expect(dial(page, "Tilts")).to_have_value("3")
    path.write_text(typed.replace("3", "5"))
    expect(dial(page, "Tilts")).to_have_value("5")
    dial(page, "Tilts").fill("4")
    path.write_text(typed)
    expect(label(page)).to_contain_text("has been changed elsewhere")
    save(page, "Give another name")
    assert path.read_text() == typed
    press(page, "Replace it")
    expect(label(page)).to_have_text("Saved ours.yaml.")
    assert path.read_text() == typed.replace("3", "4")
    path.unlink()
    expect(label(page)).to_contain_text("moved or deleted")


def test_unsaved_work_survives_a_reload_and_a_closed_tab(page, bench):
    dial(page, "Tilts").fill("3")
    enter(page, "Entrants")
    page.get_by_label("Name, row").first.fill("Ser Job")
    page.reload()
    expect(text(page)).to_have_value(LONGER)
    retype(page, broken := f"{LONGER}name: [")
    page.close()
    with watched(page.context) as later:
        later.goto(bench.address)
        expect(text(later)).to_have_value(broken)
        retype(later, LONGER)
        expect(label(later)).to_have_text("Not saved.")
        enter(later, "Entrants")
        expect(later.get_by_label("Name, row").first).to_have_value("Ser Job")


def test_a_page_without_the_key_says_what_to_open_and_then_goes_on(tab, bench):
    tab.goto(bench.address)
    expect(tab.get_by_role("alert")).to_contain_text("Open the address that tourney printed")
    with tab.context.new_page() as other:
        other.goto(bench.link)
        settled(tab)


def test_it_reopens_where_it_was_and_asks_before_dropping_work(page, bench):
    (bench.folder / "ours.yaml").write_text(LONGER)
    pick(page, "Your files", "ours.yaml")
    expect(label(page)).to_have_text("Saved ours.yaml.")
    page.reload()
    expect(label(page)).to_have_text("Saved ours.yaml.")
    dial(page, "Tilts").fill("4")
    pick(page, "From nothing", "A new contest")
    press(page.get_by_role("dialog", name="has changes that are not saved"), "Cancel")
    expect(dial(page, "Tilts")).to_have_value("4")
    pick(page, "From nothing", "A new contest")
    press(page, "Go on without saving")
    expect(dial(page, "Rounds")).to_have_value("3")
    press(page.locator("#notice"), "Undo")
    expect(dial(page, "Tilts")).to_have_value("4")
    press(page, "Redo in the rule file")
    expect(page.get_by_label("Rule file’s name")).to_have_value("my-contest.yaml")
    for _ in range(2):
        press(page, "Undo in the rule file")
    expect(label(page)).to_have_text("Saved ours.yaml.")


def test_work_can_be_saved_on_the_way_to_other_rules_and_stays_if_it_cannot(page, bench):
    dial(page, "Tilts").fill("3")
    (taken := bench.folder / "joust-house.yaml").write_text(PLAIN)
    pick(page, "From nothing", "A new contest")
    press(page, "Save first")
    expect(page.locator("#notice")).to_contain_text("exists already")
    expect(dial(page, "Tilts")).to_have_value("3")
    taken.unlink()
    pick(page, "From nothing", "A new contest")
    press(page, "Save first")
    expect(dial(page, "Rounds")).to_be_visible()
    assert taken.read_text() == LONGER
    assert "without saving" not in page.locator("#notice").inner_text()


def test_two_tabs_keep_their_own_work_and_odds(page, bench):
    with watched(page.context) as other:
        visit(other, bench)
        dial(page, "Unhorse ratio").fill("2.5")
        dial(other, "Tilts").fill("3")
        expect(figure(page, "Unhorses the foe")).to_have_text("40.1%")
        settled(other)
        page.reload()
        other.reload()
        expect(text(other)).to_have_value(LONGER)
        expect(dial(page, "Unhorse ratio")).to_have_value("2.5")


def test_the_work_of_a_folder_whose_name_begins_alike_is_left_alone(page, bench):
    retype(page, LONGER)
    settled(page)
    (kept,) = page.evaluate("Object.values(localStorage).filter((each) => each[0] === '{')")
    key = json.dumps(f"tourney {bench.folder} 2 a-closed-tab")
    page.evaluate(f"(kept) => localStorage[{key}] = kept", kept)
    with page.context.new_page() as other:
        expect(text(visit(other, bench))).to_have_value(PLAIN)
