"""A challenge: one party that succeeds or fails, in every command."""

import json
import re
from itertools import product

import pytest
from jsonschema import Draft7Validator

import tourney
from support.commands import ROOT, call, data, printed
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.results import odds as workbench

FORD = """\
tourney: 1
name: The Ford
challenge: yes
options: {needed: 3}
contestant:
  grit: 0
  age: 20
requirements:
  grown: {need: age >= 14, otherwise: is too young}
counters:
  hauled: {start: 0, shared: yes}
  rope: {start: 9, shared: team, carry: yes}
  pay: {start: 0, carry: yes}
bout:
  crossing:
    repeat: 2
    steps:
      wade:
        roll: d4 + grit
        first:
          swept: {when: wade <= 1, add: {rope: -1}, lose: swept away}
          success: {when: wade >= 3, add: {hauled: 1}}
      across: {when: hauled >= needed, win: across}
afterwards:
  paid: {when: success, add: {pay: 5}}
ceremony:
  toast: {when: success, add: {pay: 1}, say: $name is toasted}
  jeer: {when: not success, say: $name is jeered}
"""
RIVALRY = re.compile(r"\b(wins?|won|winner|beaten|draws?|champion|Between)\b", re.I)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ford.yaml").write_text(FORD)
    (tmp_path / "party.csv").write_text("name,grit,age,team\nAnn,1,30,x\nBob,0,30,y\nKid,0,9,\n")
    return tmp_path


@pytest.fixture
def written(folder):
    def write(text, name="rules.yaml"):
        (folder / name).write_text(f"tourney: 1\n{text}\n")
        return name

    return write


def by_enumeration(grits, needed=3):
    successes, throws = 0, list(product(range(1, 5), repeat=2 * len(grits)))
    for faces in throws:
        hauled = 0
        for grit, first, second in zip(grits, faces[::2], faces[1::2], strict=True):
            hauled += first + grit >= 3
            hauled += first + grit > 1 and second + grit >= 3
        # The last to haul is still in, and so is there to take the win.
        successes += hauled >= needed
    return successes / len(throws)


def valid(command, *arguments):
    found = data(command, *arguments)
    schema = json.loads((ROOT / "schemas" / f"{command}.schema.json").read_bytes())
    Draft7Validator(schema).validate(found)
    return found


@pytest.mark.parametrize("grits", [(2,), (0, 0), (1, 0), (0, 1, 0)])
def test_exact_odds_agree_with_enumeration(grits):
    rules = tourney.load("ford.yaml")
    odds = rules.odds(*(rules.entrant(f"P{n}", grit=grit) for n, grit in enumerate(grits)))
    assert odds.success == pytest.approx(by_enumeration(grits))
    assert odds.draw == 0


def test_a_roster_is_the_party_less_those_turned_away():
    exact, party = by_enumeration((1, 0)), ("ford.yaml", "--roster", "party.csv")
    assert valid("odds", *party)["success"] == pytest.approx(exact)
    sampled = valid("simulate", *party, "--runs", 4000, "--seed", 1)
    low, high = sampled["intervals"]["success"]
    assert low < exact < high
    assert [entrant["name"] for entrant in sampled["entrants"]] == ["Ann", "Bob"]


def test_compare_and_sweeps_measure_the_whole_party():
    def successes(*arguments):
        found = valid("compare", "ford.yaml", "--roster", "party.csv", *arguments)
        return [f for f in found["figures"] if (f["group"], f["of"]) == ("bout", ["success"])]

    (changed,) = successes("--set", "needed=2")
    assert changed["after"] == pytest.approx(by_enumeration((1, 0), needed=2))
    swept = [figure["value"] for figure in successes("--sweep", "grit=0,1")]
    assert swept == pytest.approx([by_enumeration((0, 0)), by_enumeration((1, 1))])


@pytest.mark.parametrize(
    ("steps", "success", "verdict"),
    [
        ("a: {when: seat == 2, win: home}", True, "The party succeeds: home."),
        (
            "a: {when: seat == 1, lose: fell}, b: {when: count(allies) == 0, win: home}",
            True,
            "The party succeeds: home (A: fell).",
        ),
        ("a: {when: count(team) == 2, lose: fell}, b: {win: yes}", False, "The party fails: fell."),
        ("a: {when: seat == 1, end: bout}, b: {win: yes}", False, "The party fails."),
        ("a: {when: count(others) == 0, win: yes}", False, "The party fails."),
    ],
)
def test_how_it_ends(written, steps, success, verdict):
    bout = tourney.load(written(f"challenge: yes\nbout: {{{steps}}}")).bout("A", "B")
    assert (bout.success, bout.winner, bout.data()["success"]) == (success, None, success)
    assert bout.text().splitlines()[-1] == verdict


@pytest.mark.parametrize(("needed", "success", "pay"), [(0, True, 6), (9, False, 0)])
def test_run_holds_it_once_and_hands_on_what_is_carried(folder, needed, success, pay):
    setup = "ford.yaml", "--roster", "party.csv", "--set", f"needed={needed}", "--seed", 1
    held = valid("run", *setup, "--write-roster", "next.csv")
    assert (held["success"], held["champion"], held["ranking"]) == (success, None, [])
    said = [event["text"] for event in held["ceremony"] if event["kind"] == "say"]
    assert said == [f"{name} is {'toasted' if success else 'jeered'}" for name in ("Ann", "Bob")]
    ann, bob, _ = tourney.load("ford.yaml").roster("next.csv")
    assert (ann.counters["pay"], bob.counters["pay"], ann.team) == (pay, pay, "x")
    assert held["stages"][0]["bouts"][0]["events"] == valid("bout", *setup, "Ann", "Bob")["events"]
    assert printed("run", *setup, "--format", "csv").count(",yes," if success else ",no,") == 2


def test_a_newcomer_shares_what_the_party_brings():
    rules = tourney.load("ford.yaml")
    ann, bob = rules.entrant("Ann", rope=4, grit=1), rules.entrant("Bob", grit=1)
    assert [e["carried"]["rope"] for e in rules.bout(ann, bob).data()["entrants"]] == [4, 4]
    with pytest.raises(tourney.TourneyError, match="Ann brings 4 and Cy brings 2"):
        rules.bout(ann, rules.entrant("Cy", rope=2))


@pytest.mark.parametrize(("seats", "size"), [("1 or more", 4), ("1", 1), ("5 to 7", 5)])
def test_a_made_up_party_fits_the_seats(written, seats, size):
    file = written(f"challenge: yes\nseats: {seats}\nbout: {{a: {{win: yes}}}}")
    assert len(data("run", file)["entrants"]) == size
    printed("new", file, "new.csv")
    assert len(data("run", file, "--roster", "new.csv")["entrants"]) == size


@pytest.mark.parametrize(
    "command",
    [
        "explain",
        "bout A B --seed 1 --set needed=1",
        "bout A B --seed 3 --aloud",
        "run --seed 1",
        "run --seed 2 --format markdown",
        "odds A B",
        "simulate --runs 50",
        "compare --set needed=1",
    ],
)
def test_nothing_speaks_of_rivals(command):
    name, *rest = command.split()
    text = printed(name, "ford.yaml", *rest)
    assert re.search("succe|fail", text)
    assert not RIVALRY.findall(text)
    assert "he tournament" not in text


def test_an_example_can_expect_success(written):
    def run(expected):
        example = f"{{given: {{Ann: {{wade: [4, 4]}}}}, expect: {expected}}}"
        return call("test", written(f"extends: ford.yaml\nexamples: {{e: {example}}}")).exit_code

    # Ann takes the case called `success` twice, which is one too few for the party.
    assert run("{success: no, Ann: {success: 2}}") == 0
    assert run("{success: yes}") == 1


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("teams: {size: 2}", "conflict"),
        ("tournament: {final: {format: heats}}", "conflict"),
        ("winner: highest seat", "conflict"),
        ("survivor: wins", "conflict"),
        ("afterwards: {b: {when: foe.n > 0, say: no}}", "no-foe"),
        ("afterwards: {b: {when: count(foes) > 0, say: no}}", "no-foe"),
        ("afterwards: {b: {choose: foes}}", "no-foe"),
        ("afterwards: {b: {add: {foe.n: 1}}}", "no-foe"),
        ("afterwards: {b: {say: $foe falls}}", "no-foe"),
        ("afterwards: {b: {when: drew, say: no}}", "unknown-name"),
        ("ceremony: {b: {when: champion, say: no}}", "unknown-name"),
    ],
)
def test_what_needs_rivals_is_refused_on_its_line(written, text, code):
    start = "challenge: yes\nseats: 2\ncounters: {n: 0}\nbout: {a: {add: {n: 1}, win: yes}}"
    with pytest.raises(tourney.TourneyError) as refusal:
        tourney.load(written(f"{start}\n{text}"))
    (problem,) = refusal.value.problems
    assert (problem.code, problem.place.line) == (code, 6)
    assert "challenge" in problem.message + problem.hint


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("solve ford.yaml A B", "this is a challenge"),
        ("run fair.yaml", "fair.yaml:2:26: error: 'ford' is a challenge"),
        ("compare ford.yaml joust", "cannot be compared"),
        ("run pair.yaml --fill 3", "takes a party of 2, not 3"),
        ("run pair.yaml --roster party.csv:Ann,Kid", "Kid is too young"),
    ],
)
def test_refusals(written, command, said):
    written("contests: {joust: joust, ford: ford.yaml}", "fair.yaml")
    written("extends: ford.yaml\nseats: 2", "pair.yaml")
    result = call(*command.split())
    assert result.exit_code == 1
    assert said in result.stderr


def test_the_workbench_seats_a_party_of_the_size_asked_for():
    rules, blank = tourney.load("ford.yaml"), workbench.SeatChoice("", {})
    assert workbench.seating(rules)["seats"] == 4
    assert len(workbench.seated(rules, [blank] * 6, Sheet("roster.csv", "[]"))) == 6


GROUP = "seats: 2 to 5\ncounters: {pile: {shared: yes}}\nbout:\n  dig: {roll: d6, add: {pile: dig}}"
ALONE = "seats: 1\nbout:\n  dig: {roll: d6}\n  gold: {when: dig == 6, win: yes}"


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        (f"{GROUP}\n  done: {{when: pile > 8, win: yes}}", True),
        (f"{GROUP}\n  best: {{set: {{top: max(everyone.dig) + pile}}}}\n"
         "  done: {when: top > 9, win: yes}", True),
        (f"{GROUP}\n  sea: {{roll: d6, shared: yes}}\n  dam: {{when: pile > sea, win: yes}}", True),
        (ALONE, True),
        (f"teams: {{size: 2}}\nwinner: nobody\n{ALONE}", True),
        (f"{GROUP}\n  done: {{when: pile > 8 and dig > 3, win: yes}}", False),
        (f"{GROUP}\n  done: {{when: dig == max(everyone.dig) and pile > 0, win: yes}}", False),
        (f"{GROUP}\n  go: {{turns: seat order, steps: {{a: {{when: pile > 8, win: a}}}}}}", False),
        (f"challenge: no\n{ALONE}", False),
        (f"winner: nobody\n{ALONE}", False),
        (f"winner: highest dig\n{ALONE}", False),
        (f"{ALONE}\n  dirt: {{lose: yes}}", False),
    ],
)  # fmt: skip
def test_check_offers_a_challenge_for_the_wrong_game(written, text, warned):
    found = tourney.load(written(text)).warnings
    assert [problem.code for problem in found] == ["like-a-challenge"] * warned


def test_a_challenge_with_no_win_is_warned_of(written):
    (problem,) = tourney.load(written("challenge: yes\nbout: {a: {roll: d6}}")).warnings
    assert "always fails" in problem.message
