"""An order of merit in words: `[highest points, lowest wounds]`."""

from tourney.model import expressions as e
from tourney.model.expressions import Preference
from tourney.model.keys import (
    OwnCount,
)
from tourney.model.lists import (
    EachEntry,
)
from tourney.model.values import Kind
from tourney.output.handout.expressions.claims import ProseProtocol
from tourney.output.handout.expressions.viewpoint import THEM, YOU, Viewpoint
from tourney.output.words import titled


def ranking(preferences: tuple[Preference, ...], words: ProseProtocol) -> str:
    """The preferences as a phrase that can follow "whoever has" or "the team with"."""
    first, *rest = (_merit(wish, words) for wish in preferences)
    return f"{first}, with ties broken by {', then '.join(rest)}" if rest else first


def _merit(wish: Preference, words: ProseProtocol) -> str:
    of, most = words.fold(wish.of), "lowest" if wish.lowest else "highest"
    many = "fewest" if wish.lowest else "most"
    if of.type.kind is Kind.YES_NO:
        return f"the edge, which you have if {words.condition(of, not wish.lowest)}"
    if isinstance(of, e.Read) and not of.who and isinstance(of.name, OwnCount):
        return f"the {many} times through {titled(of.name.source)}"
    if isinstance(of, EachEntry) and of.function in ("count", "sum"):
        with words.seen_from(Viewpoint(THEM)):
            text = words.value(of).removeprefix("the ")
        counts = text.startswith("number of ")
        return f"the {many} {text.removeprefix('number of ')}" if counts else f"the {most} {text}"
    text = words.enclosed(of).removeprefix(f"{words.team_of(YOU)}'s ")
    bare = isinstance(of, e.Read | e.Named) and text[:1].isupper()
    return f"the {most} {text}" if bare else f"the {most} figure for {text}"
