"""The pages to hand round, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from support.browsing import IN_A_BROWSER, PHONE
from support.commands import ROOT, data, printed

pytestmark = IN_A_BROWSER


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


def test_each_result_on_a_page_opens_its_own_bout(show):
    page, run = show("run", "joust", "--seed", 7), data("run", "joust", "--seed", 7)
    expect(page.locator(".champion")).to_contain_text(run["champion"])
    first, second = (line["name"] for line in run["stages"][0]["standings"][:2])
    bout = next(b for b in run["stages"][0]["bouts"] if {*b["contestants"]} == {first, second})
    cell = page.locator(".cross tbody tr").first.locator("td").nth(1).get_by_role("button")
    expect(cell).to_have_text(f"{bout['points'][first]}–{bout['points'][second]}")
    for button, told in (
        (cell, bout),
        (page.locator(".bracket button").last, run["stages"][1]["bouts"][-1]),
    ):
        button.click()
        for event in (event for event in told["events"] if event["kind"] == "say"):
            expect(page.get_by_role("dialog")).to_contain_text(event["text"])
        page.get_by_role("button", name="Close").click()


@pytest.mark.parametrize(
    "command",
    [
        ("run", "joust-5e", "--fill", 20, "--seed", 1),
        ("run", ROOT / "examples" / "joust-one-evening.yaml", "--seed", 1),
        ("explain", "joust-5e"),
        ("compare", "foot", "--sweep", "blows_to_win=1..3"),
        ("compare", ROOT / "examples" / "opposed-joust.yaml", ROOT / "examples" / "bones.yaml"),
    ],
    ids=["bracket", "pools", "handout", "sweep", "comparison"],
)
def test_a_page_fits_a_phone(show, command):
    page = show(*command)
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("rules", ["joust", "foot", "joust-5e"])
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_handout_prints_on_a_page_or_two(show, rules, paper):
    pdf = show("explain", rules).pdf(format=paper)
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) in (1, 2)
