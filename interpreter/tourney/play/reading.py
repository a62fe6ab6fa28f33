"""What a line typed at the table means, as an entry for the journal."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tourney.model.stages import Format
from tourney.model.steps import Numbers, Placing
from tourney.model.values import Kind, as_number
from tourney.play import rulings
from tourney.play.answers import Wanted
from tourney.play.entries import END, Entry
from tourney.play.game import Game, Position, bouts_in
from tourney.play.setup import typed
from tourney.problems import TourneyError
from tourney.referee.bouts import legs_of
from tourney.roster.headings import Headings
from tourney.spelling import fold, series, suggest

USAGE = {
    "modifier": "modifier [VALUE] +2",
    "reroll": "reroll [NAME]",
    "set": "set NAME THING VALUE [in BOUT]",
    "add": "add NAME THING +2 [in BOUT]",
    "winner": "winner NAME [in BOUT]",
    "disqualify": "disqualify NAME [in BOUT]",
    "withdraw": "withdraw NAME",
    "reinstate": "reinstate NAME",
    "redo": "redo BOUT",
    "meet": "meet NAME against NAME",
}


class Refused(Exception):
    """Says why a line will not do."""


def picked(text: str, names: Iterable[str], what: str) -> str:
    """The one name that `text` is, starts, or starts a word of."""
    listed, key = list(dict.fromkeys(names)), fold(text)
    for test in (str.__eq__, str.startswith, lambda name, key: f"_{key}" in name):
        found = [name for name in listed if key and test(fold(name), key)]
        if len(found) == 1:
            return found[0]
        if found:
            raise Refused(f"'{text}' could be {series(found[:6], 'or')}.")
    raise Refused(f"'{text}' is not {what}. {suggest(text, listed).capitalize()}".strip())


def names_an_option(line: str, wanted: Wanted) -> bool:
    return any(fold(line) in map(fold, (option.text, *option.also)) for option in wanted.options)


def answer(line: str, wanted: Wanted) -> Entry:
    words = " ".join(line.replace(",", " ").split())
    if wanted.question is None:
        if not re.fullmatch(r"[0-9 ]*", words):
            raise Refused(
                "Type the faces alone, such as 9 2 5, or press Enter. 'help' lists the rest."
            )
        return replace(wanted.blank, value=words)
    if not words:
        return wanted.blank
    decision, options = wanted.question.decision, wanted.options
    spellings = {word: option.text for option in options for word in (option.text, *option.also)}
    several = isinstance(decision.offer, Placing) and len(decision.names) > 1
    numbered = several or decision.type.kind is not Kind.NUMBER
    if exact := next((text for word, text in spellings.items() if fold(word) == fold(words)), None):
        return replace(wanted.blank, value=exact)
    if numbered and re.fullmatch(r"[0-9]{1,4}", words) and 1 <= int(words) <= len(options):
        return replace(wanted.blank, value=options[int(words) - 1].text)
    if several:
        raise Refused(f"Give each of the same ones once, in order for {series(decision.names)}.")
    if isinstance(decision.offer, Numbers) or not numbered:
        raise Refused(f"'{line}' is not one of the numbers that may be chosen.")
    return replace(wanted.blank, value=spellings[picked(words, spellings, "one of the options")])


@dataclass
class RulingReader:
    game: Game
    position: Position

    def read(self, verb: str, rest: str) -> Entry:
        rest, _, note = (part.strip() for part in re.split(r"(:\s|:$|$)", rest, maxsplit=1))
        rest, number = (
            found.groups()
            if (found := re.fullmatch(r"(.*?)\s+in\s+#?(\d{1,9})", rest))
            else (rest, "")
        )
        try:
            entry = self._ruling(verb, rest, number)
        except TourneyError as refusal:
            problem = refusal.problems[0]
            raise Refused(
                f"{problem.message.capitalize()}. {problem.hint.capitalize()}".strip()
            ) from None
        if entry is None:
            raise Refused(f"Type it as: {USAGE[verb]}: a note")
        return replace(entry, note=note)

    def _ruling(self, verb: str, rest: str, number: str) -> Entry | None:
        if verb == "modifier":
            return self._modifier(*f" {rest}".rsplit(" ", 1))
        if verb == "reroll":
            return self._reroll(rest)
        if verb == "redo":
            return self._redo(rest.lstrip("#")) if re.fullmatch(r"#?\d{1,9}", rest) else None
        if verb == "meet":
            rivals = re.split(r"\s+(?:against|and|vs?\.?)\s+|\s*,\s*", rest)
            return self._meet(*rivals) if len(rivals) == 2 else None
        if verb in ("set", "add"):
            return self._change(verb, rest, number)
        if not rest:
            return None
        entry = Entry(verb, who=self._entrant(rest))
        if verb == "reinstate":
            return self._reinstate(entry)
        return self._placed(entry, number, needs_bout=verb == "winner")

    def _entrant(self, text: str) -> str:
        return picked(text, (entrant.name for entrant in self.game.field), "an entrant")

    def here(self, entry: Entry) -> Entry:
        if not self.position.paused:
            raise Refused("No bout is being fought.")
        blank = self.position.paused.wanted.blank
        return replace(
            entry, bout=blank.bout, step=blank.step, turns=blank.turns, who=entry.who or blank.who
        )

    def _finished(self, number: str) -> dict[str, list[int]]:
        if not 1 <= int(number) <= len(self.position.bouts):
            raise Refused(f"No finished bout has the number {number}; 'bouts' lists them.")
        return bouts_in(self.position.bouts[int(number) - 1])

    def _in(self, entry: Entry, bouts: dict[str, list[int]]) -> Entry | None:
        own = (
            name
            for name, seats in bouts.items()
            if entry.who in (self.game.field[n].name for n in seats)
        )
        return next((replace(entry, bout=name, step=END) for name in own), None)

    def _placed(self, entry: Entry, number: str, needs_bout: bool) -> Entry:
        """A ruling goes in the bout named, or this one, or this round's, or else the next."""
        position, paused = self.position, self.position.paused
        if number:
            if placed := self._in(entry, self._finished(number)):
                return placed
            raise Refused(f"{entry.who} was not in bout {number}.")
        if paused and entry.who in (entrant.name for entrant in paused.seated):
            return self.here(entry)
        if needs_bout or not paused:
            raise Refused(
                f"{entry.who} is not in a bout now. End with 'in' and a number from 'bouts'."
            )
        done = (bout for bout in position.bouts if bout.fixture in position.fixtures)
        fought = self._in(
            entry, {name: seats for bout in done for name, seats in bouts_in(bout).items()}
        )
        return fought or replace(entry, round=position.round)

    def _change(self, verb: str, rest: str, number: str) -> Entry | None:
        rules, words = self.game.rules, rest.split()
        names = {fold(name): name for name in rules.value_types()}
        found = (
            names.get(fold(word)) or Headings(rules.columns).column(word) or ""
            for word in words[1:-1]
        )
        at, what = next(
            ((n, name) for n, name in enumerate(found, 1) if rulings.holder(rules, name)), (0, "")
        )
        if not (field := rulings.holder(rules, what)):
            if len(words) < 3:
                return None
            known = [*rules.counters, *rules.columns.attributes]
            hint = suggest(words[-2], known).capitalize()
            raise Refused(f"'{words[-2]}' is no counter or roster column. {hint}".strip())
        entry, text = (
            Entry(verb, who=self._entrant(" ".join(words[:at])), what=what),
            " ".join(words[at + 1 :]),
        )
        lasting = what in rules.columns.attributes
        if verb == "add" and (lasting or field.kind is not Kind.NUMBER):
            raise Refused(f"Use 'set' to change {what}.")
        entry = replace(entry, value=typed(field.read(text, rulings.PLACE)))
        counter = rules.counters.get(what)
        if not lasting:
            entry = self._placed(entry, number, needs_bout=not (counter and counter.carry))
            paused = self.position.paused
            if not counter and (number or not paused or paused.wanted.batch.missing(what).all()):
                raise Refused(
                    f"{what} has no value just now; 'modifier' changes one that is to come."
                )
            return entry
        if number:
            raise Refused("A roster column changes from now on, not in an earlier bout.")
        entry = self._placed(entry, "", needs_bout=False)
        later = self.position.round + bool(entry.bout)
        return (
            replace(entry, round=later)
            if entry.step != END
            else replace(entry, bout="", step="", round=later)
        )

    def _modifier(self, name: str, amount: str) -> Entry | None:
        if (number := as_number(amount)) is None:
            return None
        entry, rules = self.here(Entry("modifier", value=str(number))), self.game.rules
        assert self.position.paused is not None
        step = self.position.paused.wanted.step
        numbers = [
            n
            for n, type in rules.value_types().items()
            if type.kind is Kind.NUMBER and n not in rules.counters
        ]
        if not name.strip() and not (step.rolls_a_value and step.name in numbers):
            example = next((n for n in step.makes() if n in numbers), "VALUE")
            raise Refused(f"Say what it is added to, as in: modifier {example} {amount}")
        return replace(
            entry, what=picked(name.strip() or step.name, numbers, "a number that a step makes")
        )

    def _reroll(self, name: str) -> Entry:
        who = self._entrant(name) if name else ""
        rolls = self.position.paused.rolls if self.position.paused else ()
        own = [roll for roll in rolls if roll.who == (who or self.here(Entry("")).who)]
        if not own:
            raise Refused("There is no roll of theirs in this bout yet. 'undo' goes further back.")
        return own[-1]

    def _redo(self, number: str) -> Entry:
        name, *more = self._finished(number)
        if more:
            raise Refused(
                "That is several bouts. Correct it with 'set' or 'winner', or use 'undo'."
            )
        return Entry("redo", name, what=f"bout {number}")

    def _reinstate(self, entry: Entry) -> Entry:
        referee = self.position.referee
        for bout in reversed(self.position.bouts):
            seats = (seat for leg in legs_of(bout) for seat in referee.arena.seats(leg))
            if any(seat.out and seat.entrant.name == entry.who for seat in seats):
                return self._in(entry, bouts_in(bout)) or entry
        raise Refused(
            f"{entry.who} has not left the tournament. 'undo' takes back a ruling that is to come."
        )

    def _meet(self, *rivals: str) -> Entry:
        one, other = (picked(name, self.game.names, "an entrant") for name in rivals)
        position, stages = self.position, self.game.rules.stages
        if one == other or not position.paused or not position.stage:
            raise Refused("Name two rivals, while there is still a stage to come.")
        current = position.stage[0]
        played = any(
            b.fixture.stage == current.name and self.game.players & set(b.fixture.contestants)
            for b in position.bouts
        )
        ahead = (
            s
            for s in stages[stages.index(current) + played :]
            if s.format is not Format.ROUND_ROBIN
        )
        if stage := next(ahead, None):
            return Entry("meet", who=one, what=stage.name, value=other)
        raise Refused(
            "No draw is left to set: it is made as a stage begins, and a round robin has none."
        )
