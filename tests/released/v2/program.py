"""A program that follows this release's library.md. It runs in this folder."""

import json
import math
import shutil
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import tourney
from tourney import Viewer


def raised(kind, attempt, *arguments, **keywords):
    try:
        attempt(*arguments, **keywords)
    except kind as fault:
        return fault
    raise AssertionError(f"{arguments} {keywords} did not raise {kind}")


scratch = TemporaryDirectory()
folder = Path(scratch.name)

# Rules and entrants
toss = tourney.load("language/toss.yaml", {"throws": 1}, barred=())
assert (toss.name, list(toss.warnings)) == ("Toss", [])
field = toss.roster("rosters/four.csv")
assert [each.name for each in field] == ["Job", "Betyn", "Col", "Dag"]
alys = toss.entrant("Alys", skill=1, scars=2)
assert (alys.attributes["skill"], alys.counters["scars"], list(alys.orders)) == (1, 2, [])
assert "skill" in field[0].defaults
assert (field[0].player, bool(field[0].team)) == ("Maya", False)
(job,) = toss.pick("Job:skill=3", roster=["rosters/four.csv"])
assert (job.player, job.attributes["skill"]) == ("Maya", 3)

# Results
result = toss.run(field, fill=5, seed=7)
assert isinstance(result, tourney.Tournament)
assert (result.seed, result.champion) == (7, result.data()["champion"])
assert result.champion in result.text(verbose=True, width=60, aloud=True)
assert json.loads(result.render("json")) == result.data()
assert all(result.render(name) for name in result.formats)
assert all(len(post) <= 2000 for post in result.posts(verbose=True))
raised(ValueError, result.render, "json", aloud=True)
result.write(folder / "result.md")
assert result.champion in (folder / "result.md").read_text(encoding="utf-8")
result.write_roster(folder / "next.csv")
assert len(toss.roster(folder / "next.csv")) == 5
assert toss.bout(toss.entrant("Strong", skill=9), "Bors", seed=7).winner == "Strong"
assert isinstance(toss.bout(alys, seed=7, fill=True), tourney.Bout)
assert "Toss" in toss.explain().text()

# Figures: d3 + 1 beats d3 in six ways of nine, and ties in two
odds = toss.odds(alys, "Bors")
assert isinstance(odds, tourney.Odds)
assert odds.runs is None
assert math.isclose(odds.win["Alys"], 6 / 9)
assert math.isclose(odds.draw, 2 / 9)
told = []
estimate = toss.simulate(alys, "Bors", runs=2000, seed=1, progress=told.append)
assert estimate.runs == 2000
assert abs(estimate.win["Alys"] - 6 / 9) < 0.05
assert all(isinstance(each, tourney.Progress) and each.doing for each in told)
assert math.isclose(sum(toss.simulate(entrants=field, runs=10, seed=1).win.values()), 1)
assert toss.pairings(field[:3]).data()
assert toss.sweep("skill", [0, 1], alys, "Bors").data()
assert toss.compare(tourney.load("language/toss.yaml", {"throws": 2}), alys, "Bors").data()
assert tourney.load("language/pennies.yaml").solve("Ann", "Bo").data()

# Checks and faults
checked = tourney.check("language/toss.yaml", options={"throws": 2}, strict=True, processes=1)
assert isinstance(checked, tourney.Checked)
assert (checked.ok, list(checked.problems)) == (True, [])
assert tourney.run_examples("rules/joust.yaml").ok
faulty = folder / "faulty.yaml"
faulty.write_text("tourney: 1\nbout:\n  blow: {roll: d6 + mite}\n", encoding="utf-8")
(problem,) = tourney.check(faulty).problems
assert (problem.code, problem.severity, problem.place.line) == ("unknown-name", "error", 3)
assert raised(tourney.TourneyError, tourney.load, faulty).problems[0].message == problem.message
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    toss.roster("rosters/fair.csv")
assert [type(each.message) for each in caught] == [tourney.TourneyWarning]
assert isinstance(caught[0].message.problem, tourney.Problem)

# A festival
fair = tourney.load("festival/fair.yaml")
assert len(fair.run(fair.roster("rosters/fair.csv"), seed=1).data()["contests"]) == 3
raised(tourney.TourneyError, fair.odds, "Ann", "Bo")

# A live game
with toss.play(field[:2], seed=7, save=folder / "night.save") as game:
    assert (list(game.players), game.finished, game.champion) == (["Maya"], False, None)
    assert Path(game.file) == folder / "night.save"
    assert game.viewer("gm") == Viewer.GM
    assert isinstance(game.news(Viewer.TABLE), tourney.Reply)
    prompt = game.prompt("Maya")
    assert "d3" in prompt.line
    assert not prompt.private
    assert isinstance(prompt.text(), str)
    assert game.prompt(Viewer.AUDIENCE) is None
    raised(tourney.Refused, game.enter, "4", by="Maya")
    raised(tourney.Refused, game.enter, "winner job", by="Maya")
    raised(tourney.TourneyError, tourney.resume, folder / "night.save")
    assert game.enter("quit", by=Viewer.GM).quit
    game.enter("secretly modifier toss +5: loaded", by=Viewer.GM)
    assert "loaded" in game.report(Viewer.GM).text(verbose=True)
    assert "loaded" not in game.report().text(verbose=True)
    assert (game.view(Viewer.GM)["seed"], game.view("Maya")["seed"]) == (7, None)
    assert game.report(Viewer.GM).data()["seed"] == 7
    keys = "rules finished champion bouts standings under_way coming rulings waiting_for prompt"
    assert set(game.view("Maya")) >= set(keys.split())
    assert not game.enter("2", by="Maya").aside
with tourney.resume(folder / "night.save") as game:
    game.enter("auto all", by=Viewer.GM)
    assert (game.finished, game.champion) == (True, "Job")
    assert game.report(Viewer.GM, bout=1).data()["stages"][0]["bouts"][0]["winner"] == "Job"
    game.write_roster(folder / "after.csv")

# A game by post, whose first round has been posted and whose second has not
posted = shutil.copytree("posted", folder / "posted")
game = tourney.resume(posted / "post.save", read_only=True)
for rounds in ([2, 2], []):
    with game.unseen() as news:
        assert [bout["round"] for bout in news.data()["stages"][0]["bouts"]] == rounds

scratch.cleanup()
