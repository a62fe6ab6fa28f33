"""Rulings on who wins and who stays in: `winner`, `yield`, `disqualify` and the like."""

from dataclasses import dataclass, replace
from typing import Self

from tourney.engine.columns.batch import OUT
from tourney.engine.tournament.formats import FORMATS
from tourney.engine.tournament.series import ends_series, taken_by
from tourney.model.ruleset import Ruleset
from tourney.play.commands.command import (
    REOPENS,
    Form,
    FormGroup,
    PickList,
    RulingCommand,
    blank,
    in_bout,
)
from tourney.play.commands.locator import NAME_A_BOUT, Locator, bout_number, picked
from tourney.play.commands.which_contests import Which, means_all, split_which, which_contests
from tourney.play.entries.entry import CUT, END, Recorded
from tourney.play.entries.rulings import (
    Disqualified,
    Failed,
    Leaving,
    NamedWinner,
    Redone,
    Reinstated,
    Ruling,
    Withdrawn,
    WithdrawnFromLater,
    Yielded,
)
from tourney.play.replay.position import bouts_in, gone_for_good
from tourney.problems import Refused


@dataclass(frozen=True, kw_only=True)
class NameWinner(RulingCommand):
    verb, help = "winner", "End a bout, or overturn its result"
    form = Form("winner", FormGroup.IN_BOUT, "Name the winner", "The bout ends at once.")

    who: str = blank("Who", PickList.SEATED, usage="NAME")
    bout: str = in_bout()

    def ruling(self, game: Locator) -> Ruling:
        return game.placed(NamedWinner(who=game.entrant(self.who)), self.bout, needs_bout=True)


@dataclass(frozen=True, kw_only=True)
class Overturn(NameWinner):
    form = Form("overturn", FormGroup.BOUT_OVER, "Overturn a result", REOPENS)

    who: str = blank("Winner", PickList.ENTRANTS)
    bout: str = blank("Number of the bout")


@dataclass(frozen=True, kw_only=True)
class Fail(RulingCommand):
    verb, help = "fail", "End a challenge in failure"
    form = Form("fail", FormGroup.IN_BOUT, "Fail the challenge", "It ends at once.")

    @classmethod
    def is_offered(cls, rules: Ruleset) -> bool:
        return rules.challenge

    def ruling(self, game: Locator) -> Ruling:
        if not game.position.game.rules.challenge:
            raise Refused("Only a challenge can fail.", "'winner' ends any other bout.")
        return game.placed(Failed(who=game.position.game.field[0].name), needs_bout=True)


@dataclass(frozen=True, kw_only=True)
class Yield(RulingCommand):
    verb, help, for_players = "yield", "Give up this bout", True
    form = Form("yield", FormGroup.IN_BOUT, "Yield", "Gives up this bout, and no more.")

    who: str = blank("Who", PickList.SEATED, usage="[NAME]")

    def ruling(self, game: Locator) -> Ruling:
        who = game.seated(self.who) if self.who else game.asked()
        return game.here(Yielded(who=game.theirs(who, "yield")))


@dataclass(frozen=True, kw_only=True)
class Disqualify(RulingCommand):
    verb, help = "disqualify", "Put out of the tournament, or a single bout"
    form = Form(
        "disqualify",
        FormGroup.ENTRANT,
        "Disqualify",
        "They are out, and lose their bout of this round.",
    )

    who: str = blank("Who", PickList.ENTRANTS, usage="NAME")
    bout: str = in_bout()

    def ruling(self, game: Locator) -> Ruling:
        return _leave(Disqualified(who=game.entrant(self.who)), self.bout, game)


@dataclass(frozen=True, kw_only=True)
class DisqualifyAfterwards(Disqualify):
    form = Form("late disqualify", FormGroup.BOUT_OVER, "Disqualify in that bout", REOPENS)

    bout: str = blank("Number of the bout")


@dataclass(frozen=True, kw_only=True)
class Withdraw(RulingCommand):
    verb, help = "withdraw", "Leave it, without losing a finished bout"
    needs_tournament = True
    form = Form(
        "withdraw",
        FormGroup.ENTRANT,
        "Withdraw",
        "They leave. Whoever won a bout that is over has still won it.",
    )

    who: str = blank("Who", PickList.EVERYONE, usage="NAME")
    which: str = which_contests()
    bout: str = in_bout()

    @classmethod
    def parse_words(cls, text: str, game: Locator) -> Self | None:
        who, which = split_which(text, game, Which.THIS)
        return cls(who=who, which=which) if who else None

    def ruling(self, game: Locator) -> Ruling:
        position, who = game.position, _anyone(self.who, game)
        later = position.whole.still_to_enter(who, position.contest) if position.contest else []
        later = [] if who in gone_for_good(position) else later
        if later and self.which == Which.ALL and not self.bout and _is_done(who, game):
            return WithdrawnFromLater(who=who)
        from_all = means_all(self.which, later, f"Withdraw {who} from")
        if who not in position.game.sides:
            raise Refused(f"{who} is not in this contest.")
        entry = _leave(Withdrawn(who=who, all_contests=from_all), self.bout, game)
        assert isinstance(entry, Withdrawn)
        return replace(entry, leaves_nobody=_leaves_nobody(entry, game))


@dataclass(frozen=True, kw_only=True)
class Reinstate(RulingCommand):
    verb, help = "reinstate", "Let one who is out back in"
    form = Form("reinstate", FormGroup.ENTRANT, "Reinstate", "Lets one who is out back in.")

    who: str = blank("Who", PickList.EVERYONE, usage="NAME")

    def ruling(self, game: Locator) -> Ruling:
        who = _anyone(self.who, game)
        own = [e for e in game.position.entries if isinstance(e, Ruling) and e.who == who]
        moves = [e for e in own if isinstance(e, WithdrawnFromLater | Reinstated)]
        if moves and isinstance(moves[-1], WithdrawnFromLater):
            return Reinstated(who=who)
        if who not in game.position.game.sides:
            raise Refused(f"{who} is not in this contest.")
        if stage := _left_after(who, game):
            return Reinstated(who=who, step=CUT, stage=stage)
        if bout := game.left_in(who):
            return game.at_the_end(Reinstated(who=who), bout)
        if leaving := _about_to_leave(who, game):
            return Reinstated(who=who, from_round=leaving.from_round)
        if _is_out_midway(who, game):
            raise Refused(
                f"{who} is out of a bout that is still going on.",
                "'undo' puts them back in it, or reinstate them once it is over.",
            )
        raise Refused(f"{who} has not left {_the_game(game)}.")


@dataclass(frozen=True, kw_only=True)
class Redo(RulingCommand):
    verb, help = "redo", "Ask for a finished bout's entries again"
    form = Form(
        "redo",
        FormGroup.BOUT_OVER,
        "Fight it again",
        "Its dice and choices are asked for afresh. Later rounds are put aside until it is over.",
    )

    bout: str = blank("Number of the bout", usage="BOUT")

    @classmethod
    def parse_words(cls, text: str, game: Locator) -> Self | None:
        if game.single_bout and not text:
            return cls(bout="1")
        return cls(bout=text) if bout_number(text) is not None else None

    def ruling(self, game: Locator) -> Ruling:
        position = game.position
        entered = {entry.bout for entry in position.entries}
        played = [
            name
            for name, seats in bouts_in(game.finished(self.bout)).items()
            if name in entered or any(position.game.field[n].player for n in seats)
        ]
        instead = "Correct it with 'set', 'winner' or 'reroll'."
        if not played:
            raise Refused("No player was in it, so it would go the same.", instead)
        if len(played) > 1:
            raise Refused("That is several bouts.", instead)
        title = "the bout" if game.single_bout else f"bout {bout_number(self.bout)}"
        return Redone(bout=played[0], title=title)


def _the_game(game: Locator) -> str:
    return "the bout" if game.single_bout else "the tournament"


def _anyone(text: str, game: Locator) -> str:
    """An entrant of this contest, or of any in a festival."""
    festival = game.position.festival
    others = [entrant.name for entrant in festival.roster] if festival else []
    return picked(text, [*game.position.game.sides, *others], "an entrant")


def _has_left(who: str, game: Locator) -> bool:
    return bool(game.left_in(who) or _left_after(who, game) or _about_to_leave(who, game))


def _is_out_midway(who: str, game: Locator) -> bool:
    if not (paused := game.open_bout(who)):
        return False
    batch = paused.wanted.batch
    return bool(batch.full(batch.columns[OUT])[paused.seating.names.index(who), 0])


def _is_done(who: str, game: Locator) -> bool:
    """Whether they have no part in what is left of the contest under way."""
    if who not in game.position.game.sides or _has_left(who, game):
        return True
    return not _has_bouts_left(who, game) or _is_just_knocked_out(who, game)


def _is_just_knocked_out(who: str, game: Locator) -> bool:
    """Whether they have lost their last bout of the stage, in a round that is still going on."""
    stage, last = game.stage[0], game.latest_of_stage(who)
    if not last or last.fixture not in game.position.fixtures or FORMATS[stage.format].defeats != 1:
        return False
    winner = last.winner
    if last.fixture.series:
        winner = taken_by(last) if ends_series(last) else None
    # One who has been beaten may yet fight for third place, or go through if the winner leaves.
    may_go_on = stage.third_place or any(last.result.out)
    return winner not in (game.position.game.sides[who], None) and not may_go_on


def _leave(entry: Leaving, number: str, game: Locator) -> Leaving:
    if number:
        return game.placed(entry, number)
    position, who, last = game.position, entry.who, game.latest(entry.who)
    if _has_left(who, game):
        raise Refused(f"{who} has left {_the_game(game)} already.")
    if not position.paused and last and last == position.bouts[-1]:
        # Just after a walkover has ended the game, the one who was left may leave too.
        return game.at_the_end(entry, last)
    placed = game.placed(entry)
    if not _has_bouts_left(who, game):
        raise Refused(f"{who} has no bouts left.", NAME_A_BOUT)
    if at_the_cut := _before_the_draw(entry, game):
        return at_the_cut
    if not game.open_bout(who):
        return _between_bouts(entry, placed, game)
    begun = (e for e in position.entries if e.begins_bout or isinstance(e, Recorded))
    in_it = any(each.bout == placed.bout for each in begun)
    return placed if in_it else replace(entry, from_round=position.round.key)


def _has_bouts_left(who: str, game: Locator) -> bool:
    stage, field = game.stage
    side, last = game.position.game.sides[who], game.latest_of_stage(who)
    beaten = FORMATS[stage.format].defeats == 1 and last and last.winner not in (side, None)
    return side in field and (game.is_drawn(who) or not beaten)


def _between_bouts(entry: Leaving, placed: Leaving, game: Locator) -> Leaving:
    """`placed` is where any other ruling on them would go."""
    format, last = FORMATS[game.stage[0].format], game.latest_of_stage(entry.who)
    withdraws = isinstance(entry, Withdrawn)
    resting = format.queued or ("leavers" in format.settings and withdraws)
    if last and resting and not game.is_drawn(entry.who):
        return game.at_the_end(entry, last)
    won = last and last.winner == game.position.game.sides[entry.who] and not last.fixture.final
    if placed.bout and won and withdraws and format.defeats:
        # Whoever they beat stays beaten, and their next opponent walks over.
        return replace(entry, from_round=game.position.round.key.just_after)
    return placed


def _before_the_draw(entry: Leaving, game: Locator) -> Leaving | None:
    """Until a player or the GM has begun a bout of a stage, the cut before it can be made again."""
    position, stages = game.position, game.position.record.outcome.stages
    if len(stages) < 2 or not position.paused or position.game.rules.teams:
        return None
    first_round = all(fixture.round == 1 and not fixture.decider for fixture in position.fixtures)
    begun = any(fixture.stage == stages[-1].stage.name for fixture in position.played())
    if begun or not first_round:
        return None
    entry = replace(entry, step=CUT, stage=stages[-2].stage.name)
    places = game.after(entry).record.outcome.stages[len(stages) - 2].standings
    return entry if any(line.name == entry.who and line.out for line in places) else None


def _leaves_nobody(entry: Withdrawn, game: Locator) -> bool:
    bout, rules = game.latest(entry.who), game.position.game.rules
    if not bout or entry.step != END or entry.bout not in bouts_in(bout) or rules.teams:
        return False
    stage = next(stage for stage in rules.stages if stage.name == bout.fixture.stage)
    seats = zip(bout.fixture.contestants, bout.result.out, strict=True)
    staying = [name for name, out in seats if not out]
    return staying == [entry.who] and bool(bout.fixture.final or FORMATS[stage.format].defeats)


def _about_to_leave(who: str, game: Locator) -> Leaving | None:
    own = [e for e in game.position.waiting.get(who, ()) if isinstance(e, Leaving | Reinstated)]
    return own[-1] if own and isinstance(own[-1], Leaving) else None


def _left_after(who: str, game: Locator) -> str:
    """The stage at whose cut they were taken out, if they were."""
    own = [entry for entry in game.position.entries if (entry.who, entry.step) == (who, CUT)]
    return own[-1].stage if own and isinstance(own[-1], Leaving) else ""
