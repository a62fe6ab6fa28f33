"""Tournaments of lone bouts, of bouts that nobody wins, and of teams that share a counter."""

import pytest

import tourney
from support.commands import call, data, printed, schema
from support.unchecked_rules import source_of

RACE = """\
tourney: 1
seats: {seats}
contestant: {{time: 9, style: 0}}
bout:
  luck: {{roll: d1}}
  falls: {{when: time == 0, lose: fell at the ditch}}
winner: [lowest time + luck, highest style]
"""
ORDEAL = """\
tourney: 1
survivor: plays on
contestant: {grit: 1}
bout:
  hours:
    repeat: 3
    steps:
      luck: {roll: d1}
      faints: {when: hours >= grit, lose: fainted}
winner: nobody
"""
ROPE = """\
tourney: 1
teams: {size: 2}
contestant: {pull: {default: 1, npc: 5 if team == "Us" else 2}}
counters:
  points: {shared: team}
  kegs: {start: 10, shared: team, carry: yes}
bout:
  luck: {roll: d1}
  heave: {add: {points: pull}}
  drink: {shared: team, add: {kegs: -1}}
tournament:
  league: {format: round robin, tie_breaks: [fewest kegs]}
"""


def load(text):
    return tourney.Rules(source_of(text.encode(), "rules.yaml"), {})


def table(result, *keys):
    return [tuple(line[key] for key in keys) for line in result.data()["stages"][0]["standings"]]


def racers(rules):
    return rules.pick("A:time=0", "B:time=5", "C:time=3", "D:time=5,style=1")


@pytest.mark.parametrize("seats", ["1", "1 or more"])
def test_those_who_race_alone_are_ranked_as_if_they_had_raced_together(seats):
    rules = load(RACE.format(seats=seats))
    result = rules.run(racers(rules), seed=1)
    schema("run").validate(result.data())
    assert table(result, "rank", "name") == [(1, "C"), (2, "D"), (3, "B"), (4, "A")]
    assert any(
        " A " in row and row.endswith("fell at the ditch") for row in result.text().split("\n")
    )


@pytest.mark.parametrize("seats", ["1", "1 or more"])
def test_a_lone_bout_is_scored(seats):
    rules = load(RACE.format(seats=seats))
    assert rules.bout("A").text().rstrip().endswith("10.")


def test_solo_rounds_add_up_and_a_tie_is_played_off():
    rules = load(RACE.format(seats=1) + "tournament: {race: {format: solo, rounds: 2}}")
    result = rules.run(["A", "B"], seed=1)
    assert table(result, "figures", "decided_by")[0] == (
        {"bouts finished": 2, "time + luck": 20, "style": 0},
        "lots",
    )
    assert [b["decider"] for b in result.data()["stages"][0]["bouts"]] == [False] * 4 + [True] * 6


@pytest.mark.parametrize("score", ["height", "points", "wins"])
def test_alone_or_together_an_outright_win_comes_first_and_a_loss_last(score):
    text = f"""\
tourney: 1
contestant: {{leap: 0}}
bout:
  jump: {{set: {{{score}: leap}}}}
  fault: {{when: leap == 9, lose: overstepped}}
  neat: {{when: leap == 1, win: hit the peg}}
winner: highest {score}
"""
    for seats in "1", "1 or more":
        rules = load(f"{text}seats: {seats}")
        result = rules.run(rules.pick("A:leap=9", "B:leap=3", "C:leap=5", "D:leap=1"), seed=1)
        assert table(result, "rank", "name") == [(1, "D"), (2, "C"), (3, "B"), (4, "A")]


def test_a_team_that_plays_alone_is_scored_once():
    rules = load(
        "tourney: 1\nseats: 1\nteams: {size: 2}\ncontestant: {pull: 1}\n"
        "bout: {slip: {when: pull == 0, lose: slipped}}\nwinner: highest sum(team.pull)"
    )
    result = rules.run(rules.pick("A:pull=2", "B:pull=3", "C:pull=9", "D:pull=0"), seed=1)
    assert [list(figures.values()) for (figures,) in table(result, "figures")] == [[1, 9], [1, 5]]
    assert "Bouts finished  Score" in result.text()


def test_one_who_is_alone_in_a_heat_is_scored_and_goes_on():
    rules = load(RACE.format(seats="1 or more") + "tournament: {race: {format: heats, size: 2}}")
    result = rules.run(rules.pick("A:time=1", "B:time=5", "C:time=3"), seed=1).data()
    assert [bout["contestants"] for bout in result["stages"][0]["bouts"]] == [
        ["A"],
        ["B", "C"],
        ["A", "C"],
    ]


@pytest.mark.parametrize(
    ("seats", "stage", "message"),
    [
        ("1", "format: knockout", "write  format: solo"),
        ("1", "format: heats", "write  format: solo"),
        ("2", "format: solo", "has each entrant play alone, but a bout takes 2"),
        ("1", "format: solo, tie_breaks: [buchholz]", "nobody has an opponent"),
        ("1 to 4", "format: heats, size: 1", "must be 2 to 4"),
    ],
)
def test_a_format_must_fit_the_seats(seats, stage, message):
    with pytest.raises(tourney.TourneyError) as refusal:
        load(RACE.format(seats=seats) + f"tournament: {{race: {{{stage}}}}}")
    (problem,) = refusal.value.problems
    assert message in problem.message + problem.hint
    assert problem.place.line == 8


@pytest.mark.parametrize(("format", "seats"), [("solo", 1), ("winner stays on", 2)])
def test_a_new_format_serves_every_command(tmp_path, format, seats):
    path, save = tmp_path / "rules.yaml", tmp_path / "game.save"
    text = RACE.format(seats=seats).replace("d1", "d20")
    path.write_text(text + f"tournament: {{race: {{format: {format}, rounds: 2}}}}")
    rules = tourney.load(path)
    with rules.play(["A", "B", rules.entrant("C", player="Pat")], seed=1, save=save) as game:
        assert "will involve a player" in game.news().text()
        assert "Name" in game.enter("standings").text()
        unfinished = data("show", save)
        schema("run").validate(unfinished)
        assert (unfinished["finished"], unfinished["champion"]) == (False, None)
        for kind in ("text", "markdown", "html", "csv"):
            assert call("show", save, "--format", kind).exit_code == 0
            assert call("run", path, "--format", kind).exit_code == 0
        while not game.finished:
            game.enter("1")
        assert game.champion == "C"
    schema("simulate").validate(data("simulate", path, "--runs", 20, "--seed", 1))
    assert "twice" in printed("explain", path)


def test_the_forecast_of_the_players_bouts_leaves_out_play_offs():
    stages = "tournament: {race: {format: winner stays on, advance: 2}, final: {format: knockout}}"
    rules = load(RACE.format(seats=2) + stages)
    game = rules.play([rules.entrant(name, player="Pat") for name in "ABCD"], seed=1)
    assert "Of about 4 bouts, 4 will" in game.news().text()


def test_a_beaten_challenger_can_be_disqualified():
    rules = load(RACE.format(seats=2) + "tournament: {race: {format: winner stays on}}")
    game = rules.play([*rules.pick("A:time=1"), "B", rules.entrant("C", player="Pat")], seed=1)
    game.enter("disqualify B")
    assert table(game, "name", "out")[-1] == ("B", "disqualified")


@pytest.mark.parametrize(
    ("leaver", "wins"),
    [("C", {"A": 2, "B": 0, "C": 0, "D": 0}), ("A", {"A": 0, "B": 0, "C": 2, "D": 0})],
)
def test_nobody_gains_a_win_by_a_forfeit_where_the_winner_stays_on(leaver, wins):
    rules = load(RACE.format(seats=2) + "tournament: {race: {format: winner stays on}}")
    field = rules.pick("A:time=1,player=Pat", "B:time=5", "C:time=3", "D:time=7")
    game = rules.play(field, seed=1)
    game.enter(f"withdraw {leaver}")
    while not game.finished:
        game.enter("1")
    assert dict(table(game, "name", "wins")) == wins
    assert sum(not bout["in_standings"] for bout in game.data()["stages"][0]["bouts"]) == 1
    assert "A forfeit counts for nobody." in " ".join(game.text().split())


DUELS = ["round robin", "pools", "swiss", "knockout", "double elimination", "winner stays on"]


@pytest.mark.parametrize("format", [*DUELS, "heats"])
def test_whoever_lasts_longest_can_be_champion_though_nobody_wins(format):
    more = ", tie_breaks: [draws]" if format in DUELS[:3] else ""
    stage = f"tournament: {{trial: {{format: {format}{more}}}}}"
    rules = load(ORDEAL.replace("repeat: 3", "repeat: 9") + stage)
    result = rules.run(rules.pick("A:grit=1", "B:grit=2", "C:grit=4", "D:grit=3"), seed=1)
    assert {bout["winner"] for bout in result.data()["stages"][0]["bouts"]} == {None}
    assert result.champion == "C"


@pytest.mark.parametrize("format", [*DUELS, "heats"])
def test_a_teams_counter_counts_once_in_every_format(format):
    rules = load(ROPE.replace("round robin, tie_breaks: [fewest kegs]", format))
    result = rules.run([rules.entrant("A", team="Us")], fill=8, seed=1)
    bouts = [b for b in result.data()["stages"][0]["bouts"] if "Us" in b["contestants"]]
    assert (result.champion, {bout["points"]["Us"] for bout in bouts}) == ("Us", {6})
    assert result.data()["entrants"][0]["carried"] == {"kegs": 10 - len(bouts)}


def test_if_nobody_wins_whoever_lasted_longer_goes_through():
    rules = load(ORDEAL)
    result = rules.run(rules.pick("A:grit=1", "B:grit=2"), seed=1)
    (bout,) = result.data()["stages"][0]["bouts"]
    assert (bout["winner"], result.champion) == (None, "B")
    assert "B goes through for lasting longer" in " ".join(result.text().split())


def test_if_nothing_parts_them_lots_are_drawn():
    (stage,) = load(ORDEAL).run(["A", "B"], seed=1).data()["stages"]
    assert len(stage["bouts"]) == 11
    assert "lots are drawn" in stage["notes"][0]


def test_a_bout_that_nobody_wins_gives_no_win_in_a_league():
    rules = load(ORDEAL + "tournament: {league: {format: round robin, tie_breaks: [draws]}}")
    result = rules.run(rules.pick("A:grit=1", "B:grit=9", "C:grit=1"), seed=1)
    assert table(result, "name", "wins", "draws", "losses") == [
        ("B", 0, 2, 0),
        ("A", 0, 1, 1),
        ("C", 0, 1, 1),
    ]


@pytest.mark.parametrize("ruling", ["yield", "disqualify A", "winner B"])
def test_a_ruling_settles_a_bout_that_nobody_would_win(ruling):
    rules = load(ORDEAL)
    game = rules.play(
        [rules.entrant("A", grit=9, player="Pat"), rules.entrant("B", grit=9)], seed=1
    )
    game.enter("1")
    game.enter(ruling)
    assert (game.champion, len(game.view()["bouts"])) == ("B", 1)


def test_a_teams_counter_counts_once_and_carries():
    rules = load(ROPE)
    result = rules.run([rules.entrant("A", team="Us")], fill=6, seed=1)
    assert table(result, "name", "figures")[0] == ("Us", {"points": 12, "kegs": -2})
    assert [entrant["carried"] for entrant in result.data()["entrants"]] == [{"kegs": 8}] * 6


def test_a_team_keeps_its_counter_when_a_member_is_disqualified():
    rules = load(ROPE)
    game = rules.play([rules.entrant("A", team="Us", player="Pat")], fill=6, seed=1)
    game.enter("add A kegs 5")
    game.enter("disqualify A")
    assert game.finished
    assert table(game, "name", "figures")[0] == ("Us", {"points": 10, "kegs": 3})


@pytest.mark.parametrize("requirement", ["", "requirements: {fit: {need: age > 4, otherwise: no}}"])
def test_a_generated_entrant_is_rolled_for_the_team_that_it_joins(requirement):
    rules = load(ROPE.replace("{pull:", "{age: {default: 6, npc: d6}, pull:") + requirement)
    named = [rules.entrant("A", team="Them"), rules.entrant("B", team="Us")]
    for seed in range(5):
        for result in rules.run(named, fill=6, seed=seed), rules.bout(*named, fill=True, seed=seed):
            made = [e for e in result.data()["entrants"] if e["name"] not in "AB"]
            pulls = [(e["team"], e["attributes"]["pull"]) for e in made]
            assert pulls[:2] == [("Them", 2), ("Us", 5)]
            assert set(pulls[2:]) <= {("Team Red", 2)}


DITCH = """tourney: 1
seats: 1
contestant: {pace: 5, clumsy: no}
bout:
  ditch: {when: clumsy, lose: fell}
  run: {set: {time: pace}}
winner: lowest time
tournament:
  race: {format: solo, rank_by: lowest time%s}
"""


@pytest.mark.parametrize(("setting", "champion"), [("", "Ann"), (", finishers_first: no", "Cy")])
def test_it_does_not_pay_to_fall_in_a_race_for_the_lowest_time(tmp_path, setting, champion):
    (path := tmp_path / "race.yaml").write_text(DITCH % setting)
    rules = tourney.load(path)
    field = [rules.entrant("Ann", pace=3), "Bo", rules.entrant("Cy", clumsy=True)]
    assert rules.run(field, seed=1).champion == champion


def test_a_saved_race_keeps_the_order_that_it_was_run_in(tmp_path):
    (path := tmp_path / "race.yaml").write_text(DITCH % "")
    rules, save = tourney.load(path), tmp_path / "game"
    rules.play(["Ann", rules.entrant("Cy", clumsy=True)], seed=1, save=save).close()
    assert tourney.resume(save, read_only=True).champion == "Ann"
    save.write_text(save.read_text().replace('"tourney_save": 4', '"tourney_save": 3'))
    assert tourney.resume(save, read_only=True).champion == "Cy"
