"""One game as one viewer knows it. Accounts, standings, reports and screens read nothing else.

Two things are held back. Secret rulings were never in the position that a view is made from: see
`open_game`. What belongs to single contestants is left out here: dice and choices that are not
yet revealed, orders, and, until the game is over, tactics and the seed.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from tourney.engine.drivers.orders import PENDING
from tourney.engine.referee.bouts import success_of
from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.referee.festivals import FestivalRecord
from tourney.engine.tournament.formats.single_bout import is_single_bout
from tourney.engine.tournament.records import Fixture
from tourney.engine.trace.usage import usage_of
from tourney.model.entrants import Entrant
from tourney.model.events import Event, ValueChanged
from tourney.model.ruleset import Ruleset
from tourney.model.values import Value
from tourney.play.entries.answers import BestChoice, Undo
from tourney.play.entries.entry import Entry
from tourney.play.entries.pacing import Orders
from tourney.play.entries.ruled_cards import CardsMoved
from tourney.play.entries.rulings import FigureRuling, Redone, Rerolled, RollRuling
from tourney.play.replay.bout_replay import Paused
from tourney.play.replay.card_rulings import cards_moved_by
from tourney.play.replay.next_roll import NextRoll, next_roll
from tourney.play.replay.players_bouts import players_bouts
from tourney.play.replay.position import Position, RulingMade, gone_for_good, results, rulings_made
from tourney.play.visibility import viewers
from tourney.play.visibility.counters import own_secrets
from tourney.play.visibility.open_game import has_secret_rulings, open_position
from tourney.play.visibility.prompts import PromptView, prompt_view
from tourney.play.visibility.secret_steps import as_known, as_learnt, whole_steps
from tourney.play.visibility.viewers import Viewer, Who

_NO_SEED = 0
"""Put in a record in place of a seed that the viewer may not see."""


@dataclass(frozen=True)
class BoutView:
    """A bout that is under way."""

    key: str
    """Identifies the bout. Its dice are drawn from this, so it is never shown."""
    seated: Sequence[Entrant]
    waits: bool
    """Whether it is only waiting for the GM to let it begin."""
    confidants: frozenset[str] | None
    """Whose secrets the viewer sees in it, or None for everyone's."""
    events: Sequence[Event]
    """Those that the viewer knows of, in the order in which they happened."""
    story: Sequence[Event]
    """The events of its finished steps, in the order in which the viewer learnt of them."""
    hands: Mapping[str, Mapping[str, Value]]
    """What each of the `confidants` holds in secret."""


class View:
    """One contest as one viewer knows it. In a festival, `earlier` has the previous ones."""

    def __init__(self, position: Position, viewer: Who, game_goes_on: bool = False) -> None:
        """`game_goes_on` is for an earlier contest, of a festival that is not over."""
        self._position, self.viewer = position, viewer
        self._game_goes_on = game_goes_on or bool(position.coming)
        self.sees_all = viewers.sees_all(viewer)
        game = position.game
        self.rules, self.names, self.sides = game.rules, game.names, game.sides
        self.single_bout = is_single_bout(game.rules)
        """Whether the game is one bout, with no tournament."""
        self.starters, self.refused = game.starters, game.refused
        self.played_sides = game.players
        """The sides that entered with a player."""
        self.stage_rules = position.machine.rules
        self.contest, self.bouts, self.numbers = position.contest, position.bouts, position.numbers
        self.fixtures, self.coming = position.fixtures, position.coming
        self.rounds = position.rounds
        self.finished = not position.coming
        self.stops_before_bouts = bool(position.machine.state.stops.pauses)

    @cached_property
    def earlier(self) -> list["View"]:
        return [View(each, self.viewer, self._game_goes_on) for each in self._position.earlier]

    @property
    def reached(self) -> list["View"]:
        """Every contest that has begun, this one last."""
        return [*self.earlier, self]

    @property
    def latest(self) -> Entry | None:
        """The last entry that the viewer knows of."""
        return self._position.latest

    @property
    def seed(self) -> int | None:
        """Hidden from players until the end, since it gives away the dice that are to come."""
        return None if self._sealed else self._position.whole.seed

    @property
    def _sealed(self) -> bool:
        """Whether the seed and the tactics are still hidden from this viewer."""
        return self._game_goes_on and not self.sees_all

    def _shown(self, entrants: Sequence[Entrant]) -> list[Entrant]:
        """Without the orders and tactics that would give away choices that are still to come."""
        if self._sealed:
            return [replace(entrant, tactic="", orders=()) for entrant in entrants]
        return [entrant if self.sees_all else replace(entrant, orders=()) for entrant in entrants]

    @cached_property
    def entrants(self) -> list[Entrant]:
        """With each column, player and tactic as last set."""
        return self._shown(self._position.entrants())

    @cached_property
    def own(self) -> list[str]:
        """The entrants whom the viewer plays."""
        return self._position.played_by(self.viewer)

    @cached_property
    def record(self) -> TournamentRecord:
        """The contest so far. Its entrants have their columns as they began."""
        position, referee = self._position, copy(self._position.referee)
        referee.entrants = self._shown(position.entrants(columns=False))
        referee.seed = _NO_SEED if self._sealed else referee.seed
        return replace(position.record, referee=referee)

    @cached_property
    def whole(self) -> FestivalRecord:
        """Every contest so far."""
        whole, records = self._position.whole, [each.record for each in self.reached]
        return replace(
            whole,
            records=dict(zip(whole.records, records, strict=True)),
            roster=self._shown(self._position.roster()),
            seed=_NO_SEED if self._sealed else whole.seed,
        )

    @property
    def festival(self) -> FestivalRecord | None:
        """The whole game, if it is to be presented as a festival."""
        return None if self._position.whole.lone else self.whole

    @property
    def champion(self) -> str | None:
        return self._position.whole.champion

    @property
    def winner(self) -> str | None:
        """Who has won a game that is a single bout. In a challenge, nobody does."""
        won = self.single_bout and self.finished and not self.rules.challenge
        return self.bouts[0].winner if won else None

    @property
    def success(self) -> bool | None:
        """Whether the party succeeded. None unless this is a challenge, and it is over."""
        return success_of(self.bouts[0], self.rules) if self.finished and self.bouts else None

    @property
    def results(self) -> dict[Fixture, object]:
        """Each finished bout's result, in a form that can be compared between views."""
        return results(self._position)

    @property
    def standing(self) -> object:
        """A cache key for the contests' tables and the counters that entrants carry."""
        return self._position.standing

    @cached_property
    def rulings(self) -> list[RulingMade]:
        known = (r for r in rulings_made(self._position) if viewers.knows(r.entry, self.viewer))
        return [r._replace(entry=viewers.as_told(r.entry, self.viewer)) for r in known]

    @property
    def gone_for_good(self) -> list[str]:
        return gone_for_good(self._position)

    @cached_property
    def orders(self) -> dict[str, tuple[str, ...]]:
        """The unused orders of each entrant whose orders the viewer may see."""
        return {who: left for who, left in self._orders.items() if self.sees_all or who in self.own}

    def order_counts(self) -> dict[str, int]:
        """How many orders entrants have left. A shared screen may see everyone's count."""
        known = self._orders if viewers.runs_the_game(self.viewer) else self.orders
        return {who: len(left) for who, left in known.items()}

    @cached_property
    def _orders(self) -> dict[str, tuple[str, ...]]:
        position = self._position
        left = position.referee.arena.orders()
        for _, paused in position.pauses:
            batch, words = paused.wanted.batch, position.machine.codec.words
            codes = batch.full(batch.columns[PENDING])[:, 0]
            left |= {n: tuple(words[c]) for n, c in zip(paused.seating.names, codes, strict=True)}
        for who, entries in position.waiting.items():
            for entry in (entry for entry in entries if isinstance(entry, Orders)):
                left[who] = entry.orders
        return {who: orders for who, orders in left.items() if orders}

    def players_bouts(self) -> tuple[int, int]:
        """The fewest and the most bouts that will involve a player."""
        return players_bouts(self._position.game)

    @property
    def open_fixtures(self) -> list[Fixture]:
        """The bouts that have been started, and are waiting for an entry."""
        return list(self._position.open)

    def under_way(self, fixture: Fixture) -> BoutView:
        paused = self._position.open[fixture]
        machine = self._position.machine
        happened = machine.events(paused.bout)
        confidants = viewers.confidants(paused, self.viewer)
        return BoutView(
            paused.bout,
            self._shown(paused.seated),
            paused.waits,
            confidants,
            as_known(happened, confidants),
            as_learnt(whole_steps(happened, paused), confidants),
            {
                entrant.name: held
                for seat, entrant in enumerate(paused.seated)
                if confidants is None or entrant.name in confidants
                if (held := own_secrets(machine, paused, seat))
            },
        )

    def on_record(self, bout: BoutView) -> Sequence[Event]:
        """Its events, less what quiet steps have worked out from a secret."""
        held = () if self.sees_all else usage_of(self.stage_rules).from_secrets
        return [
            event
            for event in bout.events
            if not (event.quiet and isinstance(event, ValueChanged) and event.what in held)
        ]

    def to_its_end(self, bout: BoutView) -> list[Event] | None:
        """The whole story of a bout that was under way, if it is over now."""
        if not self._position.machine.is_over(bout.key):
            return None
        return as_learnt(self._position.machine.events(bout.key), bout.confidants, over=True)

    @property
    def waiting_for(self) -> str | None:
        paused = self._position.paused
        return viewers.waiting_for(paused) if paused else None

    @property
    def prompt(self) -> PromptView | None:
        """None unless the game is waiting for something that the viewer may answer."""
        paused = self._position.paused
        if not (paused and viewers.may_answer(paused, self.viewer)):
            return None
        return prompt_view(self._position.machine, paused, self.viewer)

    def is_up(self, bout: str) -> bool:
        """Whether that is the key of the bout that is being asked about."""
        return bool(self._position.paused and self._position.paused.bout == bout)

    def is_seated(self, who: str) -> bool:
        return self._paused_for(who) is not None

    def next_roll(self, entry: RollRuling) -> NextRoll | None:
        """Where a modifier or an advantage that is given now will go."""
        paused = self._paused_for(entry.who)
        return next_roll(entry, paused, self._position.machine) if paused else None

    def cards_moved(self, entry: FigureRuling) -> tuple[CardsMoved, Sequence[Entrant]] | None:
        """What a ruling that is given now does to other cards, and who is seated. For the GM."""
        if not (self.sees_all and (paused := self._paused_for(entry.who))):
            return None
        moved = cards_moved_by(entry, paused, self._position.machine)
        return (moved, paused.seated) if moved else None

    def _paused_for(self, who: str) -> Paused | None:
        return next((p for _, p in self._position.pauses if who in p.seating.names), None)


def with_usual_play(entrant: Entrant, rules: Ruleset) -> Entrant:
    """The entrant with the default tactic and no orders, so that an estimate hides theirs."""
    return replace(entrant, tactic=str(rules.columns.tactic.default), orders=())


class Views:
    """Gives each viewer their view of one moment of a game."""

    def __init__(
        self, truth: Position, journal: Sequence[Entry], known: Position | None = None
    ) -> None:
        """`known` is the same moment as the players know it, if that has been worked out."""
        self.truth, self.journal, self._known = truth, tuple(journal), known
        self._views: dict[Who, View] = {}

    def at(self, truth: Position, known: Position) -> "Views":
        """The same moment, with another bout or question up."""
        return Views(truth, self.journal, known)

    def of(self, viewer: Who) -> View:
        if viewer not in self._views:
            self._views[viewer] = View(self.known_to(viewer), viewer)
            if not isinstance(viewer, Viewer):
                # Every player knows the field as the room does, and a table has many players.
                view, room = self._views[viewer], self.of(Viewer.AUDIENCE)
                view.entrants, view._orders = room.entrants, room._orders
        return self._views[viewer]

    def known_to(self, viewer: Who) -> Position:
        """The position as the viewer knows it, for odds, hints and reading what they type."""
        if viewers.sees_all(viewer):
            return self.truth
        self._known = self._known or open_position(self.truth)
        return self._known

    @property
    def has_secret_rulings(self) -> bool:
        return has_secret_rulings(self.truth)

    def rewinds(self, viewer: Who) -> int:
        """How often the viewer has seen the game go back, by an undo, a reroll or a redo."""
        standing, count = list[Entry](), 0
        for entry in self.journal:
            if isinstance(entry, Undo):
                count += bool(standing) and viewers.knows(standing.pop(), viewer)
            elif not isinstance(entry, BestChoice):
                count += isinstance(entry, Rerolled | Redone) and viewers.knows(entry, viewer)
                standing.append(entry)
        return count
