"""The workbench's roster, and who the odds are for, in Chromium."""

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from support.browser import IN_A_BROWSER
from support.commands import ROOT, ROSTERS, data, printed
from support.open_document import open_document
from support.workbench_page import cell, made, paste, pick, press, save, settled

pytestmark = IN_A_BROWSER


def upload(page, *paths):
    page.get_by_label("Upload a spreadsheet").set_input_files(paths)


def problems(page):
    return page.locator("#roster-problems")


def test_knights_are_entered_in_a_grid_and_saved(page, bench):
    for row, name in enumerate(["Ser Job", "Dame Éloise"], 2):
        cell(page, "Name", row).fill(name)
    cell(page, "Strength", 2).fill("25")
    expect(page.locator("#grid td.error")).to_have_text("Strength must be 3 to 18, not 25")
    cell(page, "Strength", 2).fill("13")
    cell(page, "Tactic", 3).select_option("steady")
    expect(problems(page)).to_have_text("2 entrants will take part.")
    save(page, "Saved roster.csv", "roster")
    entered = data("run", "joust", "--roster", bench.folder / "roster.csv")["entrants"]
    found = [(each["name"], each["attributes"]["strength"]) for each in entered]
    assert found == [("Ser Job", 13), ("Dame Éloise", 10)]


@pytest.mark.parametrize(
    "rows",
    [
        "Ser Kay\tAda\t17\t9\r\nDame Bo\t\t8\t16\r\n",
        "Name\tDEX\tStrength\tPlayer\nSer Kay\t9\t17\tAda\nDame Bo\t16\t8\t\n",
        "Ser Kay,Ada,17,9\nDame Bo,,8,16",
    ],
)
def test_rows_pasted_under_a_roster_with_commas_are_as_meant(page, rows):
    upload(page, ROSTERS / "knights.csv")
    expect(cell(page, "Name", 13)).to_have_value("Tam the Tinker")
    paste(cell(page, "Name", 14), rows)
    expect(cell(page, "Name", 15)).to_have_value("Dame Bo")
    found = [cell(page, c, 14).input_value() for c in ("Name", "Player", "Strength", "Dexterity")]
    assert found == ["Ser Kay", "Ada", "17", "9"]
    expect(problems(page)).to_contain_text("13 entrants will take part.")
    expect(problems(page)).to_contain_text("Warning: Tam the Tinker")
    page.keyboard.press("Control+z")
    expect(cell(page, "Name", 14)).to_have_value("")


def test_an_open_document_is_uploaded(page, tmp_path):
    path = tmp_path / "party.ods"
    path.write_bytes(open_document(party=[["name", "str"], ["Ser Job", 13], ["Ser Kay", "?"]]))
    upload(page, path)
    expect(cell(page, "Strength", 2)).to_have_value("13")
    expect(page.locator("#grid td.error")).to_contain_text("Strength is not known for Ser Kay")
    cell(page, "Strength", 3).fill("9")
    expect(problems(page)).to_contain_text("2 entrants will take part.")


def test_a_workbook_keeps_its_row_numbers_and_its_text(page, bench, tmp_path):
    book = Workbook()
    rows = {1: ["name", "player", "strength"], 3: ["Ser Job", "@maya", 13], 9: ["Ser Kay", "", 40]}
    for number, row in rows.items():
        for column, value in enumerate(row, 1):
            book.active.cell(number, column, value)
    book.save(tmp_path / "ours.xlsx")
    upload(page, tmp_path / "ours.xlsx")
    press(problems(page), "Row 9")
    expect(cell(page, "Strength", 9)).to_be_focused()
    cell(page, "Strength", 9).fill("14")
    expect(made(page, "Run a tournament").locator("body")).to_contain_text("played by @maya")
    save(page, "Saved ours.csv", "roster")
    assert (
        data("run", "joust", "--roster", bench.folder / "ours.csv")["entrants"][0]["player"]
        == "@maya"
    )


def test_character_files_are_added_to_the_grid(page):
    pick(page, "A new house rule for", "The 5e Joust")
    expect(cell(page, "Wisdom", 2)).to_be_visible()
    cell(page, "Name", 2).fill("Ser Job")
    upload(page, household := ROOT / "examples" / "characters" / "household.md")
    entered = data("run", "joust-5e", "--roster", household)["entrants"]
    for row, each in enumerate(entered, 3):
        expect(cell(page, "Name", row)).to_have_value(each["name"])
        expect(cell(page, "Strength", row)).to_have_value(str(each["attributes"]["strength"]))
    expect(problems(page)).to_contain_text(f"{1 + len(entered)} entrants will take part.")


def test_the_melee_gets_teams_and_runs(page):
    pick(page, "A copy of an example", "The Mounted Melee")
    expect(cell(page, "Team", 2)).to_be_visible()
    press(page, "Make up some entrants")
    expect(problems(page)).to_contain_text("entrants will take part.")
    expect(made(page, "Run a tournament").locator(".champion")).to_be_visible()
    press(page, "Remove row 2")
    expect(problems(page).locator(".error")).to_contain_text("team")


def test_too_few_entrants_is_said_in_the_pages_words_until_it_is_mended(page):
    cell(page, "Name", 2).fill("Ser Job")
    press(page, "Run a tournament")
    expect(page.locator("#page-problems")).to_contain_text("raise 'Fill up to'")
    assert "--" not in page.locator("main").inner_text()
    cell(page, "Name", 3).fill("Ser Kay")
    expect(page.locator("#page-problems")).to_be_empty()
    expect(problems(page)).to_have_text("2 entrants will take part.")


def test_contestants_for_the_odds_are_picked_and_keep_their_seats(page):
    upload(page, ROSTERS / "knights.csv")
    page.get_by_role("combobox", name="Contestant 2").first.select_option("Ser Betyn")
    page.get_by_text("Change their figures").nth(1).click()
    page.get_by_label("Strength of contestant 2").fill("18")
    settled(page)
    exact = data("odds", "joust", "A", "B:strength=18")["win"]
    expect(page.locator("#glance")).to_have_text(
        f"A wins {exact['A']:.1%}, Ser Betyn wins {exact['B']:.1%}."
    )
    cell(page, "Name", 3).fill("Ser Betyn the Bold")
    expect(page.locator("#glance")).to_contain_text(f"the Bold wins {exact['B']:.1%}")


def test_an_upload_or_a_full_roster_is_not_dropped_unasked(page, bench):
    (bench.folder / "few.csv").write_text(few := "name\nSer Kay\n")
    upload(page, ROSTERS / "knights.xlsx")
    expect(cell(page, "Name", 2)).to_have_value("Ser Job")
    page.agrees = False
    with page.expect_event("dialog"):
        pick(page, "Your files", "few.csv", "roster")
    expect(cell(page, "Name", 2)).to_have_value("Ser Job")
    page.agrees = True
    pick(page, "Your files", "few.csv", "roster")
    expect(cell(page, "Name", 2)).to_have_value("Ser Kay")
    press(page, "Remove row 2")
    page.agrees = False
    save(page, "Not saved", "roster")
    assert "has nobody in it" in page.asked[-1]
    assert (bench.folder / "few.csv").read_text() == few


def test_a_name_stays_text(page):
    names = ["<script>", "<script>alert(1)</script>", "<img src=x onerror=alert(2)>", '"Mad" Jack']
    paste(cell(page, "Name", 2), "\n".join(names))
    page.get_by_role("combobox", name="Contestant 1").first.select_option(names[2])
    expect(page.locator("#odds")).to_contain_text(f"{names[2]} wins")
    shown = made(page, "Run a tournament")
    for name in names:
        expect(shown.locator(".standings").get_by_text(name, exact=True)).to_be_visible()
    assert page.locator("main script, img").count() + shown.locator("script, img").count() == 0


def test_an_uploaded_workbook_gives_the_tournament_of_the_command(page, bench, monkeypatch):
    upload(page, ROSTERS / "knights.xlsx")
    expect(page.get_by_label("Roster’s name")).to_have_value("knights.csv")
    page.get_by_label("Seed").fill("7")
    save(page, "Saved")
    save(page, "Saved", "roster")
    made(page, "Run a tournament")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download this page").click()
    monkeypatch.chdir(bench.folder)
    given = "joust-house.yaml", "--roster", "knights.csv", "--seed", 7, "--format", "html"
    assert download.value.path().read_text("utf-8") == printed("run", *given)
    assert download.value.suggested_filename == "joust-house-tournament-7.html"
