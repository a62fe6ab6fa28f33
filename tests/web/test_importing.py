"""What the roster makes of a paste or an upload, and of a change of heading."""

import csv
import io
import json
import random
import warnings

import pytest
from openpyxl import Workbook

import tourney
from tourney.workbench.entrants import importing
from tourney.workbench.entrants.incoming import RuleFile
from tourney.workbench.entrants.sheets import Sheet

JOUST, FIFTH = tourney.load("joust"), tourney.load("joust-5e")
EMPTY = Sheet("roster.csv", [])
STARTED = Sheet("roster.csv", [["Ours"], ["Name", "DEX", "Str"], ["Job", "9", "13"]])


def after(changed):
    return Sheet("roster.csv", json.loads(changed.text))


def pasted(text, sheet=EMPTY, rules=JOUST):
    return after(importing.pasted(sheet, text, rules, len(sheet.cells) or 1, 0))


def uploaded(name, data, sheet=EMPTY):
    return after(importing.uploaded(name, data, sheet, JOUST))


def headed(sheet, heading, name, rules=JOUST):
    at = sheet.headings(rules._columns).index(heading)
    return after(importing.with_heading(sheet, at, name, rules))


def figures(sheet, column="strength", rules=JOUST):
    return {each.name: each.attributes[column] for each in sheet.entrants(rules)}


def faults(sheet):
    with pytest.raises(tourney.TourneyError) as refusal:
        sheet.entrants(JOUST)
    return refusal.value.problems


def likely(sheet, title, rules=JOUST):
    return next(c["likely"] for c in sheet.layout(rules)["columns"] if c["title"] == title)


def random_rows(dice):
    names = dice.sample(["Aldo, the Bold", '"Mad" Jack', "Éloise", "Лев", "No", "O'Hara", "Bo"], 3)
    figures = [str(dice.randint(3, 18)) for _ in range(9)]
    others = [
        [dice.choice(["Str", "STR score", "Strenght"]), *figures[:3]],
        ["Strength", *figures[3:6]],
        ["dex", *figures[6:]],
        ["Player", "Pia", "Sam", "Ann"],
        ["Equipment", "full plate, tourney lance, caparisoned horse", "", "a, b, c, d"],
        ["Hair", "red", "", "none"],
    ]
    columns = [[dice.choice(["Name", "Knight", "Character"]), *names]]
    columns += dice.sample(others, dice.randint(0, 4))
    dice.shuffle(columns)
    rows = [list(row) for row in zip(*columns, strict=True)]
    if dice.random() < 0.2:
        return rows[1:]
    title = [["Spring lists", *[""] * (len(columns) - 1)]] if len(columns) > 1 else []
    return [*title, *rows] if dice.random() < 0.3 else rows


def as_csv(rows, delimiter):
    csv.writer(stream := io.StringIO(), delimiter=delimiter).writerows(rows)
    return stream.getvalue().encode("utf-8-sig")


def as_workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.sweep(every=15)
@pytest.mark.parametrize("seed", range(150))
def test_a_paste_gives_what_the_same_sheet_gives_when_uploaded(seed):
    rows = random_rows(dice := random.Random(seed))
    sheet = dice.choice([EMPTY, STARTED])
    result = pasted("".join("\t".join(row) + "\r\n" for row in rows), sheet)
    assert uploaded("a.xlsx", as_workbook(rows), sheet) == result
    for delimiter in ",;\t":
        assert uploaded("a.csv", data := as_csv(rows, delimiter), sheet) == result
        assert pasted(data.decode("utf-8-sig"), sheet) == result
    # Each entrant's cells all arrive, in one row.
    for row, arrived in zip(rows[-3:], result.cells[-3:], strict=True):
        assert sorted(filter(None, row)) == sorted(filter(None, arrived))


@pytest.mark.parametrize("sheet", [EMPTY, STARTED])
@pytest.mark.parametrize(
    "text",
    [
        "Knight\tStrength\nAldo, the Bold\t12\nBrin\t7",
        "Our lists\nSTR\tRider\n12\tAldo, the Bold\n7\tBrin",
        "| Name | Str |\n|:---|---:|\n| Aldo, the Bold | 12 |\n| Brin | 7 |",
        "When\tMail\tWho?\tStr\n1/2/26\ta@b.c\tAldo, the Bold\t12\n1/3/26\td@b.c\tBrin\t7",
        "When\tMail\tRider\tStr\n1/2/26\ta@b.c\tAldo, the Bold\t12\n1/3/26\td@b.c\tBrin\t7",
        'Knight,Strength\n"Aldo, the Bold",12\nBrin,7',
        '[{"name": "Aldo, the Bold", "str": 12}, {"name": "Brin", "str": 7}]',
        "- name: Aldo, the Bold\n  str: 12\n- name: Brin\n  str: 7",
    ],
)
def test_cells_land_under_their_own_columns(text, sheet):
    found = figures(pasted(text, sheet))
    assert found == ({"Job": 13} if sheet.cells else {}) | {"Aldo, the Bold": 12, "Brin": 7}


@pytest.mark.parametrize("heading", ["", "Name\n"])
def test_a_comma_in_a_list_of_names_is_part_of_the_name(heading):
    names = ["Dex, the Quick", "Aldo, the Bold", "Brin"]
    assert list(figures(pasted(heading + "\n".join(names)))) == names


def test_a_guess_at_headings_is_told():
    changed = importing.pasted(EMPTY, "Aldo\t12\t9\nBrin\t7\t8", JOUST, 1, 0)
    assert "taken for Name, Strength and Dexterity" in changed.notice
    assert figures(after(changed), "dexterity") == {"Aldo": 9, "Brin": 8}


def test_cells_with_no_headings_are_pasted_over_those_at_the_cursor():
    sheet = after(importing.pasted(STARTED, "4\t5", JOUST, 2, 1))
    assert (figures(sheet, "dexterity"), figures(sheet)) == ({"Job": 4}, {"Job": 5})


def test_a_row_that_a_stray_comma_shifts_is_refused():
    with pytest.raises(tourney.TourneyError, match="longer than the header"):
        pasted("name,player\nAldo, the Bold,Pia")


@pytest.mark.parametrize("sheet", [EMPTY, STARTED])
def test_of_two_headings_for_one_column_the_gm_picks_one(sheet):
    both = pasted("Name\tStr\tStrength\nAldo\t4\t17", sheet)
    assert [problem.code for problem in faults(both)] == ["duplicate-column"]
    earlier = {"Job": 13} if sheet.cells else {}
    for heading, strength in (("Str", 4), ("Strength", 17)):
        picked = headed(both, heading, "strength")
        assert figures(picked) == earlier | {"Aldo": strength}
        assert {"4", "17"} <= set(picked.cells[-1])


def test_a_misspelt_heading_is_picked_or_left_out():
    sheet = pasted("Name\tStrenght\nAldo\t17", STARTED)
    assert likely(sheet, "Strenght") == ["strength"]
    assert figures(headed(sheet, "Strenght", "strength")) == {"Job": 13, "Aldo": 17}
    left_out = headed(sheet, "Strenght", "")
    assert figures(left_out) == {"Job": 13, "Aldo": 10}
    assert left_out.read(JOUST._columns).warnings == ()
    assert figures(headed(left_out, "Left out: Strenght", "dexterity"), "dexterity")["Aldo"] == 17


def test_two_columns_can_change_places():
    sheet = headed(headed(STARTED, "DEX", "strength"), "Left out: Str", "dexterity")
    assert (figures(sheet), figures(sheet, "dexterity")) == ({"Job": 9}, {"Job": 13})


def test_a_column_that_the_rules_have_renamed_keeps_its_cells_and_is_offered_the_new_name():
    sheet = Sheet("roster.csv", [["name", "brawn", "dex"], ["Job", "13", "9"]])
    assert likely(sheet, "Brawn") == ["strength"]
    assert figures(headed(pasted("Name\tDex\nBo\t5", sheet), "brawn", "strength"))["Job"] == 13


def test_names_under_a_heading_that_these_rules_lack_are_asked_for():
    sheet = Sheet("roster.csv", [["Rider"], ["Job"], ["Bo"]])
    assert faults(sheet)[0].message == "no column holds the entrants' names"
    assert likely(sheet, "Rider")[0] == "name"
    assert list(figures(headed(sheet, "Rider", "name"))) == ["Job", "Bo"]


def test_a_note_in_a_heading_bears_on_its_own_rows_only():
    shielded, plain = "Name\tAC (with shield)\nAldo\t18", "Name\tAC\nBrin\t18"
    for first, second in ((shielded, plain), (plain, shielded)):
        sheet = pasted(second, pasted(first, rules=FIFTH), FIFTH)
        assert figures(sheet, "armor_class", FIFTH) == {"Aldo": 16, "Brin": 18}


def test_initials_in_a_heading_are_in_capitals(tmp_path):
    path = tmp_path / "ours.yaml"
    path.write_text("tourney: 1\nextends: joust\ncontestant: {ac: 10, max_hp: 8}\n")
    with warnings.catch_warnings(action="ignore"):
        rules = tourney.load(path)
    assert {"AC", "Max HP"} <= {column["title"] for column in EMPTY.layout(rules)["columns"]}


def test_a_figure_out_of_range_is_not_answered_with_yaml():
    [problem] = faults(pasted("Name\tDex\nJob\t40"))
    assert problem.hint_for_page() == "to allow it, widen this column's range in the rules"


def test_problems_count_rows_from_the_first_entrant():
    sheet = pasted("Name\tStr\nJob\t12,5", STARTED)
    assert [problem.message for problem in faults(sheet)] == [
        "'Job' is entered twice, in row 1 and row 2",
        "strength must be a whole number, not 12.5",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ours.yaml", "tourney: 1\nextends: joust\nname: Ours\n"),
        ("ours.txt", "tourney: 1\nextends: joust\n"),
        ("fair.yml", "name: The fair\ncontests:\n  joust: {rules: joust}\n"),
        ("broken.yaml", "tourney: 1\nname: [Ours\n"),
    ],
)
def test_a_rule_file_is_known_for_one(name, text):
    assert importing.uploaded(name, text.encode("utf-16"), STARTED, JOUST) == RuleFile(name, text)


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("night.save", b'{"tourney_save": 2, "name": "Night"}\n', "a saved game"),
        ("arms.png", b"\x89PNG\r\n\x1a\n", "a picture"),
        ("arms.svg", b"<svg/>", "a picture"),
        ("result.html", b"<!DOCTYPE html>\n<title>Joust</title>", "a web page"),
        ("mine.yaml", b"character_format: mine\n", "a description of character files"),
    ],
)
def test_another_kind_of_file_is_named_and_refused(name, data, kind):
    with pytest.raises(tourney.TourneyError, match=f"this is {kind}"):
        uploaded(name, data)


def test_a_file_that_needed_a_guess_does_not_pass_for_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.csv").write_text("Name,Str\nAldo,12\n")
    (tmp_path / "guessed.csv").write_text("Knight,Str\nAldo,12\n")
    assert importing.opened("plain.csv", EMPTY, JOUST).version
    assert not importing.opened("guessed.csv", EMPTY, JOUST).version
