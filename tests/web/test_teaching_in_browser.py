"""A phone, in the hands of one who has not read the rules."""

from playwright.sync_api import expect

from support.browser import IN_A_BROWSER, serious_faults, watched
from support.table_server import PHONE, served

pytestmark = IN_A_BROWSER


def test_it_says_what_a_placing_means_and_afterwards_why(browser, tmp_path):
    (roster := tmp_path / "knights.csv").write_text("name,player\nAnn,Maya\nBob,\n", "utf-8")
    with (
        served(tmp_path / "night.save", "joust", "--roster", roster, "--seed", 5) as table,
        browser.new_context(**PHONE) as profile,
        watched(profile) as page,
    ):

        def press(name):
            page.get_by_role("button", name=name, exact=True).click()

        page.goto(table.links()["Maya"])
        page.get_by_label("Or tap in real dice").fill("9 7 2")
        press("Enter 9 7 2")
        preview = page.locator(".place .preview")
        page.locator(".hand").get_by_role("button", name="2").click()
        expect(preview).to_contain_text("Ann strikes foul")
        page.locator("button.place").first.click()
        expect(preview).to_be_hidden()
        for die in "97":
            page.locator(".hand").get_by_role("button", name=die).click()
        expect(preview).to_contain_text("If Bob's Horsemanship is 2 or less: Ann unhorses Bob.")
        expect(preview).to_be_in_viewport(ratio=0.99)
        assert serious_faults(page) == []
        press("Place them")
        expect(page.locator(".why")).to_contain_text("because your Force 7 is")
        expect(page.locator(".own-value")).to_have_text(["Accuracy 9", "Force 7", "Horsemanship 2"])
        expect(page.locator(".why")).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".changes")).to_be_empty()
        page.goto("about:blank")
        page.goto(table.links()["room"])
        expect(page.locator("#show")).to_be_visible()
        expect(page.locator("#practice")).to_be_hidden()


def test_it_says_what_the_game_is_and_what_sets_the_cards_apart(browser, tmp_path):
    party = "Ann:str=16", "Bob:player=gm"
    with (
        served(tmp_path / "night.save", "skill-challenge", *party, "--seed", 3) as table,
        browser.new_context(**PHONE) as profile,
        watched(profile) as page,
    ):
        page.goto(table.links()["Ann"])
        aim = page.get_by_text("The challenge succeeds if Progress is 5 or more.")
        expect(aim).to_be_in_viewport()
        expect(page.locator(".option", has_text="Force")).to_contain_text("Check +3, against 10.")
        assert serious_faults(page) == []
        for step in "Daring", "Check":
            page.get_by_role("button", name="Choose for me").click()
            expect(page.locator(".question legend")).to_contain_text(step)
        expect(aim).to_be_hidden()


def test_the_game_in_brief_stays_folded_through_a_reload(browser, tmp_path):
    with (
        served(tmp_path / "bout.save", "joust", "Ann", "Bob") as table,
        browser.new_context(**PHONE) as profile,
        watched(profile) as page,
    ):
        page.goto(table.links()["Ann"])
        expect(page.locator("#briefing ul")).to_be_visible()
        page.get_by_text("The game in brief").click()
        page.wait_for_function("() => history.state?.folded")
        page.reload()
        expect(page.get_by_text("The game in brief")).to_be_visible()
        expect(page.locator("#briefing ul")).to_be_hidden()
