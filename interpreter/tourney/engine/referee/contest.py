"""A whole tournament, or a single bout, from the entrants to the record of it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tourney import limits, progress
from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.field import Refusal, admit
from tourney.engine.referee.teams import as_party, in_teams, side_name
from tourney.engine.tournament.conduct import conduct, count_bouts
from tourney.engine.tournament.records import Bout, Fixture, Outcome, Result
from tourney.engine.tournament.rounds import play_out
from tourney.model.entrants import Entrant, check_count
from tourney.model.events import Event
from tourney.model.ruleset import Ruleset
from tourney.problems import Place, error
from tourney.spelling import fold, series

_ENTRANTS = Place("entrants")
_NAMED = 10


@dataclass(frozen=True)
class TournamentRecord:
    referee: Referee
    refused: tuple[Refusal, ...]
    outcome: Outcome
    ceremony: tuple[Event, ...]

    @property
    def success(self) -> bool | None:
        return self.referee.success(self.outcome)


@dataclass(frozen=True)
class BoutRecord:
    referee: Referee
    bout: Bout
    events: tuple[Event, ...]


class Admission(NamedTuple):
    """Who meets a contest's requirements, and who is turned away."""

    field: list[Entrant]
    refused: list[Refusal]


def draw_seed() -> int:
    """A random seed that is short enough to read out and type again."""
    return secrets.randbelow(1_000_000)


def eligible(rules: Ruleset, entrants: Sequence[Entrant], place: Place = _ENTRANTS) -> Admission:
    """Who is let in. Raises a TourneyError if no tournament can be held among them."""
    check_names(entrants)
    field, refused = admit(rules, entrants)
    if rules.teams:
        turned_away = {refusal.name for refusal in refused}
        field = in_teams(rules.teams, field, [e for e in entrants if e.name in turned_away])
    names = competitors(rules, field)
    if rules.challenge:
        field = _party(rules, field, place, refused)
    elif len(names) < 2:
        there = f"only {names[0]} is" if names else "nobody is"
        hint = _turned_away(refused)
        if 1 in rules.seats:
            hint += ["if they only succeed or fail, with no rival, write  challenge: yes"]
        hint += ["add entrants to the roster, or raise the number with --fill"]
        what = "teams" if rules.teams else "entrants"
        message = f"a tournament needs two {what}, and {there} eligible"
        page_hint = "\n".join([*hint[:-1], "add entrants to the roster, or raise 'Fill up to'"])
        raise error("too-few", message, place, "\n".join(hint), page_hint=page_hint)
    count_bouts(rules.stages, len(names))
    return Admission(field, refused)


def _turned_away(refused: Sequence[Refusal]) -> list[str]:
    lines = [f"{refusal.name} {series(refusal.reasons)}" for refusal in refused[:_NAMED]]
    if len(refused) > _NAMED:
        lines.append(f"and {len(refused) - _NAMED:,} more are turned away")
    return lines


def _party(
    rules: Ruleset, party: Sequence[Entrant], place: Place, refused: Sequence[Refusal] = ()
) -> list[Entrant]:
    """Raises a TourneyError if they are too few or too many."""
    if len(party) in rules.seats:
        return as_party(rules, party)
    short = len(party) < (rules.seats.low or 1)
    size = (
        f"{rules.seats.low} or more" if short and rules.seats.high == limits.SEATS else rules.seats
    )
    message = f"{rules.name} takes a party of {size}, not {len(party):,}"
    if short:
        hint = "\n".join([*_turned_away(refused), "add to the party, or change 'seats'"])
        raise error("too-few", message, place, hint)
    page_hint = "leave some out, or change 'seats'"
    hint = f'{page_hint}\nto take only some of a roster, write  --roster "FILE:NAME,NAME"'
    raise error("wrong-seats", message, place, hint, page_hint=page_hint)


def hold_among(rules: Ruleset, admission: Admission, seed: int) -> TournamentRecord:
    """A whole tournament among those who have been let in."""
    field, refused = admission
    referee, names = Referee(rules, field, seed), competitors(rules, field)
    fought, expected = 0, count_bouts(rules.stages, len(names))

    def fight(fixtures: list[Fixture]) -> list[Result]:
        nonlocal fought
        results = referee.fight(fixtures)
        fought += len(fixtures)
        progress.tick(min(fought, expected), expected)
        return results

    outcome = play_out(conduct(rules.stages, names, seed), fight)
    return TournamentRecord(referee, tuple(refused), outcome, referee.ceremony(outcome))


def competitors(rules: Ruleset, entrants: Sequence[Entrant]) -> list[str]:
    """The names that appear in fixtures: the teams' or the party's, if there are such."""
    return list(dict.fromkeys(side_name(rules, entrant) for entrant in entrants))


def lined_up(rules: Ruleset, contestants: Sequence[Entrant]) -> tuple[Ruleset, list[Entrant]]:
    """The rules and the seating for one bout. Teams that fight in pairs play no part in it."""
    check_names(contestants)
    rules = rules if rules.per_side > 1 or not rules.teams else replace(rules, teams=None)
    seated = in_teams(rules.teams, contestants) if rules.teams else list(contestants)
    if rules.challenge:
        seated = _party(rules, seated, _ENTRANTS)
    elif (sides := len(competitors(rules, seated))) not in rules.seats:
        what = f"teams of {rules.per_side}" if rules.teams else "contestants"
        message = f"a bout of {rules.name} takes {rules.seats} {what}, not {sides}"
        too_many = sides > (rules.seats.low or 0) and not rules.teams
        hint = "put quotes round a name with spaces" if too_many else ""
        raise error("wrong-seats", message, _ENTRANTS, hint)
    return rules, seated


def hold_bout(rules: Ruleset, contestants: Sequence[Entrant], seed: int) -> BoutRecord:
    rules, seated = lined_up(rules, contestants)
    referee = Referee(rules, seated, seed)
    fixture = Fixture("", 1, tuple(competitors(rules, seated)))
    bout = Bout(fixture, referee.fight([fixture])[0])
    (events,) = referee.tell([bout]).values()
    return BoutRecord(referee, bout, events)


def check_names(entrants: Sequence[Entrant]) -> None:
    check_count(len(entrants), _ENTRANTS.file)
    seen: set[str] = set()
    for entrant in entrants:
        if fold(entrant.name) in seen:
            message = f"'{entrant.name}' is entered twice"
            raise error("duplicate-name", message, _ENTRANTS, "give each a name of its own")
        seen.add(fold(entrant.name))
