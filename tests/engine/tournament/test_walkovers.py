"""A bye or a walkover counts in the figure that ranks the table, and the note says how much."""

from collections import Counter

import pytest

import tourney

CONTEST = """tourney: 1
contestant: {might: 0}
counters: {%s league: 0, slips: 0}
bout:
  heave: {roll: d2, set: {weight: might}}
  beaten: {when: weight < foe.weight, add: {slips: 3}}
  tally: {add: {%s slips: 1}}
winner: highest weight
afterwards:
  table: {add: {league: 3 if won else 0}}
tournament:
  lists: {%s}
"""
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]


@pytest.fixture
def contest(tmp_path):
    """The earlier name always wins. A win gives 3 in league and 1 slip, and scores 7 points."""

    def load(stage, scored=True):
        points = ("points: 0,", "points: 7 if weight > foe.weight else 0,") if scored else ("", "")
        (path := tmp_path / "rules.yaml").write_text(CONTEST % (*points, stage))
        return tourney.load(path)

    return load


def field(rules, **columns):
    return [rules.entrant(name, might=9 - at, **columns) for at, name in enumerate(NAMES)]


def figures(stage, of):
    return {line["name"]: line["figures"][of] for line in stage["standings"]}


@pytest.mark.parametrize(
    ("settings", "of", "win", "loss", "bye", "words"),
    [
        ("rank_by: league, walkover_points: 2", "league", 3, 0, 2, "2 in league and 2 points"),
        ("rank_by: league, walkover_points: 0", "league", 3, 0, 0, "0 in league"),
        ("rank_by: league", "league", 3, 0, 3, "3 in league"),
        ("rank_by: points, walkover_points: 2", "points", 7, 0, 2, "2 points"),
        ("rank_by: points", "points", 7, 0, 0, "0 points"),
        ("rank_by: fewest slips", "slips", 1, 4, 1, "1 in slips"),
        ("rank_by: fewest slips, walkover_points: 9", "slips", 1, 4, 1, "1 in slips and 9 points"),
        (
            "rank_by: fewest slips, walkover_points: 2, walkover_adds_to: slips",
            *("slips", 1, 4, 2, "2 in slips"),
        ),
        (
            "rank_by: league, walkover_points: 2, walkover_adds_to: points",
            *("league", 3, 0, 0, "0 in league and 2 points"),
        ),
        (
            "tie_breaks: [league], walkover_points: 3, walkover_adds_to: [league]",
            *("league", 3, 0, 3, "3 in league"),
        ),
    ],
)
def test_a_bye_is_worth_what_the_note_says(contest, settings, of, win, loss, bye, words):
    rules = contest(f"format: swiss, rounds: 3, {settings}")
    (stage,) = rules.run(field(rules), seed=1).data()["stages"]
    expected = Counter()
    for name in NAMES:
        fought = [bout for bout in stage["bouts"] if name in bout["contestants"]]
        won = sum(bout["winner"] == name for bout in fought)
        expected[name] = won * win + (len(fought) - won) * loss + (3 - len(fought)) * bye
    assert len(stage["bouts"]) == 6
    assert figures(stage, of) == dict(expected)
    assert stage["notes"][0].startswith(f"Byes, each a win worth {words}, go to ")


def test_where_a_win_is_a_point_so_is_a_bye(contest):
    rules = contest("format: swiss, rank_by: points", scored=False)
    (stage,) = rules.run(field(rules), seed=1).data()["stages"]
    assert figures(stage, "points") == {line["name"]: line["wins"] for line in stage["standings"]}


def test_a_bye_counts_as_a_beaten_opponent_where_their_wins_rank_the_table(contest):
    rules = contest("format: swiss, rounds: 5, rank_by: buchholz")
    (stage,) = rules.run(field(rules), seed=1).data()["stages"]
    # Wins are 5, 4, 3, 2, 1. The ten beaten have 1 1 1 1 2 2 2 3 3 4, so the middle one has 2.
    expected = {name: 15 - wins + 2 for name, wins in zip(NAMES, range(5, 0, -1), strict=True)}
    assert figures(stage, "opponents' wins") == expected


def test_whoever_had_the_bye_is_paired_among_the_winners(contest):
    def rounds(settings):
        rules = contest(f"format: swiss, {settings}")
        (stage,) = rules.run(field(rules), seed=1).data()["stages"]
        return [bout["contestants"] for bout in stage["bouts"]]

    by_wins = rounds("rank_by: wins")
    assert rounds("rank_by: league") == by_wins != rounds("rank_by: league, walkover_points: 0")


@pytest.mark.parametrize("format", ["round robin", "pools, size: 5"])
@pytest.mark.parametrize(("worth", "setting"), [(3, ""), (2, ", walkover_points: 2")])
def test_a_walkover_counts_once_whether_or_not_the_bout_was_drawn(contest, format, worth, setting):
    rules = contest(f"format: {format}, rank_by: league, leavers: results stand{setting}")
    game = rules.play(field(rules, player="Maya"), seed=1)
    game.enter("withdraw ann", tourney.Viewer.GM)
    game.enter("auto all", tourney.Viewer.GM)
    (stage,) = game.report(tourney.Viewer.GM).data()["stages"]
    fought = {"Bo": 9, "Cy": 6, "Di": 3, "Ed": 0}
    assert figures(stage, "league") == {"Ann": 0} | {n: own + worth for n, own in fought.items()}
    assert f"each a win worth {worth} in league" in stage["notes"][0]


@pytest.mark.parametrize(
    ("stage", "words"),
    [
        ("format: swiss", "A bye is a win."),
        ("format: swiss, rank_by: league", "as much in league as the middle one of the wins"),
        (
            "format: pools, leavers: results stand, rank_by: league, walkover_points: 3",
            "a walkover is a win worth 3 in league and 3 points.",
        ),
    ],
)
def test_the_handout_says_the_same(contest, stage, words):
    assert words in " ".join(contest(stage).explain().text().split())


@pytest.mark.parametrize(
    ("stage", "code"),
    [
        ("format: swiss, walkover_adds_to: league", "conflict"),
        ("format: swiss, walkover_points: 1, walkover_adds_to: leage", "unknown-name"),
        ("format: knockout, walkover_adds_to: league", "bad-stage"),
    ],
)
def test_a_figure_that_cannot_be_added_to_is_refused(contest, stage, code):
    with pytest.raises(tourney.TourneyError) as refusal:
        contest(stage)
    assert [problem.code for problem in refusal.value.problems] == [code]
