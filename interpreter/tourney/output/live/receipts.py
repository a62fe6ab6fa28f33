"""Confirmation messages for entries that the account of the bout does not show."""

from collections.abc import Iterator, Sequence

from tourney.engine.tournament.formats import FORMATS
from tourney.model.orders import told
from tourney.output.words import spaced, titled
from tourney.play.entries.answers import Answer, Go, Undo
from tourney.play.entries.circulation import circulation_of
from tourney.play.entries.entry import Entry
from tourney.play.entries.pacing import Ask, AskedFor, AskGm, Orders, Pause
from tourney.play.entries.rulings import (
    EntriesAdded,
    LateEntry,
    RollRuling,
    Ruling,
    ValueSet,
    Withdrawn,
    WithdrawnFromLater,
)
from tourney.play.replay.dealing import owner
from tourney.play.replay.next_roll import NextRoll
from tourney.play.visibility.view import View
from tourney.play.visibility.viewers import Viewer, Who, as_told, knows
from tourney.spelling import counted, series

_ASKED = {
    AskedFor.EVERYTHING: "{}'s dice and choices are asked for from now on",
    AskedFor.CHOICES: "{}'s dice are rolled for them from now on",
    AskedFor.NOTHING: "{} is played by their tactic from now on",
}


def receipt(
    entry: Entry, before: View, undone: Entry | None, typed: bool = True, after: View | None = None
) -> str:
    """The confirmation for an entry, or "" if it needs none.

    `typed` is false at a screen, where every ruling is confirmed and no command is suggested.
    `undone` is the entry that an undo takes back. The view `after` tells of later contests.
    """
    match entry:
        case Undo() if undone:
            return f"Undone: {in_brief(undone, before.viewer)}"
        case Orders():
            shown = () if before.viewer is Viewer.TABLE else entry.orders
            return orders_told(entry.who, len(entry.orders), shown)
        case Ask():
            command = "ask" if entry.who else "ask NAME"
            undoable = typed and entry.asked_for is not AskedFor.EVERYTHING
            ending = f"; '{command}' turns that off" if undoable else ""
            return f"{_ASKED[entry.asked_for].format(entry.who or 'Everyone')}{ending}."
        case AskGm(off=True):
            return "The GM's dice are rolled, and the GM's cards dealt, from now on."
        case AskGm():
            ending = "; 'auto gm' turns that off" if typed else ""
            return f"The GM's dice and cards are asked for from now on{ending}."
        case Pause(off=True):
            return "Bouts no longer wait for the GM."
        case Pause():
            whose = f"each of {entry.who}'s bouts" if entry.who else "every bout"
            ending = "; 'pause off' ends that" if typed else ""
            return f"From the next round, {whose} waits for the GM{ending}."
        case Ruling():
            said = [_recorded(entry, before, typed), *_later_contests(entry, before, after)]
            said += _cards(entry, before)
            return " ".join(map(_ended, filter(None, said))) if said[1:] else said[0]
    return ""


def _recorded(entry: Ruling, before: View, typed: bool) -> str:
    if not knows(entry, before.viewer):
        return "Recorded, in secret."
    if isinstance(entry, LateEntry):
        return _arrival(entry, before)
    recorded = "Recorded, in secret" if entry.secret else "Recorded"
    if isinstance(entry, RollRuling) and (roll := before.next_roll(entry)):
        return f"{recorded}, for {_which(roll, entry.who)}: {entry.describe()}"
    in_full = as_told(entry, before.viewer)
    if typed and entry.is_carried_out and before.is_up(entry.bout) and in_full == entry:
        # The account of the bout tells it at once.
        return ""
    later = entry.from_round is not None and not before.is_seated(entry.who)
    return f"{recorded}{', as of their next bout' if later else ''}: {in_full.describe()}"


def _ended(sentence: str) -> str:
    return sentence if sentence[-1] in ".?!" else f"{sentence}."


def _cards(entry: Ruling, before: View) -> Iterator[str]:
    """Where a hand's cards have come from and gone. Only the GM's own screen names them."""
    if not (isinstance(entry, ValueSet | EntriesAdded) and knows(entry, before.viewer)):
        return
    if not (circulation := circulation_of(before.stage_rules, entry.name)):
        return
    pack = spaced(circulation.pack.name)
    if not (found := before.cards_moved(entry)):
        if entry.name == circulation.pack.name:
            yield "A card that is in a hand stays there"
        else:
            yield f"New cards come from the {pack} or wherever they are, and old ones go back to it"
        return
    moved, seated = found
    if entries := [each.entry for each in moved.taken if each.source == moved.pack]:
        yield f"Out of the {pack}: {series(map(spaced, entries))}"
    for card, source, replaced_by in moved.taken:
        if source and source != moved.pack:
            whose = (
                "the" if source.location.shared == "bout" else f"{owner(source.seats, seated)}'s"
            )
            instead = f", for which it is dealt the {spaced(replaced_by)}" if replaced_by else ""
            yield f"Out of {whose} {spaced(source.location.name)}: {spaced(card)}{instead}"
    if entries := [each.entry for each in moved.taken if not each.source]:
        yield f"Back in play: {series(map(spaced, entries))}"
    if moved.returned:
        yield f"Back in the {pack}: {series(map(spaced, moved.returned))}"
    if moved.lacking:
        yield f"There is no spare {series(map(spaced, dict.fromkeys(moved.lacking)), 'or')}"


def _later_contests(entry: Ruling, before: View, after: View | None) -> Iterator[str]:
    """For one who comes to a festival or leaves it: which are they in, which not, and why."""
    then, now, contest, who = before.festival, after and after.festival, before.contest, entry.who
    if not (then and now and contest and knows(entry, before.viewer)):
        return
    if isinstance(entry, LateEntry):
        # In a contest of teams, `who` is the team.
        for name in (entrant.name for entrant in now.roster[len(then.roster) :]):
            for each in now.later_than(contest):
                why = now.kept_out.get((each, name))
                why = "they entered this contest only" if entry.one_contest else why
                title = each.rules.title
                yield f"{name} is not in {title}: {why}" if why else f"{name} is in {title} too"
    elif isinstance(entry, Withdrawn | WithdrawnFromLater):
        if not (later := then.still_to_enter(who, contest)):
            return
        titles = series(each.rules.title for each in later)
        if isinstance(entry, Withdrawn) and not entry.all_contests:
            yield f"{who} is still in {titles}"
            return
        yield f"{who} is out of {titles}"
        if in_teams := [each.rules.title for each in later if each.rules.teams]:
            yield f"In {series(in_teams)}, their team goes on without them"


def _which(roll: NextRoll, who: str) -> str:
    if not roll.name:
        return f"whichever roll {who} makes next in this bout"
    name, loop = spaced(roll.name), spaced(roll.loop)
    if roll.under_way:
        return f"{who}'s {name} in {loop} {roll.time}" if loop else f"{who}'s {name}, now under way"
    if not loop:
        return f"{who}'s next {name} in this bout"
    missed = f" (that of {loop} {roll.time - 1} is over)" if roll.just_missed else ""
    return f"{who}'s next {name}, in {loop} {roll.time} at the earliest{missed}"


def orders_told(who: str, count: int, shown: Sequence[str]) -> str:
    """A shared screen is told only how many there are."""
    if not count:
        return f"{who} has no orders."
    return f"{who} has {counted(count, 'order')}{f': {told(shown)}' if shown else ''}."


def in_brief(entry: Entry, viewer: Who) -> str:
    if knows(entry, viewer):
        return as_told(entry, viewer).describe()
    return f"{entry.who}'s orders." if isinstance(entry, Orders) else "a secret ruling."


def change_told(entry: Entry, undone: bool) -> str:
    """For a player, of an entry that is no secret."""
    if isinstance(entry, Ruling):
        return _ended(f"{'Ruling taken back' if undone else 'Ruling'}: {entry.describe()}")
    if isinstance(entry, Answer) and entry.who and not isinstance(entry, Go):
        return f"The GM took back {entry.who}'s last {entry.kind}."
    return "The GM took back the last entry."


def _arrival(entry: LateEntry, before: View) -> str:
    stage, where = before.record.outcome.stages[-1].stage, titled(entry.stage)
    if entry.after_round:
        return f"{entry.who} enters {where}. {entry.who} {FORMATS[stage.format].late}."
    if entry.stage == stage.name:
        return f"{entry.who} enters {where} as the lowest seed, and it is drawn again."
    return f"Too late for {titled(stage.name)}: {entry.who} enters {where} as the lowest seed."
