"""After a random walk, the cards, the text, the odds and the disk agree, and nothing is lost.

TOURNEY_WALKS gives other seeds to try, such as "1 2 3".
"""

import csv
import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import tourney
from support.browser import IN_A_BROWSER
from support.builder_page import part, titles
from support.random_walk import DIALS, Walk, key_of
from support.site import NEEDS_THE_SITE, file_server, stored, visitor
from support.workbench_page import dial, enter, save, settled, text, view
from tourney.syntax.yaml.editing import value_at
from tourney.workbench.builder.showing.cards import Cards
from tourney.workbench.builder.whole_rules import whole
from tourney.workbench.drafts import Draft

pytestmark = IN_A_BROWSER
SEEDS = [int(seed) for seed in os.environ.get("TOURNEY_WALKS", "1").split()]
RULES, ROSTER = "joust-house.yaml", "roster.csv"
STEPS_BETWEEN_CHECKS = 7
_BOXES = "boxes => boxes.map(box => [JSON.parse(box.dataset.path), box.value])"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def leaves(data, path=()):
    if not isinstance(data, dict):
        return {path: data}
    return {at: leaf for key in data for at, leaf in leaves(data[key], (*path, key)).items()}


def cards_in(holders):
    for card in (card for holder in holders for card in holder.get("cards", ())):
        yield card
        yield from cards_in(card["holders"])


def check_nothing_is_lost(walk, draft):
    found = {path[-2:]: value for path, value in leaves(whole(draft.source)).items()}
    assert {keys: found.get(keys) for keys in walk.values} == walk.values
    assert [phrase for phrase in walk.phrases if phrase not in draft.text] == []
    extends = value_at(draft.text, ["extends"])
    assert {name: name in extends for name in walk.add_ons} == walk.add_ons


def check_the_builder(page, draft):
    rules = leaves(whole(draft.source))
    for title in ("The bout", "Tables and menus"):
        part(page, title)
        cards = list(cards_in(Cards(draft).part(title)))
        assert titles(page).all_text_contents() == [card["title"] for card in cards]
        sentences = page.locator(".face .sentence").all_text_contents()
        assert sentences == [card["sentence"] for card in cards]
        boxes = page.locator("#part :is(textarea, .cells input)").evaluate_all(_BOXES)
        for path, shown in boxes:
            assert shown.split() == str(rules.get(tuple(path), shown)).split(), path
    part(page, "Dials")
    for title in DIALS:
        assert dial(page, title).input_value() == rules["options", key_of(title), "default"]


def check_the_odds(page, draft):
    with open(RULES, "w", encoding="utf-8") as file:
        file.write(draft.text)
    odds = tourney.load(RULES).odds("A", "B")
    shown = [float(now.strip("%")) for now in page.locator("#odds-results .now").all_inner_texts()]
    assert shown == pytest.approx([100 * p for p in (*odds.win.values(), odds.draw)], abs=0.051)


def check_the_disk(page, draft, on_disk):
    said = page.locator("#rules-saved").inner_text()
    assert said.startswith("Saved") == (on_disk(RULES) == draft.text), said
    save(page, f"Saved {RULES}.")
    assert on_disk(RULES) == draft.text


def check_the_roster(walk, on_disk):
    page = walk.page
    enter(page, "Entrants")
    settled(page)
    names, strengths = (
        [box.input_value() for box in page.get_by_label(f"{column}, row").all()]
        for column in ("Name", "Strength")
    )
    shown = {name: strength for name, strength in zip(names, strengths, strict=True) if name}
    assert {name: shown.get(name) for name in walk.entrants} == walk.entrants
    if shown:
        save(page, f"Saved {ROSTER}.", "roster")
        rows = csv.DictReader(on_disk(ROSTER).lower().splitlines())
        assert {row["name"].title(): row["strength"] for row in rows if row["name"]} == shown


@contextmanager
def told_if_it_fails(walk):
    try:
        yield
    except Exception as fault:
        fault.add_note(f"After: {' '.join(walk.taken)}\n{text(walk.page).input_value()}")
        raise


def take(walk, times, on_disk):
    """`on_disk` gives the text of a saved file, or None."""
    page = walk.page
    with told_if_it_fails(walk):
        for number, _ in enumerate(walk.steps(times), 1):
            if number % STEPS_BETWEEN_CHECKS:
                continue
            view(page, "Builder")
            settled(page)
            draft = Draft(RULES, text(page).input_value())
            check_nothing_is_lost(walk, draft)
            check_the_odds(page, draft)
            check_the_builder(page, draft)
            check_the_disk(page, draft, on_disk)
            check_the_roster(walk, on_disk)
            expect(text(page)).to_have_value(draft.text)


@pytest.mark.parametrize("seed", SEEDS)
def test_in_the_workbench(page, bench, seed):
    def on_disk(name):
        path = bench.folder / name
        return path.read_text("utf-8-sig") if path.exists() else None

    take(Walk(page, seed, bench), 2, on_disk)


@NEEDS_THE_SITE
@pytest.mark.parametrize("seed", SEEDS)
def test_on_the_site(browser, seed):
    with file_server() as site, visitor(browser, site) as page:
        take(Walk(page, seed), 1, lambda name: stored(page, name))
