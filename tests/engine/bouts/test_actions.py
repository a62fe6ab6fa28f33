"""Each kind of action, event, key and value has all of its parts."""

import json
import pickle
from dataclasses import replace

import pytest

from support.bouts import entrants, fight, written
from support.commands import ROOT
from support.unchecked_rules import as_rules
from tourney.engine.columns.batch import unset
from tourney.engine.expressions.value_codec import CODINGS
from tourney.engine.instructions.compiling import compile_action
from tourney.engine.instructions.effects import Effect
from tourney.engine.instructions.instruction import Instruction
from tourney.loader.steps.verbs import VERBS
from tourney.model.actions import Action, RollOrChoice
from tourney.model.events import AmountAdded, ValueGiven
from tourney.model.keys import PoolOf, Unset
from tourney.model.list_actions import ListChange
from tourney.model.tables import NUMBER
from tourney.model.values import KINDS, Kind
from tourney.output.bout.account import account
from tourney.output.handout.bout.actions import clause
from tourney.output.handout.sections import handout
from tourney.syntax.frozen import frozen

# These say who takes a step, how it is told, or where a house rule puts it.
NOT_VERBS = {"about", "explain", "when", "everyone", "secret", "shared", "quiet", "stacks"}
NOT_VERBS |= {"before", "after", "remove", "repeat", "until", "turns", "steps", "who", "do"}
NOT_VERBS |= {"for"}


def kinds(base):
    for kind in base.__subclasses__():
        if kind.__module__.startswith("tourney.") and kind not in (RollOrChoice, ListChange):
            yield kind
        yield from kinds(kind)


@pytest.mark.parametrize("function", [compile_action, clause])
def test_every_action_is_compiled_and_worded(function):
    unregistered = function.dispatch(Action)
    assert len(list(kinds(Action))) >= 7
    assert [kind for kind in kinds(Action) if function.dispatch(kind) is unregistered] == []


def test_the_schema_and_the_loader_know_the_same_verbs():
    schema = json.loads((ROOT / "schemas" / "rules.schema.json").read_text("utf-8"))
    step, case = (set(schema["definitions"][name]["properties"]) for name in ("step", "case"))
    small = {key for verb in VERBS for each in verb.small_keys for key in each.keys}
    assert step - NOT_VERBS == small | {key for verb in VERBS for key in verb.keys}
    assert step - case - NOT_VERBS == {"otherwise", "formulas", "if_able"}


def test_every_kind_of_value_is_described_in_each_layer():
    assert set(KINDS) == set(CODINGS) == set(Kind)


def test_a_key_keeps_its_class_in_another_process():
    key = pickle.loads(pickle.dumps(unset(PoolOf("hand"))))
    assert (type(key), type(key.source), key.source.source) == (Unset, PoolOf, "hand")
    assert key == "@pool of hand?"


@frozen()
class Doubling(Action):
    name: str

    def expressions(self):
        return []

    def gives(self):
        return {self.name: NUMBER}


@frozen(eq=False)
class Double(Instruction):
    name: str

    def run(self, batch, context):
        batch.put(self.name, 2 * batch.columns[self.name], batch.columns[self.mask])
        return batch

    def effects(self, assumed):
        yield Effect([self.mask, self.name], gives=[self.name])


compile_action.register(Doubling, lambda action, at: [Double(at.step, at.mask, action.name)])
clause.register(Doubling, lambda action, words: f"double your {action.name}")


def test_a_new_action_works_with_no_edit_to_the_rest():
    rules = written("""
        counters: {points: 0}
        bout:
          toss: {roll: d4, add: {points: toss}}
          luck: {when: toss == 2}
    """)
    toss, luck = rules.bout
    rules = replace(rules, bout=(toss, replace(luck, actions=(Doubling("points"),))))
    fought = fight(rules, dice={"toss": [[2], [3]]})
    assert (fought.winner, fought.values("points", "Ann")) == ("Ann", [4])
    # The points are 1, 4, 3 or 4.
    odds = as_rules(rules).odds(*entrants(rules)).data()
    assert odds["draw"] == pytest.approx(6 / 16)
    assert odds["mean"]["Ann"]["points"] == pytest.approx(3)
    texts = [item.text for chapter in handout(rules).chapters for item in chapter.items]
    assert "If Toss is 2, double your points." in texts


def test_a_teams_total_is_not_added_to_the_one_before():
    of_team = {"owner": "Owls", "what": "morale"}
    events = [
        ValueGiven(rule="rally", who="Ann", value=5, **of_team),
        AmountAdded(rule="cheer", who="Bob", value=3, total=8, **of_team),
    ]
    rows = (cells for line in account(events).lines for cells in line.rows.get("Owls", ()))
    assert ["".join(piece.text for piece in cells) for cells in rows] == ["Morale 5", "Morale 8"]
