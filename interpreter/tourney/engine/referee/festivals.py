"""A festival: who enters each contest, what they bring to it, and how they stand overall."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tourney import limits
from tourney.engine.drivers.sampling import digest
from tourney.engine.referee import field as fields
from tourney.engine.referee import unknowns
from tourney.engine.referee.arena import Arena
from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import TournamentRecord, check_names, eligible, hold_tournament
from tourney.engine.tournament.records import Outcome
from tourney.model.entrants import Entrant, given, unknown_figures, with_defaults, with_unknown
from tourney.model.festivals import Contest, Festival
from tourney.model.orders import is_for
from tourney.model.values import Number, Value, typed
from tourney.problems import Place, Problem, TourneyError
from tourney.spelling import fold

Carried = Mapping[str, Mapping[str, Value]]
"""Each entrant's counters that carry."""
_TICKS = ("yes", "y", "x", "1", "true", "✓", "✔", "all")


def filled(
    festival: Festival, roster: Sequence[Entrant] | None, size: int | None, seed: int
) -> list[Entrant]:
    """The roster, then generated entrants until there are `size`. They enter every contest."""
    listed, (first, *rest) = list(roster or ()), (contest.rules for contest in festival.contests)
    if size is None:
        size = _usual_size(festival) if roster is None else 0
    fields.check_fill(size)
    new = fields.newcomers(first, listed, [""] * (size - len(listed)), seed)
    rolled = [given(entrant) for entrant in new]
    for rules in rest if new else ():
        for own, more in zip(
            rolled, fields.generate(rules, [e.name for e in new], seed), strict=True
        ):
            known = rules.columns.attributes
            own |= given(more) | {
                n: fields.clamped(v, known[n]) for n, v in own.items() if n in known
            }
    blank = with_defaults("", festival.columns)
    ticks = {c.entrants: ("all",) for c in festival.contests if _is_own_column(c, festival)}
    return listed + [
        _with(replace(blank, name=e.name), own | ticks) for e, own in zip(new, rolled, strict=True)
    ]


def _usual_size(festival: Festival) -> int:
    """Enough for every contest, and a whole number of teams."""
    rules = [contest.rules for contest in festival.contests]
    least, teams = max(map(fields.usual_size, rules)), [r.teams.size for r in rules if r.teams]
    sizes = range(least, limits.ENTRANTS)
    return next((size for size in sizes if not any(size % team for team in teams)), least)


def _is_own_column(contest: Contest, festival: Festival) -> bool:
    others = (each.rules.columns.attributes for each in festival.contests)
    return bool(contest.entrants) and not any(contest.entrants in names for names in others)


def _with(entrant: Entrant, values: Mapping[str, Value]) -> Entrant:
    defaults = {name: value for name, value in entrant.defaults.items() if name not in values}
    return replace(entrant, attributes={**entrant.attributes, **values}, defaults=defaults)


def _enters(entrant: Entrant, contest: Contest, unless_told: bool = False) -> bool:
    """A cell holds a tick, or lists the contests."""
    if not contest.entrants or (unless_told and contest.entrants not in given(entrant)):
        return True
    cell = entrant.attributes[contest.entrants]
    words = {*_TICKS, fold(contest.name), fold(contest.rules.name)}
    return not words.isdisjoint(map(fold, cell)) if isinstance(cell, tuple) else bool(cell)


def lacking(festival: Festival, roster: Sequence[Entrant]) -> unknowns.Lacking:
    """The unknown figures that are needed by a contest which their entrant is down for."""
    doubtful = [entrant for entrant in roster if entrant.unknown]
    found = unknowns.among(doubtful, [contest.entrants for contest in festival.contests])
    doubtful = [entrant for entrant in doubtful if entrant.name not in found]
    for contest in festival.contests:
        entering = (entrant for entrant in doubtful if _enters(entrant, contest))
        for name, own in unknowns.lacking(contest.rules, entering).items():
            found.setdefault(name, {}).update(own)
    return found


def _entered(contest: Contest, roster: Sequence[Entrant]) -> list[Entrant]:
    return as_entered(contest, [entrant for entrant in roster if _enters(entrant, contest)])


def as_entered(contest: Contest, entrants: Sequence[Entrant]) -> list[Entrant]:
    """Entrants as its own rules see them. A tactic that it lacks gives way to its default."""
    columns, found, problems = contest.rules.columns, [], list[Problem]()
    for entrant in entrants:
        own, values = with_defaults(entrant.name, columns), {}
        for name, value in given(entrant).items():
            try:
                if name in columns.attributes:
                    values[name] = columns.attributes[name].read(typed(value), contest.place)
            except TourneyError as refusal:
                (fault,) = refusal.problems
                message = f"in '{contest.name}', {fault.message} ({entrant.name})"
                problems.append(replace(fault, message=message))
        chosen = "tactic" not in entrant.defaults and entrant.tactic in columns.tactic.labels
        own = replace(own, tactic=entrant.tactic) if chosen else own
        orders = tuple(o for o in entrant.orders if any(is_for(o, d) for d in columns.decisions))
        own = replace(own, player=entrant.player, team=entrant.team, orders=orders)
        unknown = {c: why for c, why in unknown_figures(entrant).items() if c in columns.attributes}
        found.append(with_unknown(_with(own, values), unknown))
    if problems:
        raise TourneyError(*problems)
    return found


class OverallPlace(NamedTuple):
    """An entrant's line in the overall table."""

    rank: int
    name: str
    points: Number
    places: Mapping[str, int | None]
    """In each contest that they entered. None if they left it."""


@dataclass(frozen=True)
class FestivalRecord:
    """A festival as far as it has come."""

    festival: Festival
    roster: Sequence[Entrant]
    seed: int
    entered: Mapping[Contest, Sequence[Entrant]]
    carried: Carried
    places: Mapping[Contest, Mapping[str, int | None]] = field(default_factory=dict)
    records: Mapping[Contest, TournamentRecord] = field(default_factory=dict)
    """The last may be unfinished."""
    not_held: Mapping[Contest, str] = field(default_factory=dict)
    """Why, for each that earlier contests have left without a field."""

    def seed_for(self, contest: Contest) -> int:
        first = contest is self.festival.contests[0]
        return self.seed if first else digest(self.seed, "contest", contest.name) % limits.SEED

    def entering(self, contest: Contest) -> list[Entrant]:
        names = contest.rules.columns.counters
        return [
            replace(e, counters={n: v for n, v in self.carried[e.name].items() if n in names})
            for e in self.entered[contest]
        ]

    def joined(self, late: Sequence[Entrant], contest: Contest) -> "FestivalRecord":
        """With some who came during `contest`. They enter all the rest, unless told otherwise."""
        later = self.festival.contests[self.festival.contests.index(contest) + 1 :]
        more = {}
        for each in later:
            entering = as_entered(
                each, [entrant for entrant in late if _enters(entrant, each, True)]
            )
            # They sit out a contest whose teams or heats they would spoil.
            with suppress(TourneyError):
                eligible(each.rules, everyone := [*self.entered[each], *entering])
                more[each] = everyone
        carried = {**self.carried, **{entrant.name: entrant.counters for entrant in late}}
        return replace(
            self, roster=[*self.roster, *late], entered={**self.entered, **more}, carried=carried
        )

    def without(self, contest: Contest, why: TourneyError) -> "FestivalRecord":
        return replace(self, not_held={**self.not_held, contest: why.problems[0].message})

    def after(self, contest: Contest, record: TournamentRecord) -> "FestivalRecord":
        kept = replace(self, records={**self.records, contest: record})
        if not record.outcome.finished:
            return kept
        return kept.scored(contest, record.referee, record.outcome)

    def scored(
        self, contest: Contest, referee: Referee, outcome: Outcome, world: int = 0
    ) -> "FestivalRecord":
        places = {
            referee.entrants[member].name: place.rank
            for place in outcome.places
            for member in referee.members(place.name)
        }
        lasting = referee.arena.lasting(world)
        carried = {name: {**own, **lasting.get(name, {})} for name, own in self.carried.items()}
        return replace(self, places={**self.places, contest: places}, carried=carried)

    @property
    def finished(self) -> bool:
        return len(self.places) + len(self.not_held) == len(self.festival.contests)

    @property
    def ranking(self) -> list[OverallPlace]:
        """Ties go to more first places, then more seconds and so on, then to the later contest."""
        last = len(self.roster) + 1

        def merit(name: str) -> tuple[Number, list[int], list[int]]:
            ranks = [places.get(name) or last for places in self.places.values()]
            points = sum(c.worth(places.get(name)) for c, places in self.places.items())
            return -points, sorted(ranks), ranks[::-1]

        merits = sorted(((merit(e.name), e.name) for e in self.roster), key=lambda pair: pair[0])
        found: list[OverallPlace] = []
        for number, (own, name) in enumerate(merits):
            rank = found[-1].rank if number and own == merits[number - 1][0] else number + 1
            places = {c.name: each[name] for c, each in self.places.items() if name in each}
            found.append(OverallPlace(rank, name, -own[0], places))
        return found

    @property
    def leaders(self) -> list[str]:
        return [line.name for line in self.ranking if line.rank == 1]

    @property
    def champion(self) -> str | None:
        leaders = self.leaders if self.finished else []
        return leaders[0] if len(leaders) == 1 else None

    def reports(self) -> dict[str, list[str]]:
        """What entrants are left with, in the words of the last contest that has any for it."""
        found, told = {entrant.name: list[str]() for entrant in self.roster}, set[str]()
        for rules in (contest.rules for contest in reversed(self.festival.contests)):
            names = {n for n in rules.columns.counters if rules.counters[n].report} - told
            plain = with_defaults("", rules.columns)
            known = (
                {n: e.attributes[n] for n in given(e) if n in rules.columns.attributes}
                for e in self.roster
            )
            everyone = [
                _with(replace(plain, name=name), own)
                for name, own in zip(found, known, strict=True)
            ]
            arena, told = Arena(rules, everyone), told | names
            arena.bring([self.carried])
            for name, notes in arena.reports(names).items():
                found[name][:0] = notes
        return {name: notes for name, notes in found.items() if notes}


def begun(festival: Festival, roster: Sequence[Entrant], seed: int) -> FestivalRecord:
    """Raises a TourneyError unless every contest could be held among these entrants."""
    check_names(roster)
    entered = {contest: _entered(contest, roster) for contest in festival.contests}
    record = FestivalRecord(festival, roster, seed, entered, {e.name: e.counters for e in roster})
    if problems := list(_unfit(record)):
        raise TourneyError(*problems)
    return record


def starts_out_of_bounds(
    festival: Festival, roster: Sequence[Entrant], place: Place
) -> list[Problem]:
    """A warning for each starting value that is past a limit in a contest that its owner enters."""
    bringing = {entrant.name: entrant for entrant in roster if entrant.counters}
    problems = []
    for contest in festival.contests:
        names = contest.rules.columns.counters
        entering = [
            replace(e, counters={n: v for n, v in bringing[e.name].counters.items() if n in names})
            for e in _entered(contest, list(bringing.values()))
        ]
        problems += fields.out_of_bounds(contest.rules, entering, place)
    return list(dict.fromkeys(problems))


def _unfit(record: FestivalRecord) -> Iterator[Problem]:
    for contest in record.festival.contests:
        try:
            eligible(contest.rules, record.entering(contest))
        except TourneyError as refusal:
            (fault, *_), column = refusal.problems, contest.entrants
            hint = f"mark those who enter with yes in the roster's '{column}' column\n" * bool(
                column
            )
            message = f"in '{contest.name}', {fault.message}"
            yield replace(fault, message=message, place=contest.place, hint=hint + fault.hint)


def hold_festival(festival: Festival, roster: Sequence[Entrant], seed: int) -> FestivalRecord:
    record = begun(festival, roster, seed)
    for contest in festival.contests:
        entrants = record.entering(contest)
        try:
            eligible(contest.rules, entrants)
        except TourneyError as refusal:
            record = record.without(contest, refusal)
        else:
            held = hold_tournament(contest.rules, entrants, record.seed_for(contest))
            record = record.after(contest, held)
    return record
