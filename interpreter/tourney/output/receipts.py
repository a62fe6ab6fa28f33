"""What confirms an entry, where the account itself does not."""

from collections.abc import Sequence

from tourney.engine.tournament.formats import FORMATS
from tourney.model.orders import told
from tourney.output.words import counted, spaced, titled
from tourney.play.entries.entry import ANSWERS, GO, Entry
from tourney.play.entries.pace import CHOICES, EVERYTHING, NOTHING
from tourney.play.replay.next_roll import NextRoll
from tourney.play.visibility.view import View
from tourney.play.visibility.viewers import Viewer, Who, knows

_ASKED = {
    EVERYTHING: "{}'s dice and choices are asked for from now on",
    CHOICES: "{}'s dice are rolled for them from now on",
    NOTHING: "{} is played by their tactic from now on",
}
_PACING = {
    "auto": "playing out a bout.",
    "auto round": "playing out the round.",
    "auto all": "playing out everything.",
    "ask": "the change in what {} is asked for.",
    "pause": "the change in which bouts wait.",
    "next": "taking {}'s bout next.",
    "skip": "{}'s skip.",
    "watch": "going a step at a time.",
}


def receipt(entry: Entry, before: View, undone: Entry | None, typed: bool = True) -> str:
    """At a screen, where it was not `typed`, every ruling has one, and none says what to type.

    `undone` is what an undo takes back.
    """
    viewer = before.viewer
    if entry.kind == "undo" and undone:
        return f"Undone: {in_brief(undone, viewer)}"
    if entry.kind == "orders":
        shown = () if viewer is Viewer.TABLE else entry.orders
        return orders_told(entry.who, len(entry.orders), shown)
    if entry.kind == "ask":
        command = "ask" if entry.who else "ask NAME"
        ending = f"; '{command}' turns that off" if typed and entry.value != EVERYTHING else ""
        return f"{_ASKED[entry.value].format(entry.who or 'Everyone')}{ending}."
    if entry.kind == "pause" and entry.value == "off":
        return "Bouts no longer wait for the GM."
    if entry.kind == "pause":
        whose = f"each of {entry.who}'s bouts" if entry.who else "every bout"
        ending = "; 'pause off' ends that" if typed else ""
        return f"From the next round, {whose} waits for the GM{ending}."
    if not knows(entry, viewer):
        return "Recorded, in secret."
    if entry.kind == "enter":
        return _arrival(entry, before)
    recorded = "Recorded, in secret" if entry.secret else "Recorded"
    if entry.kind in ("modifier", *rulings.EDGES) and (roll := before.next_roll(entry)):
        return f"{recorded}, for {_which(roll, entry.who)}: {rulings.describe(entry)}"
    told_at_once = before.is_up(entry.bout) and entry.kind != "reroll"
    if entry.kind not in rulings.RECORDED or (typed and told_at_once):
        return ""
    later = entry.from_round >= 0 and not before.is_seated(entry.who)
    return f"{recorded}{', as of their next bout' if later else ''}: {rulings.describe(entry)}"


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
    if not knows(entry, viewer):
        return f"{entry.who}'s orders." if entry.kind == "orders" else "a secret ruling."
    if entry.kind in ANSWERS:
        return f"{entry.who}'s {entry.kind} at {spaced(entry.step)}."
    if entry.kind == GO:
        return "going on from here."
    if entry.kind in rulings.RECORDED:
        return rulings.describe(entry)
    return _PACING[entry.kind].format(entry.who or "everyone")


def _arrival(entry: Entry, before: View) -> str:
    stage, where = before.record.outcome.stages[-1].stage, titled(entry.what)
    if entry.number:
        return f"{entry.who} enters {where}. {entry.who} {FORMATS[stage.format].late}."
    if entry.what == stage.name:
        return f"{entry.who} enters {where} as the lowest seed, and it is drawn again."
    return f"Too late for {titled(stage.name)}: {entry.who} enters {where} as the lowest seed."
