"""What the contestants are called while a rule is worded.

The reader is always "you". A rule with `who` is about someone else, so `me` and `foe` change names:

    who: foe
    when: actor.grab > slip       If your Grab is more than the foe's Slip
"""

from typing import NamedTuple

YOU, THEM, THE_FOE = "you", "them", "the foe"
THAT_ONE = "that one"
ACTIVE = "the active contestant"
_IRREGULAR = {"are": "is", "have": "has", "do": "does", "go": "goes", "empty": "empties"}


class Viewpoint(NamedTuple):
    me: str = YOU
    """Whoever takes the step."""
    actor: str = ACTIVE
    """Whoever called on them."""
    noun: str = ""
    """If `me` is "them", whom that stands for."""
    needs_you: bool = True
    """False if the steps here never speak of the reader, so that "you" is free for another."""

    @property
    def foe(self) -> str:
        return {YOU: THE_FOE, THE_FOE: YOU}.get(self.me, f"{possessive(self.me)} foe")

    def does(self, verb: str) -> str:
        """An order to the reader, as in `roll`, or what another does, as in `the foe rolls`."""
        return verb if self.me == YOU else doing(self.me, verb)

    def calling(self, called: str, actor: str) -> "Viewpoint":
        """Inside a rule that `called` takes. Only one at a time can be "them"."""
        if called in (YOU, THEM, THE_FOE):
            return Viewpoint(called, actor, self.noun)
        if THEM not in (self.me, actor):
            return Viewpoint(THEM, actor, called)
        if not self.needs_you:
            return Viewpoint(YOU, actor, self.noun)
        is_short = called.startswith("that ") or THAT_ONE in (self.me, actor)
        return Viewpoint(called if is_short else THAT_ONE, actor, self.noun)


def possessive(owner: str) -> str:
    return {YOU: "your", THEM: "their"}.get(owner, f"{owner}'s")


def as_subject(who: str) -> str:
    return "they" if who == THEM else who


def takes_plural(who: str) -> bool:
    return who in (YOU, THEM, "they")


def verb_for(who: str, verb: str) -> str:
    return verb if takes_plural(who) else _IRREGULAR.get(verb, f"{verb}s")


def doing(who: str, verb: str) -> str:
    """`you roll`, `they roll`, `the foe rolls`."""
    return f"{as_subject(who)} {verb_for(who, verb)}"
