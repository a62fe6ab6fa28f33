"""The published schemas, as tools that know nothing of tourney use them."""

import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import yaml
from jsonschema import Draft7Validator
from tourney.schemas import bundle

import tourney
from support.commands import ROOT, call, printed
from support.random_rule_files import rule_file
from support.unchecked_rules import source_of
from tourney.loader.reading import read

FILES = sorted([*(ROOT / "rules").glob("*.yaml"), *(ROOT / "examples").glob("*.yaml")])
TYPED = """tourney: 1.0
name: 1066
about: no
options: {1st: ~, on: yes, ratio: 2.5, fives: [5, 010]}
tables: {spot: {1: 0x10, 2: .5, 3 or more: no}}
bout:
  yes: {when: true, roll: 6, quiet: on, win: yes, say: 3:1}
  empty:
tactics: {1: {yes: {mix: {1: 2, no: 1}}}}
"""


def load(name, **hooks):
    return json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text("utf-8"), **hooks)


def faults(text):

    typed = yaml.safe_load(text)
    return [fault.message for fault in Draft7Validator(load("rules")).iter_errors(typed)]


def closed(name):
    """The published schema allows for later keys; here, one that it does not describe fails."""

    def close(node):
        return node | {"additionalProperties": False} if "properties" in node else node

    return Draft7Validator(load(name, object_hook=close))


@pytest.mark.parametrize("name", ["rules", "check", "test", "odds", "simulate", "compare"])
def test_every_key_has_a_description(name):
    schema = load(name)
    Draft7Validator.check_schema(schema)

    def bare(node, path):
        inner = dict(node.get("properties", {}))
        if isinstance(named := node.get("additionalProperties"), dict):
            inner["*"] = named
        for key, part in inner.items():
            target = schema["definitions"].get(part.get("$ref", "").rpartition("/")[2], {})
            if not (part.get("description") or target.get("description")):
                yield f"{path}.{key}"
            yield from bare(part, f"{path}.{key}")
        yield from bare(node["items"], path) if "items" in node else ()

    parts = {"": schema, **schema["definitions"]}
    assert [path for root, node in parts.items() for path in bare(node, root)] == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_shipped_file_fits(path):
    assert faults(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("page", ["README.md", "docs/language.md", "docs/house-rules.md"])
def test_the_manuals_files_fit(page):
    texts = re.findall(r"(?ms)^```yaml\n(tourney: .*?)^```", (ROOT / page).read_text("utf-8"))
    assert texts
    assert [fault for text in texts for fault in faults(text)] == []


def test_a_started_house_rule_and_values_that_yaml_retypes_fit():
    assert faults(printed("new", "joust")) == faults(TYPED) == []


@pytest.mark.slow
def test_whatever_the_program_accepts_fits():
    accepted = []
    for seed in range(60):
        with suppress(tourney.TourneyError):
            text = rule_file(Random(seed), slips=seed % 2)
            read(source_of(text.encode(), "rules.yaml"))
            accepted.append(text)
    assert len(accepted) >= 15
    assert [fault for text in accepted for fault in faults(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "name: No version",
        "tourney: 1\nbuot: {}",
        "tourney: 1\nbout: {a: {steps: {b: {rol: d6}}}}",
        "tourney: 1\nbout: [a, b]",
    ],
)
def test_a_wrong_shape_does_not_fit(text):
    assert faults(text)


def test_check_and_test_print_what_their_schemas_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = "examples: {e: {given: {A: {s: 1}, B: {s: 2}}, expect: {A: {s: 3}}}}"
    steps = "bout: {s: {roll: d6}, t: {when: s > 5, win: yes}}"
    Path("fails.yaml").write_text(f"tourney: 1\noptions: {{idle: 1}}\n{steps}\n{example}")
    Path("broken.yaml").write_text("tourney: 1\nbout: {s: {rol: d6}}")
    checked, tested = (
        json.loads(call(command, ".", "joust", "absent.yaml", "--format", "json").stdout)
        for command in ("check", "test")
    )
    closed("check").validate(checked)
    closed("test").validate(tested)
    assert {problem["severity"] for problem in checked["problems"]} == {"error", "warning"}
    broken, fails, *_ = tested["files"]
    assert broken["problems"]
    assert fails["examples"][0]["problems"]
    assert fails["unreached"] == ["t"]
    assert load("check")["definitions"] == load("test")["definitions"]


def test_each_output_schema_has_todays_shared_definitions():
    """If this fails, run  python schemas/bundle.py."""
    paths = bundle.output_schemas()
    assert len(paths) == 10
    for path in paths:
        text = path.read_text("utf-8")
        assert bundle.bundled(text) == text, path.name
        own = json.loads(text).get("definitions", {})
        references = set(re.findall(r'"\$ref": "(.*?)"', text))
        assert references <= {"#", *(f"#/definitions/{name}" for name in own)}, path.name
