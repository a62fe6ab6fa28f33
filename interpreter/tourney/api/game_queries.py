"""Answers to the lines that change nothing, and the estimate that a game opens with."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from tourney.model.ruleset import Ruleset
from tourney.output import estimates, prompts
from tourney.output import game as blocks
from tourney.output.document import Block, note
from tourney.output.receipts import orders_told
from tourney.play import forecast, views
from tourney.play.chances import Bookmaker
from tourney.play.commands import Query
from tourney.play.position import Position
from tourney.problems import Refused, TourneyError

if TYPE_CHECKING:
    from tourney.play.hints import Hints


class Queries:
    def __init__(self) -> None:
        self._hints: dict[object, Hints] = {}

    def answer(self, query: Query, position: Position, by: views.Who) -> Iterable[Block]:
        verb, who = query.verb, "".join(query.names[:1])
        if verb == "help":
            return prompts.help_blocks()
        if verb in ("standings", "bracket", "bouts"):
            return blocks.overview_blocks(verb, who, position)
        if verb == "orders":
            left = views.orders(position, views.Viewer.GM)
            lines = [orders_told(name, left.get(name, ()), by) for name in query.names]
            return [note(line, 1) for line in lines or ["There are no orders."]]
        if verb == "quit":
            return ()
        bookmaker = Bookmaker(position, views.sees_all(by))
        if verb == "hint":
            return self._hint(bookmaker)
        if verb == "odds title":
            return estimates.title_blocks(bookmaker.title(), position)
        fixtures = position.coming[: None if verb == "odds round" else 1]
        bouts = [query.names] if query.names else [fixture.contestants for fixture in fixtures]
        return estimates.chance_blocks(list(map(bookmaker.bout, bouts)))

    def _hint(self, bookmaker: Bookmaker) -> list[Block]:
        from tourney.output.solutions import advice_section
        from tourney.play.hints import Hints

        machine, paused = bookmaker.machine, bookmaker.position.paused
        assert paused is not None
        hints = self._hints.setdefault((machine.rules, machine.lexicon), Hints(machine))
        batch = bookmaker.known(paused, paused.wanted.batch)
        if not (advice := hints.hint(paused, bookmaker.field, batch)):
            raise Refused("Best play has nothing to say about this choice, so there is no hint.")
        return [advice_section(advice, paused.wanted.blank.who)]


def pace(
    position: Position, rules_of: Callable[[str, Mapping[str, str]], Ruleset]
) -> Iterator[Block]:
    """`rules_of` gives a contest's rules with some options changed."""
    contests = {"": (position.game.rules, position.game.roster)}
    if festival := position.festival:
        contests = {c.name: (c.rules, festival.entering(c)) for c in festival.festival.contests}
    lengths = dict[str, forecast.Length]()
    for name, (rules, entrants) in contests.items():
        # A fault that these other dice run into may never come up in the game itself.
        with suppress(TourneyError):
            if any(entrant.player for entrant in entrants):
                lengths[name] = forecast.length(rules, entrants)
    rolls, choices, longest, bouts = zip(*lengths.values(), (0, 0, 0, 0), strict=True)
    usual = forecast.Length(sum(rolls), sum(choices), max(longest), sum(bouts))
    settings = (
        (f"{name}.{option}={value}".lstrip("."), usual.prompts - own.prompts + less.prompts)
        for name, own in lengths.items()
        for option, value, less in forecast.shorter(*contests[name], partial(rules_of, name))
    )
    yield from estimates.pace_blocks(
        usual, usual.bouts * bool(position.machine.state.stops.pauses), settings
    )
