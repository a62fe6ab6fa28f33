"""People, lists, several choices and procedures, as the account and the events tell them."""

import json
from pathlib import Path
from textwrap import dedent

import jsonschema
import pytest

import tourney
from tourney.engine.referee.arena import Arena
from tourney.model.events import Event

CARDS = """
menus:
  cards:
    dragon: {value: 7, suit: fire, also: [D☀]}
    knight: {value: 3, suit: fire, also: [K☀]}
    old_mule: {value: 2, suit: earth}
"""
HAND = "hand: {holds: cards, start: all}"
SECRET_HAND = "hand: {holds: cards, start: all, secret: yes}"
PACK = "pack: {holds: cards, start: 4 * dragon, shared: yes}"
BOUT_SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/bout.schema.json").read_text())


@pytest.fixture
def load(tmp_path):
    def load(steps, *counters, more=""):
        path = tmp_path / "contest.yaml"
        listed = "".join(f"\n  {counter}" for counter in ("points: 0", *counters))
        steps = "".join(f"\n  {line}" for line in dedent(steps).strip().splitlines())
        text = f"tourney: 1{CARDS}counters:{listed}\nbout:{steps}\n{dedent(more)}"
        path.write_text(text, encoding="utf-8")
        return tourney.load(path)

    return load


@pytest.fixture
def fight(load):
    return lambda *parts, **more: load(*parts, **more).bout("A", "B", seed=1)


@pytest.fixture
def events(fight, monkeypatch):
    """The events themselves, since JSON does not say which are secret."""
    told: list[Event] = []
    tell = Arena.tell

    def watched(arena, legs):
        found = tell(arena, legs)
        told[:] = found[legs[0]]
        return found

    monkeypatch.setattr(Arena, "tell", watched)

    def events(*parts, **more):
        fight(*parts, **more).text()
        return told

    return events


def lines(bout, **how):
    return [" ".join(line.split()) for line in bout.text(**how).splitlines()][4:-2]


def test_a_draw_and_its_add_are_told_once(fight):
    steps = """
        deal: {draw: 1 from pack, add: {hand: deal}}
        more: {draw: pack, add: {hand: more}}
        shuffle: {set: {pack: all}}
    """
    bout = fight(steps, PACK, "hand: {holds: cards}")
    assert lines(bout) == [
        "A Deal D☀ (to hand) More D☀ Hand now D☀ D☀",
        "B Deal D☀ (to hand) More D☀ Hand now D☀ D☀",
        "Pack 3 entries",
    ]
    assert lines(bout, aloud=True)[2:4] == [
        "A draws dragon as the more.",
        "That leaves dragon and dragon in A's hand.",
    ]


def test_only_what_a_list_held_is_taken_away(fight):
    bout = fight("drop: {add: {hand: -all}}", "hand: {holds: cards, start: [old_mule, knight]}")
    assert lines(bout)[0] == "A Out of hand K☀, old mule (now nothing)"


@pytest.mark.parametrize(
    ("value", "told"),
    [
        ("sum(hand.value)", "12 (7+3+2)"),
        ("2 * sum(hand.value where hand.value < 5)", "10 (2×(3+2))"),
        ("count(hand where hand.suit == fire)", "2 (2 entries[D☀ K☀])"),
        ("count(hand)", "3"),
        ("min(hand.value)", "2 (lowest of 7, 3 and 2)"),
        ("largest_set(hand.suit)", "2 (largest set[fire fire])"),
        ("longest_run(hand.value)", "2 (longest run[3 2])"),
        ("half(sum(hand.value) + 1)", "6 ((7+3+2+1)/2, rounded down)"),
    ],
)
def test_what_is_read_from_a_list_shows_its_working_unless_it_is_secret(fight, value, told):
    step, half = f"look: {{set: {{x: '{value}'}}}}", "formulas: {half(n): floor(n / 2)}"
    assert lines(fight(step, HAND, more=half))[0] == f"A X {told}"
    assert lines(fight(step, SECRET_HAND, more=half))[0] == f"A X {told.split()[0]}"


def test_rankings_are_compared_as_far_as_the_figure_that_decides(fight):
    step = "best: {when: rank > foe.rank, say: $name leads}"
    more = "formulas: {rank: 'ranking(1, 8 + seat, 4)'}\nwinner: highest rank"
    bout = fight(step, more=more)
    assert lines(bout) == ["B leads (ranking[1 10] > ranking[1 9])"]
    assert bout.text().splitlines()[-1] == "B wins."


def test_a_solo_stage_cannot_score_a_ranking(load):
    more = "seats: 1 to 3\nwinner: highest by_sets(dice)\ntournament: {trial: {format: solo}}"
    with pytest.raises(tourney.TourneyError, match="a ranking"):
        load("dice: {roll: 3d6}", more=more)


def test_several_choices_are_told_as_they_were_made(fight):
    steps = """
        plan: {choose: '2 of [duck, jab]', default: [jab, duck]}
        bid: {choose: {many: 2 to 2, face: 3 to 3}}
        cup: {roll: 2d1}
        again: {reroll: any of cup, default: all}
    """
    bout = fight(steps)
    assert "Plan jab, duck Many 2 Face 3" in lines(bout)[0]
    assert "picks up 1 1" in " ".join(lines(bout))
    assert {
        "A chooses jab, then duck as the plan.",
        "A chooses 2 as the many and 3 as the face.",
        "A picks up 1 and 1.",
    } <= set(lines(bout, aloud=True))


def test_anothers_counter_is_named_and_a_shared_one_is_told_once(fight):
    steps = "trip: {when: seat == 1, set: {foe.prone: yes}}\nreset: {set: {pot: 4}}"
    assert lines(fight(steps, "prone: no", "pot: {shared: yes}")) == ["A Prone (B): yes", "Pot 4"]


def test_a_sentence_that_opens_with_a_label_has_a_capital(fight):
    steps = "card: {repeat: cards, steps: {greet: {when: card == old_mule, say: $card brays}}}"
    assert lines(fight(steps))[-2:] == ["Card: old mule", "Old mule brays"]


@pytest.mark.parametrize("aloud", [False, True])
def test_lots_are_told_and_an_empty_turn_is_not(fight, aloud):
    bout = fight("go: {turns: random, steps: {cry: {when: seat == 1, say: Ho!}}}")
    order = [event["who"] for event in bout.data()["events"] if event["kind"] == "turn"]
    lots = f"Order by lot: {order[0]} then {order[1]}{'.' if aloud else ''}"
    assert lines(bout, aloud=aloud) == [lots, "Go: A", "Ho!"]


@pytest.mark.parametrize("aloud", [False, True])
def test_each_use_of_a_procedure_is_told_and_leaving_it_is_not(fight, aloud):
    more = "procedures: {shout: {steps: {cry: {say: Ho!}, done: {leave: shout}}}}"
    bout = fight("one: {do: shout}\ntwo: {do: shout}", more=more)
    assert lines(bout, aloud=aloud) == ["Ho!", "Ho!"]
    assert {e["text"] for e in bout.data()["events"] if e["kind"] == "leave"} == {"shout"}


def test_finding_some_of_something_is_no_reason(fight):
    assert lines(fight("hit: {roll: d1}\ncry: {when: hit > 0, say: Ho!}"))[-1] == "Ho!"


@pytest.mark.parametrize(
    "step",
    [
        "{add: {pack: hand}}",
        "{add: {spare: -hand}}",
        "{when: sum(hand.value) > 1, say: Ho}",
        "{when: sum(pack.value) > 1, say: Ho}",
        "{when: seat == 2, set: {pack: hand}}",
        "{secret: yes, set: {x: sum(foe.hand.value) > 1}}",
        "{do: weigh(hand)}",
        "{repeat: hand, steps: {nod: {when: look.value > 2, say: Ho}}}",
        "{repeat: foe.hand, steps: {nod: {say: Ho}}}",
        "{repeat: pack, steps: {nod: {say: Ho}}}",
        "{when: seat == 1, add: {foe.hand: old_mule}}",
        "{when: seat == 1, add: {foe.hoard: 1}}",
        "{when: seat == 1, shared: yes, draw: pack, add: {kitty: look}}",
    ],
)
def test_no_event_shows_a_contestant_a_pack_or_anothers_hand(events, step):
    counters = (
        PACK.replace("4", "5"),
        "hand: {holds: cards, secret: yes}",
        "spare: {holds: cards}",
        "hoard: {start: 76, secret: yes}",
        "kitty: {holds: cards, secret: yes, shared: yes}",
    )
    more = "procedures: {weigh(some): {steps: {heavy: {when: sum(some.value) > 1, say: Ho}}}}"
    steps = f"""
        deal: {{when: seat == 2, set: {{hand: all}}}}
        look: {step}
        later: {{when: seat > 2, draw: pack}}
    """
    told = events(steps, *counters, more=more)
    seen_by_a = repr([event for event in told if not event.secret or event.who == "A"])
    assert told
    assert [clue for clue in ("dragon", "7", "12", "35") if clue in seen_by_a] == []


def test_the_dice_picked_up_from_a_secret_roll_are_secret(events):
    told = events("cup: {roll: 2d6, secret: until bout}\nagain: {reroll: any of cup, default: all}")
    assert {event.secret for event in told if event.kind == "choice"} == {"cup"}


def test_the_new_events_fit_the_schema(fight):
    steps = """
        go:
          turns: random
          steps:
            deal: {draw: pack, add: {foe.hand: deal}}
            lead: {take: hand, default: old_mule}
        card: {repeat: cards, steps: {shuffle: {set: {pack: all}}}}
    """
    data = fight(steps, PACK, HAND).data()
    jsonschema.validate(data, BOUT_SCHEMA)
    first = {event["kind"]: event for event in reversed(data["events"])}
    actor, other = first["lots"]["order"]
    assert first["draw"] == {
        "kind": "draw",
        "rule": "deal",
        "who": actor,
        "what": "deal",
        "value": "dragon",
    }
    assert (first["put"]["to"], first["put"]["value"]) == (other, ["dragon"])
    assert first["remove"]["holds"] == ["dragon", "knight"]
    assert (first["set"]["size"], "value" in first["set"]) == (3, False)
    assert [e["entry"] for e in data["events"] if "entry" in e] == ["dragon", "knight", "old_mule"]


def test_a_list_is_carried_from_a_roster_through_a_festival(load, tmp_path):
    counters = (
        "loot: {holds: cards, carry: yes, report: has $loot}",
        "purse: {carry: yes, report: has $purse}",
    )
    load("prize: {add: {loot: old_mule, purse: -1, points: seat}}", *counters)
    (festival := tmp_path / "fair.yaml").write_text(
        "tourney: 1\ncontests: {early: contest.yaml, late: contest.yaml}"
    )
    (roster := tmp_path / "roster.csv").write_text("name,loot\nA,D☀ K☀\nB,none\n", "utf-8")
    rules = tourney.load(festival)
    result = rules.run(rules.roster(roster), seed=1)
    carried = {each["name"]: each["carried"]["loot"] for each in result.data()["entrants"]}
    assert carried == {"A": ["dragon", "knight", "old_mule", "old_mule"], "B": ["old_mule"] * 2}
    assert "B: has old mule, old mule; has −2" in result.text()


def test_an_answer_is_not_told_before_what_it_answers(fight):
    more = "procedures: {brace: {steps: {guard: {roll: d1}}}}"
    steps = """
        first_up: {when: seat == 1, do: brace}
        blow: {when: seat == 1, roll: 2d1}
        reply: {when: seat == 2, do: brace}
    """
    told = lines(fight(steps, more=more))
    assert [line.split()[:2] for line in told] == [["A", "Guard"], ["B", "Guard"]]
    assert "Blow" in told[0]


def test_a_later_step_does_not_join_an_earlier_one_that_set_the_same_name(fight):
    steps = """
        one: {when: seat == 1, set: {bid: 1}}
        two: {when: seat == 1, set: {boast: 2}}
        three: {when: seat == 2, set: {bid: 3}}
    """
    assert lines(fight(steps)) == ["A Bid 1 Boast 2", "B Bid 3"]


@pytest.mark.parametrize(("secret", "why"), [("no", ": 1 < 2"), ("yes", "")])
def test_a_case_that_only_adds_says_why(fight, secret, why):
    steps = "judge: {first: {too_slow: {when: pace < foe.pace, add: {lives: -1}}}}"
    bout = fight(
        f"run: {{set: {{pace: seat}}}}\n{steps}", "lives: 3", f"pace: {{secret: {secret}}}"
    )
    assert lines(bout)[-1] == f"A Lives −1 (for “too slow”{why}, now 2)"


def test_a_turn_that_only_ends_its_loop_has_no_heading(fight):
    steps = "lap: {repeat: 3, steps: {stop: {when: tired, end: lap}, run: {set: {tired: yes}}}}"
    assert lines(fight(steps, "tired: no")) == ["Lap 1", "A Tired yes", "B Tired yes"]


def test_a_counter_set_from_a_draw_is_told_even_if_it_started_so(fight):
    steps = "cut: {who: gm, draw: pack, set: {trumps: cut.suit}}"
    bout = fight(steps, PACK, "trumps: {one_of: [fire, earth], shared: yes}")
    assert lines(bout) == ["Cut D☀ Trumps fire"]


def test_a_ranking_that_equals_itself_is_no_reason(fight):
    step = "best: {when: rank == max(everyone.rank), say: $name leads}"
    assert lines(fight(step, more="formulas: {rank: 'ranking(1, seat)'}")) == ["B leads"]


def test_a_party_succeeds_once(fight):
    told = lines(fight("door: {win: home}", more="challenge: yes\nseats: 2"))
    assert told == ["The challenge succeeds: home"]


def test_names_do_not_run_into_the_words_around_them(fight):
    steps = "a: {when: seat == 1, set: {leader: me}}\nb: {when: seat == 1, add: {won_with: knight}}"
    steps += "\npass_: {when: seat == 1, set: {in_: 2}}"
    bout = fight(steps, "leader: {type: contestant, shared: yes}", "won_with: {holds: cards}")
    assert lines(bout) == ["Leader A", "A Into “won with” K☀ In 2"]
    assert "In 2" in bout.text()
