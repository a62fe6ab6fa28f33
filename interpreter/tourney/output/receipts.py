"""What confirms an entry, where the account itself does not."""

from tourney.engine.tournament.formats import FORMATS
from tourney.model.orders import told
from tourney.output.words import counted, spaced, titled
from tourney.play import rulings, views
from tourney.play.entries import ANSWERS, GO, Entry
from tourney.play.pace import CHOICES, EVERYTHING, NOTHING
from tourney.play.position import Position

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


def receipt(entry: Entry, before: Position, viewer: views.Who, typed: bool = True) -> str:
    """At a screen, where it was not `typed`, every ruling has one, and none says what to type."""
    if entry.kind == "undo" and before.latest:
        return f"Undone: {in_brief(before.latest, viewer)}"
    if entry.kind == "orders":
        return orders_told(entry.who, entry.orders, viewer)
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
    if not views.knows(entry, viewer):
        return "Recorded, in secret."
    if entry.kind == "enter":
        return _arrival(entry, before)
    now = before.paused and before.paused.bout
    told_at_once = entry.bout == now and entry.kind not in ("modifier", *rulings.EDGES, "reroll")
    if entry.kind not in rulings.RECORDED or (typed and told_at_once):
        return ""
    seated = any(entry.who in paused.seating.names for _, paused in before.pauses)
    later = ", as of their next bout" if entry.from_round >= 0 and not seated else ""
    return f"Recorded{', in secret' * entry.secret}{later}: {rulings.describe(entry)}"


def orders_told(who: str, orders: tuple[str, ...], viewer: views.Who) -> str:
    """A shared screen is told only how many there are."""
    if not orders:
        return f"{who} has no orders."
    listed = "" if viewer is views.Viewer.TABLE else f": {told(orders)}"
    return f"{who} has {counted(len(orders), 'order')}{listed}."


def in_brief(entry: Entry, viewer: views.Who) -> str:
    if not views.knows(entry, viewer):
        return f"{entry.who}'s orders." if entry.kind == "orders" else "a secret ruling."
    if entry.kind in ANSWERS:
        return f"{entry.who}'s {entry.kind} at {spaced(entry.step)}."
    if entry.kind == GO:
        return "going on from here."
    if entry.kind in rulings.RECORDED:
        return rulings.describe(entry)
    return _PACING[entry.kind].format(entry.who or "everyone")


def _arrival(entry: Entry, before: Position) -> str:
    assert before.stage is not None
    stage, where = before.stage[0], titled(entry.what)
    if entry.number:
        return f"{entry.who} enters {where}. {entry.who} {FORMATS[stage.format].late}."
    if entry.what == stage.name:
        return f"{entry.who} enters {where} as the lowest seed, and it is drawn again."
    return f"Too late for {titled(stage.name)}: {entry.who} enters {where} as the lowest seed."
