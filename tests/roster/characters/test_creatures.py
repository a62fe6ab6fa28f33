"""Monster lists and stat blocks: one made-up creature, in every shape."""

import json

import pytest

SCORES = {"strength": 15, "dexterity": 8, "wisdom": 13}
WARDEN = {"name": "Warden", **SCORES, "proficiency": 3, "armor_class": 16, "hit_points": 45}
WARDEN |= {"animal_handling": 4, "insight": 1}
WARDEN |= {"insight_proficient": False, "shield_proficient": True}

BASE = {"name": "Warden", "hit_points": 45, "armor_class": 18}
HANDLING = [{"value": 4, "proficiency": {"name": "Skill: Animal Handling"}}]
BITS = BASE | SCORES | {"index": "warden", "challenge_rating": 5, "proficiencies": HANDLING}
ARMED = [{"type": "armor", "value": 18, "armor": [{"name": "Chain Mail"}, {"name": "Shield"}]}]
V1 = BASE | SCORES | {"armor_desc": "chain mail, shield", "challenge_rating": "5"}
V2 = BASE | {"armor_detail": "chain mail, shield", "proficiency_bonus": None}
V1_REPLY = V1 | {"slug": "warden", "skills": {"animal handling": 4}}
V2_REPLY = V2 | {"key": "w", "ability_scores": SCORES, "skill_bonuses": {"animal_handling": 4}}
V2_FIELDS = V2 | {f"ability_score_{name}": score for name, score in SCORES.items()}
V2_FIELDS |= {"skill_bonus_animal_handling": 4, "skill_bonus_insight": None}
TOOLS = {"name": "Warden", "str": 15, "dex": 8, "wis": 13, "hp": {"average": 45}, "cr": "5"}
TOOLS |= {"ac": [{"ac": 18, "from": ["{@item chain mail|phb}", "{@item shield|phb}"]}, 23]}
TOOLS |= {"skill": {"animal handling": "+4"}}
LISTS = {
    "5etools": {"_meta": {}, "monster": [TOOLS]},
    "5etools, one creature": TOOLS
    | {"cr": {"cr": "5", "lair": "9"}, "hp": {"special": "45", "average": None}},
    "5etools 2024": [TOOLS | {"ac": [18], "gear": [{"item": "spear|xphb"}, "shield|xphb"]}],
    "5e-bits": [BITS | {"armor_class": [*ARMED, {"type": "spell", "value": 23}]}],
    "5e-bits reply": BITS | {"armor_class": ARMED, "proficiency_bonus": 3},
    "5e-bits 2024": [BITS | {"armor_class": [{"value": 18}], "gear": "Chain Mail, Shield"}],
    "v1 fixture": [{"pk": "w", "fields": V1 | {"skills_json": json.dumps({"animal_handling": 4})}}],
    "v1 reply": V1_REPLY,
    "v1 page": {"count": 1, "next": None, "results": [V1_REPLY]},
    "v2 fixture": [{"pk": "w", "fields": V2_FIELDS | {"challenge_rating": "5.000"}}],
    "v2 reply": V2_REPLY | {"challenge_rating_decimal": "5.000"},
    "v2 page": {"count": 1, "results": [V2_REPLY | {"challenge_rating": 5.0}]},
}

OLD = """Warden
Medium humanoid (any race), any alignment
Armor Class 18 (chain mail, shield)
Hit Points 45 (7d8 + 14)
Speed 30 ft.
STR DEX CON INT WIS CHA
15 (+2) 8 (−1) 14 (+2) 10 (+0) 13 (+1) 9 (–1)
Saving Throws Str +5, Wis +4
Skills Athletics +5, Animal
Handling +4
Senses passive Perception 11
Challenge 5 (1,800 XP)
Watchful. It has advantage on Insight +9, and its shield is red. Its net has
AC 10 and 5 hit points.
"""
COLUMN = "STR\n15 (+2)\nDEX\n8 (-1)\nCON\n14 (+2)\nINT\n10 (+0)\nWIS\n13 (+1)\nCHA\n9 (-1)\n"
NEW = """Warden
Medium or Small Humanoid, Neutral
AC 18 Initiative −1 (9)
HP 45 (7d8 + 14)
MOD SAVE MOD SAVE MOD SAVE
S tr 15 +2 +5 Dex 8 −1 −1 Con 14 +2 +2
Int 10 +0 +0 Wis 13 +1 +4 Cha 9 −1 −1
Skills Animal Handling +4
Gear Chain Mail, Lance,
Shield
Senses Passive Perception 11
CR 5 (XP 1,800; PB +3)
"""
QUOTED = """# The gatehouse
Some notes, first.
___
> ## Warden
>*Medium humanoid, neutral*
> ___
> - **Armor Class** 18 ([chain mail](items/mail.md), shield)
> - **Hit Points:** 45 (7d8+14)
>___
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|15 (+2)|8 (-1)|14 (+2)|10 (0)|13 (+1)|9 (-1)|
>___
> - **Skills** Animal Handling +4
> - **Challenge** 5 (1,800 XP)
"""
TABLES = """# Warden
| Stat | Value |
| --- | --- |
| Size | Medium |
| Type | Humanoid |
| Armor Class | 18 |
| Hit Points | 45 (7d8 + 14) |
| Skills | Animal Handling +4 |
| Gear | Shield, Spears (2) |
| Challenge | 5 (XP 1,800; PB +3) |

| Ability | Score | Mod | Save |
| --- | --- | --- | --- |
| Str | 15 | +2 | +5 |
| Dex | 8 | -1 | -1 |
| Wis | 13 | +1 | +4 |
"""
FENCED = """Some notes.

```statblock
name: Warden
ac: 18 (chain mail, shield)
hp: 45
stats: [15, 8, 14, 10, 13, 9]
skillsaves:
  - animal handling: 4
cr: 5
```
"""
GENERATED = """> ```statblock
> "name": "Warden"
> "ac": !!int "18"
> "ac_class": "[chain mail](items/mail.md), [shield](items/shield.md)"
> "hp": !!int "45"
> "stats":
> - !!int "15"
> - !!int "8"
> - !!int "14"
> - !!int "10"
> - !!int "13"
> - !!int "9"
> "skillsaves":
>   - "name": "[Animal Handling](skills.md#Animal%20Handling)"
>     "desc": "+4"
> "cr": "5"
> ```
"""
BREWED = "{{monster,frame,wide\n## " + NEW.replace("Warden", "Warden {{bonus **CR 5**}}")
BREWED = BREWED.replace("CR 5 (XP 1,800; PB +3)", "}}")
SHEET = """# Warden

Keeps the north gate.

## Ability Scores
| STR | DEX | CON | INT | WIS | CHA |
|---|---|---|---|---|---|
| 15 (+2) | 8 (-1) | 14 (+2) | 10 (+0) | 13 (+1) | 9 (-1) |

## Combat
- **Class:** Fighter 3 / Ranger 2
- **XP:** 6500
- **Armor Class:** 18 (chain mail, shield)
- **Current HP:** 12
- **Max HP:** 45
- **Speed:** 30 ft.

## Skills
- Animal Handling (Wis): +4
- Insight (Wis): +1
"""
BLOCKS = {
    "Fantasy Statblocks": FENCED,
    "Fantasy Statblocks, generated": GENERATED,
    "Homebrewery 2024": BREWED,
    "all in the first line": OLD.replace("\nMedium", " · Medium")
    .replace("Challenge 5", "")
    .replace("\nArmor", " · CR 5\nArmor"),
    "a player's sheet": SHEET,
    "a sheet with its bonus": SHEET.replace(
        "Class:** Fighter 3 / Ranger 2", "Proficiency Bonus:** +3"
    ),
    "a sheet with no heading": SHEET.replace("# Warden", "Name: Warden").replace("## ", ""),
    "a sheet that only names skills": SHEET[: SHEET.index("## Skills")] + "Skills: Animal Handling",
    "a sheet with skills on their own": SHEET.replace("## Skills", "## Checks").replace(
        " (Wis)", ""
    ),
    "2014": OLD,
    "2014 from a web page": OLD[: OLD.index("STR")] + COLUMN + OLD[OLD.index("Saving") :],
    "2014 with blank lines": OLD.replace("\n", "\n\n"),
    "2014 with tabs": OLD.replace(") ", ")\t").replace("STR DEX", "STR\tDEX"),
    "no size": OLD.replace("Medium humanoid (any race), any alignment\n", ""),
    "no name but the file's": OLD.removeprefix("Warden\n"),
    "2024": NEW,
    "2024 from a web page": NEW.replace(" 15 +2 +5 ", "\n15\n+2\n+5\n").replace(" Init", "\nInit"),
    "Markdown": QUOTED,
    "Homebrewery": QUOTED.replace("> - ", "").replace("** ", "** :: ").replace(">", ""),
    "tables": TABLES,
}


@pytest.mark.parametrize("shape", LISTS)
@pytest.mark.parametrize("file", ["list.json", "saved from a browser.txt"])
def test_a_list_is_read(read, shape, file):
    assert read(LISTS[shape], file) == [WARDEN]


@pytest.mark.parametrize("layout", BLOCKS)
def test_a_stat_block_is_read(read, layout):
    assert read(BLOCKS[layout], "Warden.md") == [WARDEN]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", "\xa0\n"])
def test_however_it_was_saved(read, encoding, ending):
    assert read(OLD.replace("−", "-").replace("\n", ending), "a.txt", encoding) == [WARDEN]
    assert read(LISTS["v1 page"], encoding=encoding) == [WARDEN]


def test_blocks_in_one_file_keep_to_themselves(read):
    bare = NEW.replace("Warden", "Large Marge").replace("Shield", "Net").replace("Skills", "Likes")
    first, second, third = read(OLD + bare + QUOTED.replace("Warden", "Zoë"), "all.txt")
    assert (first, third) == (WARDEN, WARDEN | {"name": "Zoë"})
    assert (second["name"], second["armor_class"], second["animal_handling"]) == (
        "Large Marge",
        18,
        1,
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("18 (plate)", 18),
        ("18 (plate and shield)", 16),
        ("21 (plate, +1 shield)", 18),
        ("21 (plate, shield +1)", 18),
        ("18 (half plate, wooden\nshield)", 16),
        ("15 (natural armor, 17 with shield)", 15),
        ("17 (13 without its shield)", 13),
        ("12 (15 with mage armor)", 12),
        ("17 (shield of faith)", "?it is not clear how much of it is a shield"),
        ("18 (with shield)", 16),
        ("18 (plate, no shield)", 18),
        ("20 (plate, shield; 25 with the shield spell)", 18),
        ("22 (plate, shield, shield of faith)", "?it is not clear how much of it is a shield"),
        ("15 (leather, buckler)", "?it is not clear how much of it is a shield"),
        ("16/18", "?there is more than one"),
        ("11 + the spell's level", "?it is a formula"),
    ],
)
def test_a_shield_is_taken_out_only_when_it_is_certain(read, line, expected):
    [found] = read(OLD.replace("18 (chain mail, shield)", line), "a.txt")
    assert found["armor_class"] == expected


@pytest.mark.parametrize(
    ("rating", "bonus"),
    [("0", 2), ("1/8", 2), ("4", 2), ("9", 4), ("30", 9), ("—", "?the file does not give it")],
)
def test_proficiency_follows_the_challenge_rating(read, rating, bonus):
    assert (
        read(OLD.replace("Challenge 5", f"Challenge {rating}"), "a.txt")[0]["proficiency"] == bonus
    )
    assert read(V1_REPLY | {"challenge_rating": rating})[0]["proficiency"] == bonus


def test_a_block_with_lines_missing_is_still_an_entrant(read):
    page, _ = read("Page\nSmall humanoid\nAC 11\nSpeed 30 ft.\n\n" + OLD, "a.txt")
    assert (page["name"], page["armor_class"]) == ("Page", 11)
    assert page["hit_points"] == page["strength"] == "?the file does not give it"


def test_a_row_with_a_score_missing_is_not_guessed_at(read):
    [found] = read(OLD.replace("8 (−1) ", ""), "a.txt")
    assert found["strength"] == found["insight"] == "?its table of scores cannot be read"


def test_what_stands_above_a_block_is_its_own(read):
    unrated = BREWED.replace("Warden {{bonus **CR 5**}}", "Page")
    for second in (BREWED, SHEET):
        page, warden = read(unrated + second, "a.md")
        assert (page["name"], page["proficiency"]) == ("Page", "?the file does not give it")
        assert warden == WARDEN
    assert [each["name"] for each in read(SHEET + SHEET.replace("Warden", "Page"), "a.md")] == [
        "Warden",
        "Page",
    ]


@pytest.mark.parametrize(
    ("old", "new", "column"),
    [
        ("Handling +4", "Handling +1 plus PB", "animal_handling"),
        ("Handling +4", "Handling (see below)", "animal_handling"),
        ("STR DEX CON", "STR CON DEX", "wisdom"),
        ("45 (7d8 + 14)", "5 times its level", "hit_points"),
        ("mail, shield)", "mail)\nGear Shield", "armor_class"),
        ("Challenge 5 (1,800 XP)", "Challenge —\nIt calls a beast of CR 9.", "proficiency"),
    ],
)
def test_what_a_block_leaves_in_doubt_is_unknown(read, old, new, column):
    assert read(OLD.replace(old, new), "a.txt")[0][column].startswith("?")


def test_a_copy_has_only_what_it_gives_itself(read):
    copy = {"name": "Captain", "str": 17, "_copy": {"name": "Warden"}}
    changed = TOOLS | {"name": "Ghost", "_copy": {"name": "Warden", "_templates": [{"name": "x"}]}}
    captain, ghost = read({"monster": [copy, changed]})
    [fenced] = read("```statblock\nmonster: Warden\nname: Captain\nhp: 60\n```", "a.md")
    assert (captain["strength"], fenced["hit_points"]) == (17, 60)
    for each in (captain, fenced):
        assert each["armor_class"] == each["insight"] == "?it is to be copied from 'Warden'"
    assert read({"monster": [copy, TOOLS]}) == [
        WARDEN | {"name": "Captain", "strength": 17},
        WARDEN,
    ]
    assert read({"monster": [copy | {"name": "Warden"}]})[0]["armor_class"].startswith("?")
    assert ghost["strength"] == "?it is a changed copy of 'Warden'"


@pytest.mark.parametrize(
    ("change", "column"),
    [
        ({"ac": [{"special": "11 + the level of the spell"}]}, "armor_class"),
        ({"ac": [{"ac": 21, "from": ["{@item shield|phb|Two Shields}"]}]}, "armor_class"),
        ({"hp": {"special": "5 + five times your level"}}, "hit_points"),
        ({"skill": {"insight": "+1 plus PB"}}, "insight"),
        ({"skill": {"other": [{"oneOf": {"insight": "+4"}}]}}, "insight"),
        ({"pbNote": "equals your bonus"}, "proficiency"),
    ],
)
def test_what_5etools_gives_in_words_is_unknown(read, change, column):
    [found] = read({"monster": [TOOLS | change]})
    assert next(name for name, value in found.items() if str(value).startswith("?")) == column


SKILLS = ["arcana", "athletics", "history", "insight", "medicine", "nature", "stealth"]


def test_a_skill_stored_as_zero_among_many_is_not_listed(read):
    zeros = dict.fromkeys(SKILLS, 0)
    fields = V2_FIELDS | {f"skill_bonus_{name}": 0 for name in SKILLS} | {"challenge_rating": 5}
    reply = V2_REPLY | {"skill_bonuses": zeros | {"animal_handling": 4}, "challenge_rating": 5}
    assert read([{"pk": "w", "fields": fields}]) == read(reply) == [WARDEN]
    [dull] = read(V1_REPLY | {"wisdom": 4, "skills": {"insight": 0}})
    assert (dull["insight"], dull["insight_proficient"]) == (0, True)


@pytest.mark.parametrize(("stored", "bonus"), [(4, 4), (11, 1), (14, 4), (17, 7), (12, None)])
def test_a_passive_score_is_not_taken_for_a_bonus(read, stored, bonus):
    found = read(V1_REPLY | {"insight": stored})[0]["insight"]
    assert found == (bonus or "?it is not clear whether 12 is a bonus or a passive score")


def test_an_open5e_skill_in_words_is_unknown(read):
    [found] = read(V1_REPLY | {"skills": {"animal handling": "+4", "insight": "+1 plus PB"}})
    assert (found["animal_handling"], found["insight"]) == (4, "?its total cannot be read")


def test_black_flags_books_give_only_passive_scores(read):
    [found] = read(V1_REPLY | {"insight": "9", "document__slug": "blackflag"})
    assert found["insight"] == -1


@pytest.mark.parametrize("silent", [V1_REPLY | {"armor_desc": None}, BITS])
def test_a_list_that_does_not_say_who_has_a_shield_gets_a_warning(read, silent):
    [found] = read(silent)
    assert found["armor_class"] == 18
    assert "does not say whether it includes a shield; if it does, give 2 less" in found["warning"]
    for plain in ({"armor_class": 10}, {"type": "Beast"}):
        assert "warning" not in read(silent | plain)[0]


@pytest.mark.parametrize("document", ["srd-2024", {"key": "srd-2024"}])
def test_open5es_natural_armor_for_everyone_does_not_rule_out_a_shield(read, document):
    filler = V2_REPLY | {"armor_detail": "natural armor", "document": document}
    assert "does not say whether it includes a shield" in read(filler)[0]["warning"]
    assert "warning" not in read(filler | {"document": "srd-2014"})[0]
    assert read(filler | {"armor_detail": "chain mail, shield"})[0]["armor_class"] == 16


@pytest.mark.parametrize(
    "shown",
    [
        {"name": "Guard Captain", "armor_detail": "natural armor", "document": "srd-2024"},
        {"armor_detail": "", "actions": [{"name": "Spear"}, {"name": "Shield Bash"}]},
    ],
)
def test_an_open5e_creature_that_is_known_to_bear_a_shield_is_read_without_it(read, shown):
    [found] = read(V2_REPLY | shown)
    assert found["armor_class"] == V2_REPLY["armor_class"] - 2
    assert "warning" not in found
