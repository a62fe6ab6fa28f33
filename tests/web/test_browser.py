"""The workbench and the pages, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from support.browsing import CHROMIUM, NEEDED, chromium, workbench
from support.commands import ROSTERS, call, data, printed

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (CHROMIUM or NEEDED), reason="chromium is not on the PATH"),
]
expect.set_options(timeout=30_000)
PLAIN = "tourney: 1\nextends: joust\n"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with workbench(tmp_path_factory.mktemp("campaign")) as running:
        yield running


@pytest.fixture
def tab(browser):
    """It fails the test on any script error, broken policy or alert."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda fault: faults.append(fault))
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.on(
        "dialog", lambda box: (box.type == "alert" and faults.append(box.message), box.accept())
    )
    page.fetched = []
    page.on("request", lambda request: page.fetched.append(request.url))
    yield page
    page.close()
    # The test driver itself sets this off, when it reaches into a frame that allows no scripts.
    assert not [fault for fault in faults if "Blocked script execution" not in str(fault)]


@pytest.fixture
def page(tab, bench):
    """The workbench, with a new house rule for the joust."""
    for file in bench.folder.iterdir():
        file.unlink()
    pick(tab, bench, "New, from joust")
    expect(text(tab)).to_have_value(PLAIN)
    expect(figure(tab, "Unhorses the foe")).to_have_text("28.3%")
    yield tab
    assert all(url.startswith((bench.address, "blob:")) for url in tab.fetched)


@pytest.fixture
def show(tab, tmp_path):
    def opened(*arguments):
        (path := tmp_path / "page.html").write_text(
            printed(*arguments, "--format", "html"), "utf-8"
        )
        tab.fetched.clear()
        tab.goto(path.as_uri())
        assert tab.fetched == [path.as_uri()]
        return tab

    return opened


def pick(page, bench, label):
    page.goto(bench.address)
    expect(page.get_by_text("No problems.")).to_be_visible()
    page.get_by_role("combobox", name="Rules").select_option(label=label)
    page.get_by_role("button", name="Open rules").click()


def text(page):
    return page.get_by_label("Rule file’s text")


def figure(page, name):
    """As it is after the change."""
    row = page.locator("#odds:not(.stale) tr", has_text=name)
    return row.get_by_role("cell").nth(1)


def save(page, said):
    page.get_by_role("button", name="Save rule file").click()
    expect(page.locator("#rules-saved")).to_contain_text(said)


def tab_to(page, wanted):
    for _ in range(200):
        page.keyboard.press("Tab")
        if wanted.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"Tab never reaches {wanted}")


def test_a_dial_moves_the_odds_and_the_saved_file_runs(page, bench):
    page.get_by_label("Unhorse ratio").fill("2.5")
    expect(figure(page, "Unhorses the foe")).to_have_text("40.1%")
    expect(page.locator("#odds")).to_contain_text("Every figure is exact")
    save(page, "Saved joust-house.yaml")
    saved = bench.folder / "joust-house.yaml"
    assert saved.read_text() == f"{PLAIN}options:\n  unhorse_ratio: 2.5\n"
    assert call("check", "--strict", saved).exit_code == 0
    assert data("run", saved, "--seed", 1)["options"]["unhorse_ratio"] == 2.5


def test_the_form_and_the_text_follow_each_other(page):
    page.get_by_label("Fouls carry").uncheck()
    page.get_by_label("Realm").press_sequentially("Old: ", delay=150)
    realm = "  realm: 'Old: Imperial Alberhad'\n"
    expect(text(page)).to_have_value(f"{PLAIN}options:\n  fouls_carry: no\n{realm}")
    text(page).fill(f"{PLAIN}options:\n  tilts: 3\n")
    expect(page.get_by_label("Tilts")).to_have_value("3")
    expect(page.get_by_label("Fouls carry")).to_be_checked()
    page.get_by_label("Tilts").fill("2")
    expect(text(page)).to_have_value(PLAIN)


def test_a_mistake_shows_at_its_line_and_is_not_saved(page, bench):
    text(page).press("Control+End")
    page.keyboard.type("options:\n  tilt: 3\n  finalists: 4")
    marked = page.locator("#rules-mirror > div").nth(3)
    expect(marked).to_have_class("error")
    expect(marked.locator("u")).to_have_text("tilt")
    expect(page.locator("#rules-problems")).to_contain_text("did you mean 'tilts'?")
    save(page, "Not saved: the rules that this file extends have no option called 'tilt'")
    assert not list(bench.folder.iterdir())
    page.get_by_role("button", name="Line 4").click()
    expect(marked.locator(".callout")).to_be_visible()
    page.keyboard.type("tilts")
    expect(figure(page, "Length")).to_have_text("3.00")


def test_a_dial_that_is_turned_while_the_text_is_broken_waits_for_it(page, bench):
    page.get_by_label("Rule file’s name").fill("My joust")
    text(page).fill(f"{PLAIN}name: [")
    page.get_by_label("Unhorse ratio").select_text()
    page.keyboard.type("2,5")
    expect(page.locator("#row-unhorse_ratio")).to_have_class(re.compile("error"))
    text(page).fill(PLAIN)
    text(page).press("Control+s")
    expect(page.locator("#rules-saved")).to_have_text("Saved My joust.yaml.")
    assert (bench.folder / "My joust.yaml").read_text().endswith("unhorse_ratio: 2.5\n")


def test_a_name_stays_text(page):
    names = ["<script>", "<script>alert(1)</script>", "<img src=x onerror=alert(2)>"]
    page.get_by_label("Roster’s text").fill("\n".join(["name", *names]))
    expect(page.locator("#roster-problems")).to_have_text("3 entrants may take part.")
    page.get_by_label("First contestant").fill(names[2])
    expect(page.locator("#odds")).to_contain_text(f"{names[2]} wins")
    page.get_by_role("button", name="Run a tournament").click()
    shown = page.frame_locator("iframe")
    for name in names:
        expect(shown.locator(".standings").get_by_text(name, exact=True)).to_be_visible()
    shown.locator(".cross button").first.click()
    expect(shown.get_by_role("dialog")).to_contain_text("<script>")
    assert (page.locator("main script, img").count(), shown.locator("script, img").count()) == (
        0,
        0,
    )


def test_an_uploaded_workbook_gives_the_tournament_of_the_command(page):
    page.get_by_label("Or upload one").set_input_files(ROSTERS / "knights.xlsx")
    expect(page.get_by_label("Roster’s name")).to_have_value("knights.csv")
    page.get_by_label("Rule file’s name").fill("ours.yaml")
    page.get_by_label("Seed").fill("7")
    page.get_by_role("button", name="Run a tournament").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this page").click()
    given = "--roster", ROSTERS / "knights.xlsx", "--seed", 7, "--format", "html"
    expected = printed("run", "joust", *given).replace("The Joust<", "The Joust (ours)<")
    assert download.value.path().read_text("utf-8") == expected


def test_a_file_keeps_its_comments_and_a_change_on_disk_is_not_lost(page, bench):
    path, typed = bench.folder / "ours.yaml", f"# Ours\n{PLAIN}options:\n  tilts: 3  # long\n"
    path.write_text(typed)
    pick(page, bench, "ours.yaml")
    expect(page.get_by_label("Tilts")).to_have_value("3")
    page.get_by_label("Tilts").fill("4")
    save(page, "Saved")
    assert path.read_text() == typed.replace("3", "4")
    path.write_text(typed)
    save(page, "has changed on disk")
    assert path.read_text() == typed
    page.get_by_role("button", name="Replace it").click()
    expect(page.locator("#rules-saved")).to_have_text("Saved ours.yaml.")
    assert path.read_text() == typed.replace("3", "4")


def test_all_of_it_works_by_keyboard(page, bench):
    tab_to(page, page.get_by_label("Unhorse ratio"))
    page.keyboard.press("ArrowDown")
    expect(figure(page, "Unhorses the foe")).to_have_text("40.1%")
    expect(page.get_by_label("Unhorse ratio")).to_be_focused()
    for name in ("Save rule file", "Open roster"):
        tab_to(page, page.get_by_role("button", name=name))
        page.keyboard.press("Enter")
    expect(page.locator("#roster-problems")).to_have_text("4 entrants may take part.")
    tab_to(page, page.get_by_role("button", name="Run a tournament"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="The tournament")).to_be_focused()
    shown = page.frame_locator("iframe")
    tab_to(page, shown.locator(".champion button"))
    page.keyboard.press("Enter")
    expect(shown.get_by_role("dialog")).to_contain_text("Tilt 1")
    page.keyboard.press("Escape")
    expect(shown.get_by_role("dialog")).to_have_count(0)
    assert (bench.folder / "joust-house.yaml").exists()


def test_every_control_has_a_label_and_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for role in ("textbox", "spinbutton", "checkbox", "combobox", "button"):
        named = page.get_by_role(role, name=re.compile(r"\w"))
        assert page.get_by_role(role).count() == named.count() > 0


@pytest.mark.parametrize(
    ("button", "words"), [("Full comparison", "Tactic against tactic"), ("handout", "Was: 2.")]
)
def test_the_other_pages(page, button, words):
    page.get_by_label("Tilts").fill("1")
    page.get_by_role("button", name=button).click()
    expect(page.frame_locator("iframe").get_by_text(words)).to_be_visible()
    expect(page.locator("#page-old")).to_be_empty()
    page.get_by_label("Tilts").fill("3")
    expect(page.locator("#page-old")).to_contain_text("have changed since")
