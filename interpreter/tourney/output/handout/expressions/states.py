"""A named yes or no in words, such as "you are mounted" or "you took the step Parry"."""

from collections.abc import Sequence

from tourney.model import expressions as e
from tourney.model.keys import CanChoose, HasTaken, IsGiven, Taking, WaitingFor
from tourney.output.handout.expressions.claims import Claim, ProseProtocol
from tourney.output.handout.expressions.english import (
    is_plural,
    is_something_done,
    singular,
    state,
    thing_and_state,
)
from tourney.output.handout.expressions.viewpoint import (
    as_subject,
    doing,
    possessive,
    takes_plural,
    verb_for,
)
from tourney.output.words import spaced


def named_state(read: e.Read | e.Named, words: ProseProtocol, holds: bool, plural: bool) -> Claim:
    """A named yes/no value as a claim, such as "you are mounted"."""
    origin = words.origins.get(read.name, "")
    owner = words.enclosed(read.who) if read.who else words.view.me
    if isinstance(read.name, HasTaken | Taking | WaitingFor):
        return _progress(
            read.name, as_subject(owner), words, holds, words.last_turns.get(read.span.place, ())
        )
    if isinstance(read.name, CanChoose):
        return Claim(as_subject(owner), "can" if holds else "cannot")
    if origin == "parameter":
        return Claim(f"“{words.called(read.name).lower()}”", "is yes" if holds else "is no")
    if origin == "ruling":
        whom = f" for {owner}" if read.who or owner != "you" else ""
        ruled = "ruled" if holds else "did not rule"
        return Claim("", f"the GM {ruled} “{spaced(read.name)}”{whom}")
    if isinstance(read.name, IsGiven):
        column = f"{'' if holds else 'no '}{words.called(read.name)} on the roster"
        return Claim("", f"{doing(owner, 'have')} {column}")
    if origin in ("bout", "team"):
        owner = "the bout" if origin == "bout" else words.team_of(owner)
    return _by_spelling(read, owner, words, holds, plural)


def _by_spelling(
    read: e.Read | e.Named, owner: str, words: ProseProtocol, holds: bool, plural: bool
) -> Claim:
    """Goes by whether the name is a thing's state, something done, or neither."""
    origin, denial = words.origins.get(read.name, ""), "" if holds else "not "
    # A column is never something that has happened: `barded_horse` is just what one has.
    happened = read.name in words.origins and origin not in ("roll", "choice")
    if happened and (thing := thing_and_state(read.name)):
        subject = f"{'the' if origin == 'bout' else possessive(owner)} {thing[0]}"
        return Claim(subject, f"{'are' if is_plural(subject) else 'is'} {denial}{thing[1]}")
    if origin == "bout" and is_something_done(read.name):
        return Claim("somebody" if holds else "nobody", f"has {spaced(read.name)}")
    of_a_crowd = isinstance(read.who, e.Who) and read.who.party in e.CROWDS
    owner, many = as_subject(owner), takes_plural(owner) or (plural and of_a_crowd)
    if happened and is_something_done(read.name):
        return Claim(owner, f"{'have' if many else 'has'} {denial}{spaced(read.name)}")
    yes, no = state(read.name, origin, many)
    return Claim(owner, yes if holds else no)


def _progress(
    key: HasTaken | Taking | WaitingFor,
    who: str,
    words: ProseProtocol,
    holds: bool,
    loops: Sequence[str],
) -> Claim:
    """Whether somebody took a rule in the last turn of these `loops`, or is still in it."""
    rule = words.called(key.source)
    if isinstance(key, HasTaken):
        turns = (f"the last {singular(name) or name}" for name in map(spaced, reversed(loops)))
        when = f" in {' of '.join(turns)}" if loops else ""
        return Claim(who, f"{'took' if holds else 'did not take'} the step {rule}{when}")
    if isinstance(key, Taking):
        return Claim(who, f"{verb_for(who, 'are')} {'still' if holds else 'no longer'} in {rule}")
    return Claim(who, f"{verb_for(who, 'have')} {'yet to finish' if holds else 'finished'} {rule}")
