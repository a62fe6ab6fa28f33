"""Lines that set the order and the pace of the evening, and orders for later."""

from contextlib import suppress
from dataclasses import replace

from tourney.engine.executor.orders import ordered, spelt
from tourney.model.orders import TARGET, as_order, is_for, read_orders
from tourney.play.commands.locator import Locator, picked
from tourney.play.entries.entry import GO, Entry
from tourney.play.entries.pace import CHOICES, EVERYTHING, NOTHING
from tourney.play.replay.position import Position
from tourney.problems import Refused
from tourney.spelling import fold

_AGAIN = ("again", "same")


def can_repeat(position: Position) -> bool:
    """Whether `again` would be taken."""
    with suppress(Refused):
        return bool(StagingReader(position, lambda _: position).again())
    return False


class StagingReader(Locator):
    def pause(self, rest: str) -> Entry:
        if not self.position.paused:
            raise Refused("Every bout is over.")
        if rest.lower() == "off":
            return Entry("pause", value="off")
        who = "" if rest.lower() in ("", "all", "on") else self.entrant(rest)
        # The GM's own bouts of this round have been told already.
        return Entry("pause", who=who, from_round=self.position.round + 1)

    def next(self, rest: str) -> Entry:
        position = self.position
        if not rest:
            raise Refused(advice="Type it as: next NAME, or next and a number from 'bouts'.")
        if rest not in position.game.names and (numbered := self.to_come(rest)):
            side = numbered.contestants[0]
        elif (side := self.side(rest)) not in (n for f in position.coming for n in f.contestants):
            raise Refused(f"{side} has no bout still to come in this round.")
        if side in position.coming[0].contestants:
            raise Refused("That bout is the one that is up now.")
        return Entry("next", who=side, from_round=position.round)

    def watch(self) -> Entry:
        step, counts = self.paused.spot
        return Entry("watch", self.paused.bout, step, counts)

    def auto(self, rest: str, own: str) -> Entry:
        """`own` is who is meant if nobody is named."""
        bout, round = self.paused.bout, self.position.round
        word, _, name = rest.partition(" ")
        match word.lower(), name.lower():
            case "", _:
                return Entry("auto", bout)
            case "all", "":
                return Entry("auto all")
            case "round", "":
                return Entry("auto round", from_round=round)
            case "dice", _ if name.lower() == "all" or not (name or own):
                return Entry("ask", value=CHOICES, from_round=round)
            case "dice", _:
                return self._asking(self.entrant(name) if name else own, CHOICES)
        return self._asking(self.entrant(rest), NOTHING)

    def ask(self, rest: str, own: str) -> Entry:
        if not (rest or own):
            raise Refused(advice="Type it as: ask NAME")
        return self._asking(self.entrant(rest) if rest else own, EVERYTHING)

    def _asking(self, who: str, wanted: str) -> Entry:
        return self.from_now(Entry("ask", who=who, value=wanted))

    def again(self) -> Entry:
        wanted = self.paused.wanted
        if not wanted.question:
            raise Refused("There is nothing to choose just now.")
        if (pick := ordered(self._last(), wanted.question, wanted.seat)) is None:
            raise Refused("The last choice cannot be made this time.")
        return replace(wanted.blank, value=spelt(wanted.question, wanted.seat)[pick])

    def skip(self, rest: str) -> Entry:
        if self.paused.wanted.blank.kind == GO:
            raise Refused("Nobody is being asked just now. 'auto' plays out this bout.")
        orders = (self._last(),) if rest.lower() in _AGAIN else self._orders(rest)
        if orders[1:]:
            raise Refused("Give one choice to keep to. 'orders' takes several.")
        return self.here(Entry("skip", value="".join(orders)))

    def _last(self) -> str:
        """The latest choice at this step of the one being asked, as an order."""
        wanted, blank = self.paused.wanted, self.paused.wanted.blank
        own = (e for e in reversed(self.position.entries) if e.kind == "choice" and e.value)
        earlier = next((e.value for e in own if (e.who, e.step) == (blank.who, blank.step)), "")
        if not (wanted.question and (wanted.last or earlier)):
            raise Refused(f"{blank.who} has made no such choice yet.")
        return wanted.last or as_order(earlier, wanted.step)

    def orders(self, rest: str) -> tuple[str, Entry | None]:
        """Whose they are, and the entry that replaces them, if any are given."""
        words = rest.split()
        for end in range(min(len(words), 9), 1, -1):
            with suppress(Refused):
                who = self.entrant(" ".join(words[:end]).rstrip(":"))
                break
        else:
            who, end = self.entrant(words[0].rstrip(":")), 1
        text, _, note = " ".join(words[end:]).lstrip(": ").partition(": ")
        if not text:
            return who, None
        decisions = self.position.game.rules.columns.decisions
        cleared = fold(text) in ("none", "clear") and not any(is_for(text, d) for d in decisions)
        listed = () if cleared else self._orders(text)
        entry = Entry("orders", who=who, value=", ".join(listed), note=note, secret=True)
        return who, self.from_now(entry, lasting=False)

    def _orders(self, text: str) -> tuple[str, ...]:
        decisions = self.position.game.rules.columns.decisions
        if text and not decisions:
            raise Refused("Nobody has anything to choose under these rules.")
        orders = read_orders(text, decisions, rulings.PLACE)
        for order in (order for order in orders if order.startswith(TARGET)):
            picked(order.removeprefix(TARGET), self.position.game.sides, "a choice or an entrant")
        return orders
