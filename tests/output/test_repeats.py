"""What comes up in bout after bout is made once and shared. That must change nothing."""

import json
from dataclasses import replace

import pytest

import tourney
from tourney.engine.referee.arena import Arena
from tourney.engine.trace import event_cache
from tourney.model.events import DiceRolled, Said
from tourney.output import batched
from tourney.output.data import events as events_data
from tourney.output.data.events import EventList, encoded
from tourney.output.data.json_text import in_full, json_text

COINS = """
tourney: 1
counters: {points: 0}
bout:
  toss: {roll: d2, add: {points: toss}}
  mark: {set: {flag: FLAG}}
  check: {when: TEST, say: $name is done}
tournament:
  lists: {format: round robin}
"""


@pytest.fixture
def coins(tmp_path):
    def held(flag="1", test="flag > 0", fill=8):
        path = tmp_path / "coins.yaml"
        path.write_text(COINS.replace("FLAG", flag).replace("TEST", test), "utf-8")
        return tourney.load(path).run(fill=fill, seed=1)

    return held


@pytest.fixture
def events(monkeypatch):
    """Every event that is told."""
    found, tell = [], Arena.tell

    def keeping(arena, legs):
        told = tell(arena, legs)
        found.extend(event for each in told.values() for event in each)
        return told

    monkeypatch.setattr(Arena, "tell", keeping)
    return found


def test_events_that_are_alike_are_one_object_in_every_batch(coins, events, monkeypatch):
    monkeypatch.setattr(batched, "AT_ONCE", 5)
    coins().data()
    assert len(set(map(id, events))) == len(set(events)) < len(events) / 3


def test_a_full_cache_forgets_events_and_tells_the_same(coins, events, monkeypatch):
    monkeypatch.setattr(batched, "AT_ONCE", 5)
    whole = coins().render("json")
    events.clear()
    monkeypatch.setattr(event_cache, "_MOST_KEPT", 10)
    assert coins().render("json") == whole
    assert len(set(map(id, events))) > len(set(events))


def test_one_and_yes_are_different_figures(coins):
    assert "Flag 1" in coins(fill=2).text(verbose=True)
    assert "Flag yes" in coins("yes", "flag", fill=2).text(verbose=True)


def test_a_program_may_change_one_event_of_the_data(coins):
    bouts = coins().data()["stages"][0]["bouts"]
    told = [event for bout in bouts for event in bout["events"]]
    assert len(set(map(id, told))) == len(told) > 100


@pytest.mark.parametrize("text", ["a", "}\n{", "}\r{", '}, {"kind": ', "\\n", "9 ≤ 10\u2028"])
def test_any_text_is_encoded_as_it_would_be_alone(text):
    said = Said(rule="shout", text=text)
    roll = DiceRolled(rule="toss", what="toss", value=3, dice=(1, 2))
    data = {text: [EventList([said, roll, said]), EventList([]), EventList([roll])]}
    assert [event.get("text") for event in in_full(data)[text][0]] == [text, None, text]
    assert "".join(json_text(data)) == json.dumps(in_full(data)) + "\n"


def test_an_event_is_encoded_once(monkeypatch):
    made, said = [], Said(rule="shout", text="Again")
    monkeypatch.setattr(events_data, "event_data", lambda event: made.append(event) or {"n": 1})
    twice = EventList([said, said])
    assert encoded([twice, twice]) + encoded([twice]) == ['[{"n": 1}, {"n": 1}]'] * 3
    assert made == [said]


def test_a_changed_copy_of_an_event_is_encoded_afresh():
    said = Said(rule="shout", text="Before")
    assert "Before" in encoded([EventList([said])])[0]
    assert "After" in encoded([EventList([replace(said, text="After")])])[0]
