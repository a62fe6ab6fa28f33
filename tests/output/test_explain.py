"""The players' handout says what the rules say."""

import re
from pathlib import Path
from random import Random

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from support.commands import EXAMPLE_CONTESTS, ROOT, call, printed
from support.dice_mechanics import MECHANICS
from support.random_rule_files import rule_file
from support.unchecked_rules import source_of
from tourney import TourneyError
from tourney.loader.reading import read
from tourney.output.handout.layout import handout_document
from tourney.output.handout.sections import handout
from tourney.output.writers import markdown
from tourney.output.writers import text as plain_text

FILES = sorted([*(ROOT / "rules").glob("*.yaml"), *EXAMPLE_CONTESTS])
HEAD = """tourney: 1
options: {fancy: no}
contestant: {a: 1, b: 2, c: 3, big: no, kit: [rope, axe], weapon: d8}
tables: {edge: {0 or less: 0, 1 or more: 1}}
counters: {points: 0}
"""


def rules(text):
    return read(source_of(text.encode(), "rules.yaml"))


def lines(ruleset, original=None, width=1000):
    return "".join(
        plain_text.write(handout_document(handout(ruleset, original)), width, False)
    ).splitlines()


def told(steps, head=HEAD):
    """The handout's words for a bout."""
    text = " ".join(" ".join(lines(rules(f"{head}bout:\n  {steps}\n"))).split())
    return re.search(r" to a bout\. (.*?) ?Winner:", text)[1]


def changed(house, base="joust"):
    original = rules(f"tourney: 1\nextends: {base}\n")
    found = lines(rules(f"tourney: 1\nextends: {base}\n{house}\n"), original)
    return [" ".join(line.split()) for line in found]


def marks(found):
    return [re.match(r"\[.*?\] [^:(]*", line)[0].strip() for line in found if line[:1] == "["]


def item(text, title):
    """The words under one title, in the handout of a whole file."""
    chapters = handout(rules(f"tourney: 1\n{text}")).chapters
    (found,) = (each.text for chapter in chapters for each in chapter.items if each.title == title)
    return found


def titles(text, chapter):
    chapters = handout(rules(f"tourney: 1\n{text}")).chapters
    return [each.title for part in chapters if part.title == chapter for each in part.items]


def terms(text):
    """The players' and the GM's, but for those that every handout has."""
    return titles(text, "Terms") + titles(text, "Finer points")[2:]


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("a - (b - c)", "A − (B − C)"),
        ("a - b * c", "A − B × C"),
        ("(a + b) / (c * 2)", "(A + B) ÷ (C × 2)"),
        ("a + -2", "A − 2"),
        ("-(a + b)", "−(A + B)"),
        ("edge(a) + 1", "(the Edge for A) + 1"),
        ("edge(a + 1)", "the Edge for (A + 1)"),
        ("floor(a / 2) + 1", "(A ÷ 2, rounded down) + 1"),
        ("ceil(a if big else b)", "(A if you are big, otherwise B), rounded up"),
        ("max(a, b) + c", "(the higher of A and B) + C"),
        ("min(a, b + c, 9)", "the lowest of A, (B + C) and 9"),
        ("a if big else 0", "A if you are big, otherwise 0"),
        ("a + (b if foe.big else 0)", "A + (B if the foe is big)"),
        ("a * (b if big else 0)", "A × (B if you are big, otherwise 0)"),
        ("a if fancy else b", "B"),
        (
            "count(others where others.a > 1)",
            "the number of other contestants whose A is more than 1",
        ),
        ("max(foes.a)", "the highest A of the foes"),
        ("sum(foes.a + 1)", "the total, over all the foes, of (that foe's A + 1)"),
        ("b + floor((a - 10) / 2)", "B + (A − 10, halved and rounded down)"),
        ("ceil((a + b) / 3)", "A + B, all divided by 3 and rounded up"),
        ("floor((a - 10) / c) + b", "(A − 10) ÷ C, rounded down, then plus B"),
        (
            "b + floor((a - 10) / c)",
            "B + the amount below. The amount is (A − 10) ÷ C, rounded down",
        ),
        ("foe.a - b", "the foe's A − your B"),
    ],
)
def test_a_value(expression, words):
    assert told(f"s:\n    set:\n      x: {expression}") == f"S: X is {words}."


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("3 <= a <= 4", "A is from 3 to 4"),
        ("a < 3 or a == 5", "A is less than 3 or is 5"),
        ("a in [1, 2]", "A is 1 or 2"),
        ("points >= 3", "Points are 3 or more"),
        ("big and (a > 1 or b > 1)", "you are big, and (A is more than 1 or B is more than 1)"),
        ("not (big and a > 1)", "you are not big, or A is 1 or less"),
        ("not big and a > 1", "you are not big and A is more than 1"),
        ("rope not in kit", "Kit does not include rope"),
        ("fancy or big", "you are big"),
        ("any(foes.a > a)", "there is some foe whose A is more than your A"),
        ("all(foes.a > 2)", "every foe's A is more than 2"),
    ],
)
def test_a_condition(condition, words):
    assert told(f"s:\n    when: {condition}\n    win: yes") == f"S: If {words}, you win the bout."


@pytest.mark.parametrize(
    ("name", "mine", "not_the_foes"),
    [
        ("mounted", "you are mounted", "the foe is not mounted"),
        ("noble", "you are noble", "the foe is not noble"),
        ("steed", "you have “steed”", "the foe does not have “steed”"),
        ("left_eye_lost", "you have “left eye lost”", "the foe does not have “left eye lost”"),
        ("sharp_eyed", "you are sharp eyed", "the foe is not sharp eyed"),
        ("barded_horse", "you have “barded horse”", "the foe does not have “barded horse”"),
        ("is_local", "you are local", "the foe is not local"),
        ("has_luck", "you have luck", "the foe does not have luck"),
        ("can_swim", "you can swim", "the foe cannot swim"),
    ],
)
def test_a_yes_or_no_is_something_that_one_is_or_has(name, mine, not_the_foes):
    text = f"contestant: {{{name}: no}}\nbout: {{s: {{when: {name} and not foe.{name}, win: yes}}}}"
    assert item(text, "S") == f"If {mine} and {not_the_foes}, you win the bout."


@pytest.mark.parametrize(
    ("name", "more", "offer", "taken"),
    [
        ("again", "", "Choose whether to go again.", "chose to go again"),
        ("push", "", "Choose whether to push.", "chose to push"),
        ("braced", "", "Choose whether to be braced.", "chose to be braced"),
        ("raises", "", "Choose yes or no.", "said yes to Raises"),
        ("push", ", ask: Push your luck?", "Choose yes or no. “Push your luck?”", "chose to push"),
    ],
)
def test_a_choice_of_yes_or_no(name, more, offer, taken):
    steps = f"{name}:\n    choose: [yes, no]{more.replace(', ', chr(10) + '    ')}\n"
    found = told(f"{steps}  t: {{when: {name}, win: yes}}")
    assert found == f"{name.title()}: {offer} T: If you {taken}, you win the bout."


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        ("4d6dl1", "4d6, dropping the lowest die"),
        ("2d20kl", "2d20, keeping the lowest die"),
        ("(a)d6 + 1", "(as many d6 as A) + 1"),
        ("weapon + 1", "Weapon + 1"),
        ("successes(5d10 >= 8)", "5d10, counting how many show 8 or more"),
        ("d100 <= 55", "d100: 55 or less succeeds"),
        ("5d10!!kh3", "5d10, exploding any 10 on the same die, keeping the highest 3 dice"),
        ("5d10kh3!10", "5d10, exploding any 10 into an extra die, keeping the highest 3 dice"),
        ("d10!(>=9)", "d10, exploding any 9 or more into an extra die"),
        ("2d6min3", "2d6, counting each die as at least 3"),
        ("2d6ro1", "2d6, rerolling any 1 once"),
        ("(a + 2)d6kh(a)", "as many d6 as A + 2, keeping the highest A dice"),
        ("4dF", "4 Fate dice"),
        ("edge(d6)", "d6, and look it up under Edge"),
    ],
)
def test_a_roll(dice, words):
    assert told(f"s:\n    roll: {dice}") == f"S: Roll {words}."


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("{add: {points: successes(r == 6)}}", "Score the number of 6s among your R dice."),
        (
            "{add: {points: sets(r)}}",
            "Score the number of sets of 2 or more alike among your R dice.",
        ),
        ("{reroll: r}", "Reroll R."),
        (
            "{reroll: r < 3, up_to: 2}",
            "Reroll your R dice whose face is less than 3, "
            "lowest first and no more than 2 of them.",
        ),
        (
            "{when: big, roll: d4, otherwise: 0}",
            "If you are big, roll d4. If you skip this, S counts as 0.",
        ),
        ("{roll: d4, add: {points: s}}", "Roll d4; score the result."),
        ("{roll: d4, set: {s: 2 * s}, add: {points: s}}", "Roll d4; S is 2 × S; score S."),
        ("{when: r == 5, say: $name is tipsy}", "If R is 5: “The contestant is tipsy.”"),
        ("{when: r == 5, end: bout}", "If R is 5, the bout's steps end for all."),
    ],
)
def test_a_step_after_a_roll(step, words):
    assert told(f"r: {{roll: 5d6}}\n  s: {step}") == f"R: Roll 5d6. S: {words}"


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("s: {when: fancy, win: yes}", ""),
        ("s: {when: fancy, explain: You win., win: yes}", ""),
        ("s: {repeat: 2, steps: {t: {when: fancy, win: yes}}}", ""),
        ("s: {first: {t: {when: fancy, win: yes}}}", ""),
        ("s: {set: {x: fancy and big}}\n  t: {when: x, win: yes}", ""),
        ("s: {roll: fancy and d100 <= 40}\n  t: {when: not s, win: yes}", "T: You win the bout."),
        ("s: {roll: d6, advantage: fancy}", "S: Roll d6."),
        (
            "s: {first: {t: {when: not fancy, win: yes}, u: {lose: yes}}}",
            "S: Then: T: You win the bout.",
        ),
        (
            "s: {first: {t: {when: fancy, win: yes}, u: {lose: yes}}}",
            "S: Then: U: You lose the bout.",
        ),
    ],
)
def test_what_is_switched_off_is_left_out(steps, words):
    assert told(steps) == words


@pytest.mark.parametrize(("rain", "shown"), [("no", False), ("yes", True)])
def test_tables_formulas_and_terms_go_with_the_rules_that_use_them(rain, shown):
    text = (
        f"options: {{rain: {rain}}}\ntables: {{mud: {{1-6: 1}}}}\n"
        "formulas: {slip: d4 if rain else 0}\n"
        "bout: {s: {when: rain, roll: mud(d6)}, t: {roll: d6 - slip, disadvantage: rain}}"
    )
    found = [titles(text, "Tables"), titles(text, "What is worked out"), terms(text)]
    used = ["Advantage and disadvantage", "Mixed dice"]
    assert found == ([["Mud"], ["Slip"], used] if shown else [[], [], []])


FALL = "bout: {r: {roll: d6}, s: {when: r == 1, lose: yes}, t: {when: r == 6, win: yes}}"


@pytest.mark.parametrize(
    ("head", "said", "unsaid"),
    [
        ("", "if both win or both lose in the same step.", "last one"),
        ("seats: 2 to 4", "The last one left in wins at once.", "both"),
        ("survivor: plays on", "plays on, and wins by staying in to the end", "wins at once"),
        ("winner: nobody", "Unless a step says that someone wins, nobody wins", "wins at once"),
        ("survivor: plays on\nwinner: nobody", "has not won yet, but plays on.", "staying in"),
        ("seats: 1", "starts alone wins by lasting to the end", "last one"),
        ("teams: {size: 2}\nwinner: highest r", "adding up its members still in", "last one"),
    ],
)
def test_the_handout_says_how_a_bout_is_won(head, said, unsaid):
    found = item(f"{head}\n{FALL}", "Winner")
    assert said in found
    assert unsaid not in found


def test_no_survivor_is_spoken_of_where_nobody_can_fall():
    assert item("bout: {r: {roll: d6}}\nwinner: lowest r", "Winner") == (
        "At the end, the contestant with the lowest R wins. It is a draw if the best are level."
    )


def test_what_a_team_shares_is_said():
    text = (
        "teams: {size: 2}\ncounters: {ground: {shared: team}}\n"
        "bout: {s: {shared: team, roll: d6, add: {ground: s}}}"
    )
    assert item(text, "S") == "Once for each team, roll d6; add the result to your team's Ground."
    assert titles(text, "Terms") == ["Once for each team"]


def test_a_stage_lists_the_rules_that_its_options_change():
    found = changed("tournament: {lists: {options: {lance_limit: 1}}}", "joust-5e")
    assert "In this stage, Lance limit is 1, so these rules differ:" in " ".join(found)
    for_players = " ".join(found[: found.index("For the GM")])
    assert "Once your Lances broken reach 1, you win. This comes after Saddle." in for_players


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("s: {roll: d6, set: {pips: s}}", "Roll d6; note the result as Pips."),
        ("s: {roll: d6, add: {points: -s}}", "Roll d6; subtract the result from Points."),
        ("s: {roll: d6, set: {x: 1}, add: {points: -s}}", "subtract the S roll from Points."),
        ("dice: {roll: 5d6}\n  s: {reroll: dice == 6}", "Reroll your Dice whose face is 6."),
        ("caught: {win: caught}", "You win the bout (caught)."),
        ("s: {about: Wins, explain: You win., win: yes}", "S: You win."),
        (
            "s: {repeat: 3, until: stand, steps: {stand: {choose: [yes, no]}}}",
            "3 times, stopping early if you chose to stand:",
        ),
        (
            "s: {repeat: forever, until: r, steps: {r: {roll: d6 > 3}}}",
            "steps, stopping if you made the R roll:",
        ),
        ("s: {repeat: forever, until: r > 3, steps: {r: {roll: d6}}}", "until R is more than 3:"),
    ],
)
def test_a_step_leaves_nothing_to_guess(steps, words):
    assert words in told(steps)


@pytest.mark.parametrize(
    ("steps", "used"),
    [
        ("s: {secret: yes, roll: d6}", ["In secret"]),
        ("s: {secret: until t, roll: d6}, t: {roll: d6}", ["In secret until"]),
        ("s: {roll: d20 + d4}", []),
        ("s: {roll: d20 + d4, advantage: yes}", ["Advantage and disadvantage", "Mixed dice"]),
        ("s: {roll: d20 + d4}, t: {when: natural(s) == 1, win: yes}", ["Natural", "Mixed dice"]),
        ("s: {roll: d20}, t: {when: natural(s) == 1, win: yes}", ["Natural"]),
    ],
)
def test_a_term_is_explained_only_as_far_as_it_is_used(steps, used):
    assert terms(f"bout: {{{steps}}}") == used


@pytest.mark.parametrize(("when", "listed"), [("next_exchange", False), ("next_round", True)])
def test_a_counter_that_the_options_leave_idle_is_left_out(when, listed):
    found = titles(f"extends: foot\noptions: {{bonus_die_on: {when}}}", "Bookkeeping")
    assert found == ["Holds bonus die", *["Struck this round"] * listed]


def test_names_keep_their_capitals():
    text = (
        "contestant: {armor_TN: 5}\ncounters: {HP: 9}\ntables: {urban_DC: {1-6: 5}}\n"
        "bout: {r: {roll: d6}, s: {when: urban_DC(r) > armor_TN, add: {HP: -1}}}"
    )
    assert item(text, "S") == "If the Urban DC for R is more than Armor TN, take 1 from HP."


@pytest.mark.parametrize(
    ("head", "title", "said", "unsaid"),
    [
        ("seats: 2 or more", "Heats", "One bout for everyone", "Heats of"),
        ("seats: 2 to 4", "Heats", "tied for a place in the next round or the title", "One bout"),
        ("", "Knockout", "Seeds follow the order of the roster.", "standings"),
        (
            "tournament: {x: {format: round robin}, y: {format: knockout}}",
            "X",
            "All go",
            "tied for",
        ),
        (
            "tournament: {x: {format: swiss}, y: {format: knockout}}",
            "Y",
            "standings of X",
            "roster",
        ),
    ],
)
def test_a_stage_says_who_meets_whom_and_which_ties_are_settled(head, title, said, unsaid):
    found = item(f"{head}\n{FALL}", title)
    assert said in found
    assert unsaid not in found


def test_markdown_has_table_headings_and_no_needless_backslash():
    page = printed("explain", "foot", "--format", "markdown")
    assert "| Strength or Dexterity | 3 | 4 to 7 |" in page
    assert "Monsters & Manuals" in page


def test_secrets_and_losses_are_spelt_out():
    steps = "s: {secret: until t, roll: d6}\n  t: {add: {points: -2}}"
    assert told(steps) == "S: In secret until after T, roll d6. T: Take 2 from Points."


def test_leaving_after_a_bout_does_not_lose_it():
    found = lines(rules(f"{HEAD}bout: {{s: {{roll: d6}}}}\nafterwards: {{t: {{out: hurt}}}}"))
    assert "  T: You leave the tournament (hurt)." in found


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (
            "ask: {after: brace, choose: [yes, no], default: yes}",
            ["Ask", "Unless a tactic says otherwise"],
        ),
        ("tire: {after: brace, add: {strength_modifier: -1}}", ["Tire"]),
        ("early: {before: guard, set: {AC: 10}}", ["Early"]),
    ],
)
def test_a_new_step_marks_no_other_rule_or_tactic(step, expected):
    found = changed(f"bout: {{pass: {{steps: {{{step}}}}}}}", "joust-5e")
    assert marks(found) == [f"[new] {title}" for title in expected]


@pytest.mark.parametrize(
    ("house", "expected"),
    [
        ("name: Ours", []),
        ("options: {unhorse_ratio: 2.5}", ["[changed] Unhorse ratio", "[changed] Unhorsed"]),
        ("requirements: {birth: {remove: yes}}", ["[removed] Birth"]),
        ("bout: {tilt: {steps: {rest: {after: aim, add: {points: 1}}}}}", ["[new] Rest"]),
        ("bout: {tilt: {steps: {marshal: {before: charge}}}}", ["[moved] Marshal"]),
        ("tactics: {reckless: {charge: {prefer: lowest force}}}", ["[changed] Reckless"]),
        ("winner: lowest points", ["[changed] Winner"]),
    ],
)
def test_only_what_differs_is_marked(house, expected):
    assert marks(changed(house)) == expected


def test_a_removed_rule_stays_in_its_place_with_what_it_was():
    found = changed("requirements: {armour: {remove: yes}}")
    at = found.index("[removed] Armour")
    assert found[at - 1].startswith("Birth")
    assert found[at + 1] == "Was: Wear full plate."


def test_cells_and_rows_say_what_they_were():
    found = changed("tables:\n  strike_points: {broken: [2, 5]}\n  bonus: {3 to 17: 0, 18: 3}")
    assert {"broken 2 5 (was 3)", "whole 1 1", "18 3 (was +2)"} <= set(found)
    assert {"3 to 17 (new) 0", "4 to 7 (removed) −1"} <= set(found)


def test_an_option_that_only_a_tactic_uses_is_marked(tmp_path):
    path = tmp_path / "rules.yaml"
    path.write_text(
        "tourney: 1\noptions: {nerve: 2}\nbout: {bid: {choose: 1 to 6}}\nwinner: highest bid\n"
        "tactics: {bold: {bid: nerve}, meek: {bid: 1}}"
    )
    found = [line.strip() for line in printed("explain", path, "--set", "nerve=5").splitlines()]
    assert marks(found) == ["[changed] Nerve", "[changed] Bold"]


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_handout_fits_the_page(path):
    ruleset = read(source_of(path.read_bytes(), path.name, path.parent))
    for width in (40, 80):
        assert max(map(cell_len, lines(ruleset, width=width))) <= width


def test_a_table_too_wide_for_the_page_loses_no_cell():
    columns = [f"column{n}" for n in range(20)]
    table = f"tables: {{wide: {{columns: [{', '.join(columns)}], 1: {list(range(20))}}}}}"
    text = " ".join(lines(rules(f"tourney: 1\n{table}\nbout: {{s: {{roll: d6}}}}"), width=80))
    assert re.findall(r"(column\d+):\s+(\d+)", text) == [(f"column{n}", str(n)) for n in range(20)]


@pytest.mark.parametrize(
    "words",
    [
        "12. <b>x</b> *y* [a](b) `c` | d &amp; ~~e~~",
        "    # [bold]x[/bold] www.example.com\\n\\n- @everyone \\e[31m",
        "---",
    ],
)
def test_a_gms_text_is_inert(words, tmp_path):
    def shown(text):
        path = Path(tmp_path, "rules.yaml")
        path.write_text(
            f'tourney: 1\nname: "{text}"\nabout: "{text}"\n'
            f'menus: {{m: {{one: {{about: "{text}"}}}}}}\n'
            f'bout: {{s: {{about: "{text}", choose: m}}}}'
        )
        page = printed("explain", path, "--format", "markdown")
        html = MarkdownIt().enable(["table", "strikethrough"]).render(page)
        return call("explain", path).stdout, page, re.findall(r"<\w+", html)

    text, page, tags = shown(words)
    assert tags == shown("plain")[2]
    assert "\x1b" not in text + page
    assert "@everyone" not in page


CODE = re.compile(r"\b([Tt]rue|[Ff]alse|None)\b|\([^)]*\(|[_@<>=*$]|\b[XYZ]\d* (holds|stands for)")


def code_in(ruleset):
    """Any wording that is not fit for a player: yes and no as code, signs, brackets in brackets."""
    texts = (each.text for chapter in handout(ruleset).chapters for each in chapter.items)
    own_words = r"strikes true|\$\{1 / 0\}"
    return [text for text in texts if CODE.search(re.sub(own_words, "", text))]


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_shipped_rules_read_well_with_and_without_their_own_words(path):
    text = path.read_text(encoding="utf-8")
    bare = re.sub(r"^( +)explain:.*\n(\1 +.*\n)*", "", text, flags=re.MULTILINE)
    for version in (text, bare):
        assert code_in(read(source_of(version.encode(), path.name, path.parent))) == []


@pytest.mark.parametrize("name", MECHANICS)
def test_every_dice_mechanic_is_worded(name):
    assert code_in(rules(MECHANICS[name].rules)) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "least_valid"), [(20, 5), pytest.param(120, 50, marks=pytest.mark.slow)]
)
def test_any_valid_rule_file_is_explained_in_words(files, least_valid):
    valid = []
    for seed in range(files):
        try:
            valid.append(rules(rule_file(Random(seed), slips=seed % 3 == 0)))
        except TourneyError:
            continue
    assert len(valid) >= least_valid
    for ruleset, original in zip(valid, [None, *valid], strict=False):
        assert code_in(ruleset) == []
        assert marks(map(str.strip, lines(ruleset, ruleset))) == []
        document = handout_document(handout(ruleset, original))
        assert max(map(cell_len, "".join(plain_text.write(document, 80, False)).splitlines())) <= 80
        assert "## The bout" in "".join(markdown.write(document, 80, False))
