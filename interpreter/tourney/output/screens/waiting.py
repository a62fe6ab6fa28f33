"""Why a player's entrants are in no bout just now.

    Ser Job is knocked out, and is placed joint 5th. Still to come for Ser Job: The Melee.
    Ser Cai has won, and next meets Ser Ann or Ser Bo. This round has 1 bout still to finish.

It says only what the tables show. The order of an all-play-all is drawn from the seed, for one, so
nobody is told whom they meet next in that.
"""

from collections.abc import Iterable

from tourney.engine.tournament.formats.knockout import left_at_end
from tourney.engine.tournament.formats.registry import FORMATS
from tourney.engine.tournament.records import Decided, Match, StageRecord, Standing
from tourney.engine.tournament.wording import ordinal
from tourney.model.stages import Stage
from tourney.output.words import safe, titled
from tourney.play.entries.rulings import Disqualified, Leaving, Withdrawn, pardons
from tourney.play.visibility.view import View
from tourney.spelling import counted, series


def why_idle(view: View) -> list[str]:
    """A paragraph for each of the viewer's entrants who is in no bout, and one for the rest."""
    names = [entrant.name for entrant in view.whole.roster if entrant.player == view.viewer]
    names = list(dict.fromkeys([*view.own, *names]))
    if view.finished:
        lines = [f"The {_kind_of_game(view)} is over.", *(_at_the_end(n, view) for n in names)]
    else:
        lines = [_meanwhile(name, view) for name in names] or ["You have no entrant just now."]
    return [safe(line) for line in dict.fromkeys(lines) if line]


def _kind_of_game(view: View) -> str:
    if view.festival:
        return "festival"
    return "challenge" if view.rules.challenge else "bout" if view.single_bout else "tournament"


def _at_the_end(name: str, view: View) -> str:
    if view.festival:
        ranks = {line.name: line.rank for line in view.festival.ranking}
        if name == view.champion:
            return f"{name} is the champion."
        return f"{name} is placed {_place(ranks[name], ranks.values())} overall."
    if view.single_bout or view.rules.challenge:
        return ""
    if absent := _absent(name, view):
        return absent
    side, places = view.sides[name], {p.name: p.rank for p in view.record.outcome.places}
    if side == view.champion:
        return f"{side} is the champion."
    return f"{side} is placed {_place(places[side] or 0, places.values())}."


def _meanwhile(name: str, view: View) -> str:
    if gone := _absent(name, view) or _knocked_out(view.sides[name], view):
        return f"{gone} {_next_contest(name, view)}".rstrip()
    side = view.sides[name]
    if any(side in fixture.contestants for fixture in view.coming):
        return ""
    stage = view.record.outcome.stages[-1]
    if FORMATS[stage.stage.format].queued:
        return f"{side} is not in this bout. They are fought one at a time."
    news = _in_bracket(side, stage, view) or _in_group(side, stage) or _in_table(side, stage, view)
    return f"{news} This round has {counted(len(view.coming), 'bout')} still to finish."


def _absent(name: str, view: View) -> str:
    """If they were never in this contest, or have left it."""
    contest = view.rules.title
    if name not in view.sides:
        reasons = [why for each in view.refused if each.name == name for why in each.reasons]
        if reasons:
            return f"{name} {series(reasons)}, and so is not in {contest}."
        return f"{name} is not entered for {contest}."
    if any(name in each.gone_for_good for each in view.earlier):
        return f"{name} is {Withdrawn.reason}, and takes no further part in {contest}."
    side = view.sides[name]
    # A ruling between bouts reaches the tables only with their next one.
    ruled = [r.entry for r in view.rulings if r.stands and r.entry.who in (name, side)]
    pardoned = [leaving for leaving, _ in pardons(ruled)]
    standing = [e for e in ruled if isinstance(e, Leaving) and not any(e is p for p in pardoned)]
    left = [(entry.who, entry.reason) for entry in standing]
    lines = (line for stage in view.record.outcome.stages for line in stage.standings)
    left += [(side, line.out) for line in lines if line.name == side and line.out]
    if left:
        who, why = left[0]
        if why in (Disqualified.reason, Withdrawn.reason):
            return f"{who} is {why}, and takes no further part in {contest}."
        return f"{who} takes no further part in {contest}: {why.rstrip('.')}."
    referee = view.record.referee
    if name in (referee.entrants[number].name for number in referee.gone[0]):
        return f"{name} has left {side}, and takes no further part in {contest}."
    return ""


def _knocked_out(side: str, view: View) -> str:
    *earlier, now = view.record.outcome.stages
    if side not in now.field:
        for stage in reversed(earlier):
            ranks = {line.name: line.rank for line in stage.standings}
            if rank := ranks.get(side):
                place = _place(rank, ranks.values())
                return f"{side} is out after {titled(stage.stage.name)}, and is placed {place}."
    if (rank := now.beaten.get(side)) and not _has_more_to_play(side, rank, now, view):
        return f"{side} is knocked out, and is placed {_bracket_place(side, rank, now)}."
    for group in [each for each in now.groups if side in _names(each.standings)][-1:]:
        own = next(line for line in group.standings if line.name == side)
        if own.rank and not own.advanced and any(line.advanced for line in group.standings):
            return f"{side} is knocked out, having come {ordinal(own.rank)} in {group.title}."
    return ""


def _names(lines: Iterable[Standing]) -> list[str]:
    return [line.name for line in lines]


def _has_more_to_play(side: str, rank: int, now: StageRecord, view: View) -> bool:
    goes_on = not _is_last(now.stage, view) and rank <= (now.stage.advance or len(now.field))
    is_playing = any(side in fixture.contestants for fixture in view.coming)
    return goes_on or is_playing or _awaits_third_place(rank, now)


def _awaits_third_place(rank: int, now: StageRecord) -> bool:
    return rank == 3 and now.stage.third_place and len(now.field) > 3 and not now.listed


def _is_last(stage: Stage, view: View) -> bool:
    return stage.name == view.rules.stages[-1].name


def _bracket_place(side: str, rank: int, now: StageRecord) -> str:
    """All who lose in one round share a place, and some of them may be yet to lose."""
    rounds = (each.matches for each in (*now.bracket, *now.listed))
    last = [matches for matches in rounds if any(side in match.sides for match in matches)][-1]
    fought = [match for match in last if None not in match.sides]
    return _place(rank, [rank] * len(fought))


def _place(rank: int, ranks: Iterable[int | None]) -> str:
    return f"joint {ordinal(rank)}" if list(ranks).count(rank) > 1 else ordinal(rank)


def _next_contest(name: str, view: View) -> str:
    if not (record := view.festival):
        return ""
    later = (c for c in record.festival.contests if c not in (*record.records, *record.not_held))
    entered = (c for c in later if any(entrant.name == name for entrant in record.entered[c]))
    # A contest that has teams or heats may keep a leaver on its list until it begins.
    has_left = any(name in each.gone_for_good for each in view.reached)
    if not has_left and (contest := next(entered, None)):
        return f"Still to come for {name}: {contest.rules.title}."
    return f"{name} is in no later contest."


def _in_bracket(side: str, now: StageRecord, view: View) -> str:
    rounds = [
        each for each in (*now.bracket, *now.listed) if any(side in m.sides for m in each.matches)
    ]
    if not rounds:
        return ""
    matches = rounds[-1].matches
    at, match = next((at, each) for at, each in enumerate(matches) if side in each.sides)
    foe = next((name for name in match.sides if name != side), None)
    if match.decided is Decided.TO_COME:
        return f"{side} meets {foe} again."
    if match.through != side:
        if side not in now.beaten:
            return f"{side} has lost once, and goes on in the losers’ bracket."
        if _awaits_third_place(now.beaten[side], now):
            return f"{side} is beaten, and goes on to the bout for third place."
        return f"{side} is beaten, but still goes on to the next stage."
    how = {Decided.BYE: "has a bye", Decided.WALKOVER: "walks over"}.get(match.decided, "has won")
    goes_on = now.bracket and len(matches) > left_at_end(now.stage, _is_last(now.stage, view))
    return f"{side} {how}{_then_meets(matches[at ^ 1]) if goes_on else ''}."


def _then_meets(neighbour: Match) -> str:
    if neighbour.decided is Decided.TO_COME:
        return f", and next meets {' or '.join(filter(None, neighbour.sides))}"
    return f", and next meets {neighbour.through}" if neighbour.through else ""


def _in_group(side: str, now: StageRecord) -> str:
    lines = [(g, line) for g in now.groups for line in g.standings if line.name == side]
    for group, line in lines[-1:]:
        if line.decided is Decided.BYE:
            return f"{side} has a bye."
        if line.advanced:
            return f"{side} goes through from {group.title}."
    return ""


def _in_table(side: str, now: StageRecord, view: View) -> str:
    current = view.coming[0]
    fought = (bout.fixture for bout in now.bouts if bout.fixture.round == current.round)
    drawn = {name for fixture in (*view.fixtures, *fought) for name in fixture.contestants}
    if side in drawn:
        return f"{side}’s bout is over."
    resting = [line.name for line in now.standings if not line.out and line.name not in drawn]
    if resting == [side] and not current.decider:
        return f"{side} has a bye."
    return f"{side} has no bout in this round."
