"""The shipped contests gain no name and change no meaning: house rules are built on both.

Each is compared, line by line, with the copy in the latest release. Only wording may differ.
So it is with the add-ons, whose lines as they were first shipped are in `add-ons.txt`.
"""

from pathlib import Path

import pytest

from support.unchecked_rules import source_of
from tourney.loader.shipped import add_ons, shipped, shipped_files
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.reader import read_bytes
from tourney.syntax.yaml.schema import as_plain

FROZEN = Path(__file__).parent / "v2" / "rules"
ADD_ONS = (Path(__file__).parent / "add-ons.txt").read_text("utf-8").splitlines()
FIRST_NAMES = ("joust", "foot", "joust-5e")
FREE = ("about", "explain", "examples")
"""These may come and go."""
REWORDED = ("say", "ask", "report", "credit")
"""These must stay, since a house rule may remove them, but may be put in other words."""


def lines(node, path=""):
    """Every name and setting in order, as in `/bout/tilt/repeat: tilts`."""
    for key, (_, value) in node.entries.items():
        here = f"{path}/{key}"
        if key in FREE:
            continue
        if isinstance(value, tree.Mapping):
            yield here
            yield from lines(value, here)
        elif key in REWORDED or (key == "otherwise" and path.startswith("/requirements")):
            yield here
        else:
            yield f"{here}: {' '.join(str(as_plain(value)).split())}"


def departures(name, text):
    old, new = (
        list(lines(source_of(each.encode(), name).top))
        for each in ((FROZEN / f"{name}.yaml").read_text("utf-8"), text)
    )
    return differences(old, new)


def add_on_departures(name, text):
    old = [line for line in ADD_ONS if line.startswith(f"{name}/")]
    return differences(old, list(lines(read_bytes(text.encode(), name).root, name)))


def differences(old, new):
    found = [f"gained {line}" for line in new if line not in old]
    found += [f"lost {line}" for line in old if line not in new]
    return found or (["the order has changed"] if old != new else [])


def today(name):
    return shipped_files()[name].read_text("utf-8")


@pytest.mark.parametrize("name", sorted(path.stem for path in FROZEN.glob("*.yaml")))
def test_a_shipped_contest_is_as_it_was_released(name):
    assert departures(name, today(name)) == []


@pytest.mark.parametrize("name", sorted({*add_ons(), *(line.split("/")[0] for line in ADD_ONS)}))
def test_a_shipped_add_on_is_as_it_was_released(name):
    assert name not in shipped()
    assert add_on_departures(name, today(name)) == []


@pytest.mark.parametrize(
    ("old", "new", "first"),
    [
        ("default: 5", "default: 6", "gained ransoms/options/ransom_due/default: 6"),
        ("\ncounters:\n", "\ncounters:\n  debt: 0\n", "gained ransoms/counters/debt: 0"),
        ("[joust, foot, joust-5e]", "[joust, foot]", "gained ransoms/for"),
    ],
)
def test_a_new_name_or_meaning_in_an_add_on_is_caught(old, new, first):
    assert add_on_departures("ransoms", today("ransoms").replace(old, new))[0].startswith(first)


@pytest.mark.parametrize("name", [name for name in shipped_files() if name not in FIRST_NAMES])
def test_no_contest_takes_a_name_from_a_users_file(name, tmp_path):
    """The releases took `extends: archery` for the user's own file called that."""
    (tmp_path / name).write_text("tourney: 1\nabout: Mine\n")
    house = source_of(f"tourney: 1\nextends: {name}\n".encode(), "house.yaml", tmp_path)
    assert house.top.text("about") == "Mine"


@pytest.mark.parametrize(
    ("name", "old", "new", "first"),
    [
        ("joust", "\noptions:\n", "\noptions:\n  mud: no\n", "gained /options/mud"),
        ("joust", "  points: {max", "  falls: 0\n  points: {max", "gained /counters/falls"),
        ("joust", "[str]", "[str, might]", "gained /contestant/strength/also"),
        ("joust", "force > foe.h", "force >= foe.h", "gained /bout/tilt/steps/strike/first/"),
        ("joust", "    18: +2", "    18: +3", "gained /tables/bonus/18: +3"),
        ("joust", "say: $name misses", "", "lost /bout/tilt/steps/strike/first/missed/say"),
        ("foot", "  quick:\n", "  sly: {trait: skill}\n  quick:\n", "gained /tactics/sly"),
        ("foot", "      rest:\n", "      breather:\n", "gained /bout/round/steps/breather"),
        ("foot", "  points: 0\n  blows: 0\n", "  blows: 0\n  points: 0\n", "the order"),
        ("joust-5e", "    formulas: ", "    set: ", "gained /bout/character_sheet/set"),
    ],
)
def test_a_new_name_or_meaning_is_caught(name, old, new, first):
    assert departures(name, today(name).replace(old, new))[0].startswith(first)


@pytest.mark.parametrize("old", ["say: $name misses", "explain: On a miss", "about: Misses"])
def test_new_wording_is_let_through(old):
    assert old in today("joust")
    assert departures("joust", today("joust").replace(old, f"{old} by far")) == []
