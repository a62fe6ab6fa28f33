"""What a player is told when the GM undoes, rules or gives them a modifier."""

from support.screens import GM, answer, asked, card_of, command, submit, table_for
from support.terminal_game import Evening
from tourney import Viewer

FOUR = {"Ser Job": "Maya", "Ser Betyn": "Tom", "Ser Cai": "Priya", "Ser Dara": "Jonas"}


def changes(table, name="Ser Job"):
    return card_of(table, name, FOUR[name]).get("changes", [])


def test_a_ruling_and_an_undo_are_told_until_the_player_answers():
    table = table_for(players=FOUR)
    seated = [side["name"] for side in card_of(table, "Ser Job")["sides"]]
    rival, other = max(seated, key="Ser Job".__ne__), min(FOUR.keys() - seated)
    before = asked(table, "Maya")
    submit(table, "add", "Ser Job", who=rival, what="points", amount="2", note="a fine bow")
    ruling = f"{rival} gets +2 points: a fine bow."
    assert (changes(table), changes(table, other)) == ([f"Ruling: {ruling}"], [])
    after = asked(table, "Maya")
    assert (after["subject"], after["ticket"] == before["ticket"]) == (before["subject"], False)

    command(table, "undo")
    answer(table, FOUR[rival])
    assert changes(table) == [f"Ruling: {ruling}", f"Ruling taken back: {ruling}"]
    answer(table, "Maya")
    assert changes(table) == []

    command(table, "undo")
    assert changes(table) == ["The GM took back Ser Job's last roll."]
    assert asked(table, "Maya")["subject"] != before["subject"]


def test_a_secret_ruling_and_its_undoing_change_nothing_on_a_phone():
    table = table_for()
    submit(table, "add", "Ser Job", who="Ser Job", what="points", amount="1")
    before = [table.screen(by) for by in ("Maya", "Tom", Viewer.AUDIENCE)]
    for line in ("secretly add job points 3: a bribe", "undo"):
        assert "refusal" not in command(table, line)
        assert [table.screen(by) for by in ("Maya", "Tom", Viewer.AUDIENCE)] == before


def test_a_modifier_is_asked_for_by_its_name_and_sign():
    table = table_for("joust-5e", {"Ser Job": "Maya"}, fill=2)
    for amount, name in (("d4", "Bless"), ("-d4", "Bane"), ("+d6", "")):
        submit(table, "modifier", "Ser Job", who="Ser Job", what="attack", amount=amount, note=name)
    told = []
    while len(told) < 3:
        if (question := asked(table, "Maya"))["step"] == "attack modifier":
            told.append(question["title"])
        answer(table, "Maya")
    assert told == ["Bless (+d4 to attack)", "Bane (-d4 to attack)", "+d6 to attack"]


def test_and_so_it_is_at_the_terminal():
    evening = Evening("joust-5e")
    evening.type("modifier job attack -d4: Bane")
    evening.until(lambda: evening.asked[2] == "attack modifier")
    assert evening.shown.endswith("Job, Bane (-d4 to attack): roll d4 >")


def test_pace_opens_on_a_plain_way_for_the_gm_to_play_an_entrant():
    table = table_for(players={"Ser Job": "Maya"}, fill=2)
    first = next(form for form in table.screen(GM)["forms"] if form["menu"] == "Pace")
    assert first["label"] == "Roll and choose for an entrant myself"
    (own,) = (name for name, _ in table.screen(GM)["lists"]["entrants"] if name != "Ser Job")
    submit(table, first["name"], who=own)
    assert {each["who"] for each in card_of(table, own)["questions"]} == {own, "Ser Job"}
    assert "refusal" in submit(table, first["name"], by="Maya", who="Ser Job")
