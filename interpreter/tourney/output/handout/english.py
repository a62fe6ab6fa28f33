"""Fits the names that a GM has made up into sentences, going by their spelling alone."""

import re

from tourney.model import expressions as e
from tourney.model.keys import IsGiven
from tourney.output.words import spaced, titled

_BUILT_IN: dict[str, str] = {
    e.IS_PLAYER: "a player's character",
    e.VICTOR: "the winner",
    e.DREW: "level for first",
    e.CHAMPION: "the champion",
    e.PEEKING: "choosing after the others",
}
_PARTICIPLE = re.compile(r"\w+([^e]ed|[ao]ken|llen|dden)")
_ADJECTIVE = re.compile(
    r"\w+(ous|ful|less|ive|[aio]ble|ish)|(\w+ )*proficient|afraid|angry|asleep|awake|big|blind|bold"
    r"|brave|dead|deaf|dizzy|down|drunk|fast|fit|fresh|heavy|hurt|ill|lame|lucky|old|prone|quick"
    r"|ready|safe|sick|slow|small|spent|steady|strong|stuck|tall|tipsy|tough|weak|weary|wet|young"
)
_ADVERBS = ("again", "ahead", "all", "back", "first", "high", "last", "low", "on")
_NOT_VERBS = ("is", "has", "can", "may")


def state(name: str, origin: str, many: bool) -> tuple[str, str]:
    """A yes/no name as a positive and a negative phrase: `are mounted`, `are not mounted`."""
    be, do, have = ("are", "do", "have") if many else ("is", "does", "has")
    words = _BUILT_IN.get(name, spaced(name))
    first, _, rest = words.partition(" ")
    if isinstance(name, IsGiven):
        column = name.source
        return f"{have} {titled(column)} on the roster", f"{have} no {titled(column)} on the roster"
    if origin == "roll":
        return f"made the {titled(name)} roll", f"failed the {titled(name)} roll"
    if origin == "ruling":
        return f"got a yes at {titled(name)}", f"got a no at {titled(name)}"
    if origin == "choice":
        if act := deed(name):
            return f"chose to {act}", f"did not choose to {act}"
        return f"chose yes at {titled(name)}", f"chose no at {titled(name)}"
    if rest and first in ("may", "must", "can"):
        return words, f"{'cannot' if first == 'can' else f'{first} not'} {rest}"
    if rest and first == "is":
        return f"{be} {rest}", f"{be} not {rest}"
    if rest and first == "has":
        return f"{have} {rest}", f"{do} not have {rest}"
    participle = _PARTICIPLE.fullmatch(words)
    # What a step sets may be something done, like "missed", or suffered, like "stunned".
    if participle and origin == "step":
        return f"{'count' if many else 'counts'} as “{words}”", f"{do} not count as “{words}”"
    if participle or name in _BUILT_IN or _ADJECTIVE.fullmatch(words):
        return f"{be} {words}", f"{be} not {words}"
    return f"{have} “{words}”", f"{do} not have “{words}”"


def deed(name: str) -> str:
    """The name of a yes-or-no choice, to follow "whether to". Empty if it plainly is no verb."""
    words = spaced(name)
    first = words.split(" ")[0]
    if first in _ADVERBS:
        return f"go {words}"
    described = _PARTICIPLE.fullmatch(first) or _ADJECTIVE.fullmatch(first)
    unfit = described or first in _NOT_VERBS or not re.fullmatch(r"[a-z]{2,}", first)
    return "" if unfit or is_plural(first) or re.fullmatch(r"\w{3,}ing", first) else words


def is_plural(words: str) -> bool:
    return bool(re.search(r"[a-z][^siu\W]s$", words))


def possessive(owner: str) -> str:
    return "your" if owner == "you" else f"{owner}'s"
