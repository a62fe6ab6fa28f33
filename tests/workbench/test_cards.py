"""The builder's cards and fields, and what it looks up for them."""

import json
from importlib.resources import files

import pytest

from support.builder_edits import TUG_OF_WAR
from tourney.loader.shipped import shipped
from tourney.syntax.yaml.editing import value_in
from tourney.web.workbench.jobs import JOBS, attempt
from tourney.web.workbench.request import Request
from tourney.workbench.builder import keys
from tourney.workbench.builder.keys import Control
from tourney.workbench.builder.showing import cards
from tourney.workbench.builder.whole_rules import whole
from tourney.workbench.drafts import Draft
from tourney.workbench.editor.colours import colours
from tourney.workbench.titles import title_of

HOUSE = "tourney: 1\nextends: tug.yaml\n"
HEAVE = ["bout", "heave"]
PULL, GAIN = ([*HEAVE, "steps", name] for name in ("pull", "gain"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tug.yaml").write_text(TUG_OF_WAR)
    return tmp_path


def ask(job, text=TUG_OF_WAR, **more):
    request = Request.of({"name": "mine.yaml", "text": text, **more})
    return json.loads(json.dumps(attempt(JOBS[job][1], request)))


def edited(text, action, path, **more):
    reply = ask("check", text, edits=[{"action": action, "path": path, **more}])
    assert not reply["refused"]
    return reply["text"]


def rules_of(text):
    return whole(Draft("mine.yaml", text).source)


def everything(data):
    """Each card, holder, field and cell in a reply."""
    if isinstance(data, dict) and "path" in data:
        yield data
    if isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from everything(inner)


def shown(text, path, part="The bout"):
    reply = ask("cards", text, how=part, paths=[path])
    return next(each for each in everything(reply) if each["path"] == path)


def schema():
    return json.loads(files("tourney.schemas").joinpath("rules.schema.json").read_text("utf-8"))


def test_every_key_in_the_schema_has_a_title_and_a_control():
    seen, without = set(), set()

    def walk(key):
        if (mark := json.dumps(key.schema)) in seen:
            return
        seen.add(mark)
        without.update(key.schema.get("properties", {}).keys() - key.settings.keys())
        if key.control in (Control.CARDS, Control.LINES) and key.name != "line":
            assert key.member.schema.get("title"), key.name
        for inner in key.settings.values():
            assert {"title", "x-control"} <= inner.schema.keys(), inner.name
            assert inner.control is not Control.ONE_OF or inner.examples, inner.name
            walk(inner)
        if key.member:
            walk(key.member)

    walk(keys.rule_file())
    # Moving and removing write the last three.
    assert without == {"tourney", "before", "after", "remove"}
    sources = (
        Draft("mine.yaml", x).source for x in (TUG_OF_WAR, "tourney: 1\ncontests: {joust: }\n")
    )
    parts = {part for source in sources for part in cards.parts_of(source)}
    assert {key.part for key in keys.rule_file().settings.values()} <= parts


@pytest.mark.parametrize(
    ("made_up", "control"),
    [
        ({"type": ["string", "null"]}, "choice"),
        ({"type": ["string"], "examples": ["yes", "no"]}, "yes/no"),
        ({"type": ["string", "array"]}, "list"),
        ({"type": ["object"], "additionalProperties": {"type": ["string"]}}, "lines"),
        ({"type": ["string"], "x-control": "condition"}, "condition"),
    ],
)
def test_a_key_that_is_added_to_the_schema_gets_a_field(monkeypatch, made_up, control):
    more = schema()
    more["definitions"]["step"]["properties"]["jeer_at"] = made_up
    monkeypatch.setattr(cards, "rule_file", lambda: keys.file_key(more))
    field = shown(TUG_OF_WAR, [*GAIN, "jeer_at"])
    assert (field["title"], field["control"], field["is_set"]) == ("Jeer at", control, False)


def _leaves(data, path=()):
    for name, value in data.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, (*path, name))
        else:
            yield (*path, name)


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped())
def test_all_that_a_shipped_contest_says_is_in_some_field(name):
    text = shipped()[name].read_text(encoding="utf-8")
    leaves = set(_leaves(rules_of(text))) - {("tourney",)}
    paths, reached = [*map(list, leaves)], set()
    for part in ask("check", text)["parts"]:
        things = everything(ask("cards", text, how=part, paths=paths))
        reached |= {tuple(each["path"][:n]) for each in things for n in range(99)}
    assert leaves - reached == set()


def test_a_card_reads_as_its_sentence_and_has_fields_only_when_open():
    things = {x["path"][-1]: x for x in everything(ask("cards", how="The bout", paths=[GAIN]))}
    assert things["gain"]["sentence"] == "If Pull is more than the foe's Pull, score 1."
    assert [name for name in ("heave", "pull", "gain") if "fields" in things[name]] == ["gain"]
    assert shown(TUG_OF_WAR, [*GAIN, "when"])["meaning"] == "Pull is more than the foe's Pull"


def test_a_loop_has_room_for_steps_before_it_has_any():
    text = f"{TUG_OF_WAR}  again: {{repeat: 2}}\n"
    assert [each["noun"] for each in shown(text, ["bout", "again"])["holders"]] == ["step"]
    assert "Into Again" in [each["title"] for each in shown(text, PULL)["destinations"]]


def test_a_step_lands_beside_the_loop_that_it_leaves_and_no_loop_enters_itself():
    out = shown(TUG_OF_WAR, GAIN)["destinations"][0]
    assert (out["title"], out["into"], out["before"]) == ("Out of Heave", ["bout"], "cheer")
    assert "Into Heave" not in [each["title"] for each in shown(TUG_OF_WAR, HEAVE)["destinations"]]


def test_a_duplicate_reads_its_own_steps():
    bout = rules_of(edited(TUG_OF_WAR, "duplicate", HEAVE))["bout"]
    assert list(bout) == ["heave", "heave_2", "cheer"]
    assert bout["heave"] == rules_of(TUG_OF_WAR)["bout"]["heave"]
    assert list(bout["heave_2"]["steps"]) == ["pull_2", "gain_2"]
    assert bout["heave_2"]["steps"]["gain_2"]["when"] == "pull_2 > foe.pull_2"


@pytest.mark.parametrize(
    ("action", "path", "more"),
    [
        ("remove", PULL, {}),
        ("set", [*GAIN, "when"], {"value": None}),
        ("set", [*GAIN, "when"], {"value": "pull > 3"}),
        ("set", [*GAIN, "add"], {"value": None}),
    ],
)
def test_what_a_house_rule_changed_or_removed_can_be_put_back(action, path, more):
    text = edited(HOUSE, action, path, **more)
    assert shown(text, HEAVE)["mark"] == "changed"
    assert action == "remove" or shown(text, path)["can_put_back"]
    assert edited(text, "restore", path) == HOUSE


def test_adding_to_a_new_counter_makes_it():
    rules = rules_of(edited(TUG_OF_WAR, "line", [*PULL, "add"], name="Rope burns"))
    assert list(rules["counters"]) == ["points", "rope_burns"]
    rules = rules_of(edited(TUG_OF_WAR, "line", [*PULL, "add"], name="Points"))
    assert list(rules["counters"]) == list(rules["bout"]["heave"]["steps"]["pull"]["add"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("high, low", ["high", "low"]), ("3 of moves, in order", "3 of moves, in order")],
)
def test_commas_make_a_list_of_labels(typed, meant):
    text = edited(TUG_OF_WAR, "set", ["bout", "cheer", "choose"], value=typed)
    assert rules_of(text)["bout"]["cheer"]["choose"] == meant


@pytest.mark.parametrize(
    ("old", "new", "path", "is_unfinished"),
    [
        ("pull > foe.pull", "pul > 3", [*GAIN, "when"], False),
        ("pull > foe.pull", "pull >", [*GAIN, "when"], True),
        ("{points: 1}", "{points: ''}", [*GAIN, "add", "points"], True),
        ("{say: Hurrah}", "{repeat: 2}", ["bout", "cheer"], True),
    ],
)
def test_a_problem_knows_its_field(old, new, path, is_unfinished):
    [problem] = ask("check", TUG_OF_WAR.replace(old, new))["problems"]
    card = problem["card"]
    assert (card["part"], card["path"], card["is_unfinished"]) == ("The bout", path, is_unfinished)
    assert card["message"].startswith("still to fill in") == is_unfinished


def test_a_house_rules_new_dial_is_still_to_use():
    [problem] = ask("check", f"{HOUSE}options: {{weather: 1}}\n")["problems"]
    assert problem["card"]["message"] == "still to use: no rule reads this dial yet"


def test_the_folders_add_ons_are_boxes_where_they_fit(folder):
    (folder / "mud.yaml").write_text("tourney: 1\nfor: tug.yaml\nname: Mud\n")
    (folder / "rain.yaml").write_text("tourney: 1\nfor: joust\n")
    [box] = ask("cards", HOUSE, how="Add-ons")["add_ons"]
    assert (box["title"], box["is_on"]) == ("Mud", False)
    text = edited(HOUSE, "set", ["extends"], value=box["extends"])
    [box] = ask("cards", text, how="Add-ons")["add_ons"]
    assert box["is_on"]
    assert edited(text, "set", ["extends"], value=box["extends"]) == HOUSE


@pytest.mark.parametrize(
    ("control", "value", "path", "meant"),
    [
        (["options", "pulls"], "4", ["options", "pulls", "default"], "4"),
        (["tables", "grip", 1, None], "5", ["tables", "grip", "dry"], "5"),
        (["tables", "grip", 2, -1], "icy", ["tables", "grip", "icy"], "2"),
        (["tables", "grip", 0, -1], "", ["tables", "grip"], {"dry": "2"}),
    ],
)
def test_an_edit_that_an_earlier_release_stored_is_still_written(control, value, path, meant):
    text = f"{TUG_OF_WAR}options: {{pulls: 3}}\ntables:\n  grip: {{wet: 1, dry: 2}}\n"
    reply = ask("check", text, edits=[{"id": json.dumps(control), "value": value, "text": text}])
    assert value_in(rules_of(reply["text"]), path) == meant


def test_uses_are_told_by_their_cards():
    assert ask("uses", path=PULL)["uses"] == ["The step “Gain”"]
    assert ask("uses", path=GAIN)["uses"] == []


def test_initials_are_in_capitals():
    names = ("ac", "fall_at_zero_hp", "npc_bonus", "go_to_it", "d20", "dry")
    titles = ["AC", "Fall at zero HP", "NPC bonus", "Go to it", "D20", "Dry"]
    assert [*map(title_of, names)] == titles


def test_the_text_is_coloured_by_its_tokens():
    text = "bout:  # the steps\n  roll: {say: 'no # comment'}\n  broken: [\n"
    lines = zip(text.split("\n"), colours(text), strict=True)
    found = [(kind, line[a:b]) for line, spans in lines for kind, a, b in spans if kind != "mark"]
    assert found == [
        *(("key", "bout"), ("comment", "# the steps")),
        *(("name", "roll"), ("key", "say"), ("name", "broken")),
    ]
