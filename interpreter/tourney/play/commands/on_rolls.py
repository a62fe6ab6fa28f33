"""What a ruling typed at the table means."""

import re
from contextlib import suppress
from dataclasses import replace

from tourney.engine.executor.changes import Otherwise
from tourney.engine.executor.rolls import Total
from tourney.engine.executor.usage import Usage
from tourney.engine.tournament.formats import FORMATS
from tourney.model.expressions import PLAYER, TACTIC, pool_of
from tourney.model.values import Kind, as_number, typed
from tourney.play.advice.roll_direction import better_throw
from tourney.play.commands.locator import AGAINST, NAME_A_BOUT, Locator, picked, sentences
from tourney.play.commands.on_the_draw import arrival
from tourney.play.entries.entry import CUT, END, HIGHER, LOWER, PLAYED, Entry
from tourney.play.replay import modifiers
from tourney.play.replay.derived_values import derived
from tourney.play.replay.next_roll import ahead, next_roll, step_start
from tourney.play.replay.position import bouts_in
from tourney.problems import Refused
from tourney.roster.headings import Headings
from tourney.roster.records import names_no_player, tidy
from tourney.spelling import fold, suggest

USAGE = {
    "modifier": "modifier [NAME] [VALUE] +2",
    "advantage": "advantage [NAME] [ROLL] [keep lower]",
    "disadvantage": "disadvantage [NAME] [ROLL] [keep higher]",
    "reroll": "reroll [NAME] [in BOUT]",
    "set": "set NAME THING VALUE [in BOUT]",
    "add": "add NAME THING +2 [in BOUT]",
    "winner": "winner NAME [in BOUT]",
    "disqualify": "disqualify NAME [in BOUT]",
    "withdraw": "withdraw NAME [in BOUT]",
    "reinstate": "reinstate NAME",
    "enter": 'enter "NAME:COLUMN=VALUE,..."',
    "redo": "redo BOUT",
    "meet": "meet NAME against NAME",
}
_THROWS = {"high": HIGHER, "higher": HIGHER, "highest": HIGHER}
_THROWS |= {"low": LOWER, "lower": LOWER, "lowest": LOWER}
_BUILT_IN = {"player": PLAYER, "tactic": TACTIC}


class RulingReader(Locator):
    def read(self, verb: str, line: str, secret: bool = False) -> Entry:
        """`verb` is `yield`, or in `USAGE`."""
        if verb == "enter":
            entry = arrival(line, self)
            return replace(entry, secret=secret)
        rest, _, note = (part.strip() for part in line.partition(": " if ": " in line else ":"))
        found = re.fullmatch(r"(.*?)\s+in\s+(?:bout\s+)?#?([0-9]{1,9})", rest, re.IGNORECASE)
        rest, number = found.groups() if found else (rest, "")
        if number and "[in BOUT]" not in USAGE.get(verb, ""):
            raise Refused(f"'{verb}' takes no bout number.")
        if (ruling := self._ruling(verb, rest, number)) is None:
            raise Refused(advice=f"Type it as: {USAGE[verb]}: a note")
        if verb == "withdraw" and self._leaves_nobody(ruling):
            ruling = replace(ruling, value=rulings.LAST)
        return replace(ruling, note=note, secret=secret)

    def _ruling(self, verb: str, rest: str, number: str) -> Entry | None:
        if verb == "modifier":
            return self._modifier(re.sub(r"(?<=[+\-−]) (?=[\dd])", "", rest).split())
        if verb in rulings.EDGES:
            return self._edge(verb, rest.split())
        if verb == "reroll":
            return self._reroll(rest, number)
        if verb == "yield":
            return self.here(Entry(verb, who=self.seated(rest) if rest else self._asked()))
        if verb == "redo":
            return self._redo(rest.lstrip("#")) if re.fullmatch(r"#?[0-9]{1,9}", rest) else None
        if verb == "meet":
            rivals = re.split(AGAINST, rest)
            return self._meet(*rivals) if len(rivals) == 2 else None
        if verb in ("set", "add"):
            return self._change(verb, rest.split(), number)
        if not rest:
            return None
        entry = Entry(verb, who=self.entrant(rest))
        if verb == "reinstate":
            if stage := self._left_after(entry.who):
                return replace(entry, step=CUT, what=stage)
            if bout := self.left_in(entry.who):
                return self.at_the_end(entry, bout)
            if leaving := self._about_to_leave(entry.who):
                return replace(entry, from_round=leaving.from_round)
            raise Refused(f"{entry.who} has not left the tournament.")
        if verb in rulings.LEAVING and not number:
            return self._leave(entry)
        return self.placed(entry, number, needs_bout=True)

    def _leaves_nobody(self, entry: Entry) -> bool:
        bout, rules = self.latest(entry.who), self.position.game.rules
        if not bout or entry.step != END or entry.bout not in bouts_in(bout) or rules.teams:
            return False
        stage = next(stage for stage in rules.stages if stage.name == bout.fixture.stage)
        staying = [
            n for n, out in zip(bout.fixture.contestants, bout.result.out, strict=True) if not out
        ]
        return staying == [entry.who] and bool(bout.fixture.final or FORMATS[stage.format].defeats)

    def _about_to_leave(self, who: str) -> Entry | None:
        waiting = self.position.waiting.get(who, ())
        own = [entry for entry in waiting if entry.kind in (*rulings.LEAVING, "reinstate")]
        return own[-1] if own and own[-1].kind in rulings.LEAVING else None

    def _left_after(self, who: str) -> str:
        """The stage at whose cut they were taken out, if they were."""
        own = [entry for entry in self.position.entries if (entry.who, entry.step) == (who, CUT)]
        return own[-1].what if own and own[-1].kind in rulings.LEAVING else ""

    def _before_the_draw(self, entry: Entry) -> Entry | None:
        """Until the table has a hand in a stage, the cut before it can be made again."""
        position, stages = self.position, self.position.record.outcome.stages
        if not (stages[1:] and position.paused) or position.game.rules.teams:
            return None
        first = all(fixture.round == 1 and not fixture.decider for fixture in position.fixtures)
        if not first or any(
            fixture.stage == stages[-1].stage.name for fixture in position.played()
        ):
            return None
        entry = replace(entry, step=CUT, what=stages[-2].stage.name)
        places = self.after(entry).record.outcome.stages[len(stages) - 2].standings
        return entry if any(line.name == entry.who and line.out for line in places) else None

    def _leave(self, entry: Entry) -> Entry:
        position, who = self.position, entry.who
        if self.left_in(who) or self._left_after(who) or self._about_to_leave(who):
            raise Refused(f"{who} has left the tournament already.")
        if not position.paused and (last := self.latest(who)) and last == position.bouts[-1]:
            # Just after a walkover has ended the game, the one who was left may leave too.
            return self.at_the_end(entry, last)
        placed, latest = self.placed(entry), self.latest(who)
        assert position.stage is not None
        (stage, field), side = position.stage, position.game.sides[who]
        format = FORMATS[stage.format]
        drawn = any(side in fixture.contestants for fixture in position.fixtures)
        own = latest if latest and latest.fixture.stage == stage.name else None
        beaten = format.defeats == 1 and own and own.winner not in (side, None)
        if side not in field or (beaten and not drawn):
            raise Refused(f"{who} has no bouts left.", NAME_A_BOUT)
        if cut := self._before_the_draw(entry):
            return cut
        if self.open_bout(who):
            begun = (e for e in position.entries if e.kind in (*PLAYED, *rulings.RECORDED))
            in_it = any(e.bout == placed.bout for e in begun)
            return placed if in_it else replace(entry, from_round=position.round)
        resting = format.queued or ("leavers" in format.settings and entry.kind == "withdraw")
        if own and not drawn and resting:
            return self.at_the_end(entry, own)
        won = placed.bout and own and own.winner == side and not own.fixture.final
        if won and entry.kind == "withdraw" and format.defeats:
            # Whoever they beat stays beaten, and their next opponent walks over.
            return replace(entry, from_round=position.round + 1)
        return placed

    def _change(self, verb: str, words: list[str], number: str) -> Entry | None:
        if len(words) < 3:
            return None
        rules = self.position.machine.rules
        names = _BUILT_IN | {fold(name): name for name in rules.value_types()}
        headings = Headings(rules.columns)
        spans = ((a, z) for a in range(1, len(words)) for z in range(len(words) - 1, a, -1))
        for at, end in spans if len(words) < 30 else ():
            phrase = " ".join(words[at:end])
            column = rules.columns.attributes.get(headings.column(phrase) or "")
            # Of a column and a value that is made from it, both called AC, the column is meant.
            what = names.get(fold(phrase), "")
            if column and (not what or (verb == "set" and what in derived(rules, column.key))):
                what = column.key
            if field := rulings.holder(rules, what):
                break
        else:
            hint = suggest(words[-2], [*rules.counters, *rules.columns.attributes, *_BUILT_IN])
            if fold(words[-2]) in ("name", "team"):
                raise Refused(f"A game keeps each entrant's {words[-2]}.")
            raise Refused(sentences(f"'{words[-2]}' is no counter or roster column", hint))
        entry = Entry("set", who=self.entrant(" ".join(words[:at])), what=what)
        who, lasting = entry.who, rulings.lasts(entry, rules)
        if verb == "add" and (lasting or field.kind is not Kind.NUMBER):
            raise Refused(f"Use 'set' to change {phrase}.")
        value = typed(field.read(" ".join(words[end:]), rulings.PLACE))
        value = self._player(value) if what == PLAYER else value
        entry = replace(entry, kind=verb, value=value)
        if lasting:
            if number:
                raise Refused("A roster column changes from now on, not in an earlier bout.")
            return self.from_now(entry)
        counter = rules.counters.get(what)
        entry = self.placed(entry, number, needs_bout=not (counter and counter.carry))
        if not counter and (number or not self._holds(who, what)):
            raise Refused(f"{what} has no value just now; 'modifier' changes one that is to come.")
        return entry

    def _player(self, name: str) -> str:
        """In the spelling that they already have, if they are playing."""
        known = {fold(e.player): e.player for e in self.position.entrants()}
        return "" if names_no_player(name) else known.get(fold(name), tidy(name).strip('"“”'))

    def _holds(self, who: str, what: str) -> bool:
        paused = self.open_bout(who) or self.paused
        _, batch = step_start(paused, self.position.machine.program)
        return not batch.full(batch.missing(what))[paused.seating.names.index(who), 0]

    def _asked(self) -> str:
        if not self.paused.wanted.blank.who:
            raise Refused("Nobody is being asked just now, so give a name.")
        return self.paused.wanted.blank.who

    def _whose(self, words: list[str], things: list[str]) -> tuple[str, str]:
        """A contestant and one of `things`, either of which may be left out."""
        words = [word for word in words if word.lower() not in ("on", "to", "for")] or words
        if fold(" ".join(words)) not in map(fold, things):
            for end in range(min(len(words), 9), 0, -1):
                with suppress(Refused):
                    return self.seated(" ".join(words[:end])), " ".join(words[end:])
            for end in range(min(len(words), 9), 0, -1):
                if fold(name := " ".join(words[:end])) in map(fold, self.position.game.sides):
                    raise Refused(
                        f"{self.entrant(name)} is not in this bout.", "'pause' stops before each."
                    )
        return self._asked(), " ".join(words)

    def _modifier(self, words: list[str]) -> Entry | None:
        # The amount may come before what it is added to.
        if signed := [word for word in words if word[0] in "+-−"]:
            words = [*(word for word in words if word != signed[-1]), signed[-1]]
        number = as_number(words[-1]) if words else None
        dice = modifiers.signed_dice(words[-1]) if words else None
        if number is None and not dice:
            return None
        rules, machine = self.position.game.rules, self.position.machine
        kinds = {name: type.kind for name, type in rules.value_types().items()}
        to_come = ahead(self.paused, machine.program)
        making = (at for at, instruction, _ in to_come if not isinstance(instruction, Otherwise))
        made = (name for at in making for name in machine.liveness.gives(at))
        numbers = [n for n in made if kinds.get(n) is Kind.NUMBER and n not in rules.counters]
        step = self.paused.wanted.step
        who, named = self._whose(words[:-1], numbers)
        if not named and step.rolled not in numbers:
            example = next((n for n in (*step.makes(), *numbers) if n in numbers), "VALUE")
            raise Refused(f"Say what it is added to, as in: modifier {example} {words[-1]}")
        what = picked(named or step.rolled, numbers, "a number that is still to come")
        if number is not None and (field := rulings.holder(rules, what)):
            # Validate the amount now: the modifier is applied later, when it cannot be refused.
            field.read(str(number), rulings.PLACE)
        usage = Usage(rules)
        if usage.is_read(pool_of(what)) and not usage.is_read(what):
            reason = f"The rules look at the dice of {what} one by one, and never at their total."
            raise Refused(reason, "Give 'advantage' or a 'reroll' instead.")
        return self._to_come(Entry("modifier", who=who, what=what, value=str(dice or number)))

    def _to_come(self, entry: Entry) -> Entry:
        if not next_roll(entry, self.paused, self.position.machine):
            raise Refused(f"{entry.who} has no {entry.what or 'roll'} still to come in this bout.")
        return self.here(entry)

    def _edge(self, verb: str, words: list[str]) -> Entry:
        machine = self.position.machine
        coming = (each.instruction for each in ahead(self.paused, machine.program))
        steps = [each.rule for each in coming if isinstance(each, Total)]
        if not (rolls := [name for step in steps for name in (step.name, step.rolled)]):
            raise Refused("No roll is still to come in this bout.")
        words, kept = _with_throw(words, [*rolls, *self.paused.seating.names])
        who, named = self._whose(words, rolls)
        what = named and picked(named, rolls, "a roll that is still to come")
        entry = self._to_come(Entry(verb, who=who, what=what, value=kept))
        if kept:
            return entry
        better = better_throw(entry, self.paused, machine)
        usual, other = (HIGHER, LOWER) if verb == "advantage" else (LOWER, HIGHER)
        if better == HIGHER:
            return replace(entry, value=usual)
        favour = "favour a low roll" if better else "do not plainly favour a high roll"
        raise Refused(
            f"The rules {favour} here. Say which of the two throws to keep.",
            f"Type it again with 'keep {other}' or 'keep {usual}' at the end.",
        )

    def _reroll(self, name: str, number: str) -> Entry:
        who = self.entrant(name) if name else self._asked()
        if number:
            bout = self.at_the_end(Entry("reroll", who=who), self.finished(number)).bout
            rolls = self.position.machine.last_rolls(bout)
        elif paused := self.open_bout(who):
            rolls = paused.rolls
        else:
            raise Refused(f"{who} is not in a bout now.", NAME_A_BOUT)
        if who not in rolls:
            raise Refused(
                f"{who} has made no roll in that bout.", "For another: reroll NAME in BOUT"
            )
        return rolls[who]

    def _redo(self, number: str) -> Entry:
        entered = {entry.bout for entry in self.position.entries}
        played = [
            name
            for name, seats in bouts_in(self.finished(number)).items()
            if name in entered or any(self.position.game.field[n].player for n in seats)
        ]
        instead = "Correct it with 'set', 'winner' or 'reroll'."
        if not played:
            raise Refused(f"No player was in it, so it would go the same. {instead}")
        if len(played) > 1:
            raise Refused(f"That is several bouts. {instead}")
        return Entry("redo", played[0], what=f"bout {number}")

    def _meet(self, *rivals: str) -> Entry:
        one, other = (picked(name, self.position.game.names, "an entrant") for name in rivals)
        position, stages = self.position, self.position.game.rules.stages
        if one == other or not position.paused or not position.stage:
            raise Refused("Name two rivals, while there is still a stage to come.")
        current, field = position.stage
        if gone := next((name for name in (one, other) if name not in field), None):
            raise Refused(f"{gone} has no bouts left.")
        fought = [b.fixture for b in position.bouts if b.fixture.stage == current.name]
        played = not position.played().isdisjoint(fought)
        for stage in stages[stages.index(current) + played :]:
            if FORMATS[stage.format].seeded:
                return Entry("meet", who=one, what=stage.name, value=other)
        raise Refused(
            "No draw is left to set: it is fixed once a player has fought in the stage, "
            "and a round robin has none."
        )


def _with_throw(words: list[str], names: list[str]) -> tuple[list[str], str]:
    """The words before a closing `keep lower`, and the throw that it keeps, if there is one."""
    if not words or not (kept := _THROWS.get(words[-1].lower())):
        return words, ""
    before = [word.rstrip(",") for word in words[:-1]]
    lead = re.search(r"(?i)(?:^| )keep(?:ing)?(?: the)?$", " ".join(before))
    if lead:
        return lead.string[: lead.start()].split(), kept
    ends_a_name = any(fold(name).rpartition("_")[2] == fold(words[-1]) for name in names)
    return (words, "") if ends_a_name else (before, kept)
