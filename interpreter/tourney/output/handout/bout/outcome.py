"""Who takes part in a bout, and who wins it."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from tourney import limits
from tourney.model.keys import BuiltIn
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.values import Range
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.parts import Chapter, Item, Topic
from tourney.output.words import spaced
from tourney.spelling import series

_IN_A_CHALLENGE: dict[Topic | None, tuple[str, str]] = {
    Topic.AFTERWARDS: ("Afterwards", "Succeed or fail, take each step that applies to you."),
    Topic.CEREMONY: ("At the end", "Everyone who is not out takes these steps."),
}
"""The title and the lead that take the place of a chapter's own."""


def reworded(rules: Ruleset, chapters: tuple[Chapter, ...]) -> tuple[Chapter, ...]:
    """For a challenge, the chapters with no word of a tournament or a winner."""
    if not rules.challenge:
        return chapters
    kept = []
    for chapter in (each for each in chapters if each.topic is not Topic.TOURNAMENT):
        title, lead = _IN_A_CHALLENGE.get(chapter.topic, (chapter.title, chapter.lead))
        kept.append(replace(chapter, title=title, lead=lead))
    return tuple(kept)


def seats(rules: Ruleset) -> Item:
    many = f"{rules.seats.low} or more" if rules.seats.high == limits.SEATS else rules.seats
    low, high = rules.seats.low, rules.seats.high
    between = many if high in (low, limits.SEATS) else f"Between {low} and {high}"
    text = "One, alone." if high == 1 else f"{between} to a bout."
    if rules.challenge and rules.seats.high != 1:
        text = f"A party of {many}, who succeed or fail together."
    if teams := rules.teams:
        paired = f"Teams of {teams.size}. Each member fights a bout against their opposite number."
        text = f"{between} teams of {teams.size} to a bout." if teams.together else paired
    if rules.seat_names:
        parts = series([f"the {spaced(name)}" for name in rules.seat_names])
        text += f" In the order that they are seated, they are {parts}."
    return Item(BuiltIn("seats"), "Contestants", text)


def winner(rules: Ruleset, taken: Collection[Rule], prose: Prose) -> Item:
    """`taken` holds the rules that are not switched off. Endings that cannot happen are omitted."""
    steps = (step for step in walk(rules.bout) if isinstance(step, Step) and step in taken)
    endings = {step.ending.kind for step in steps if step.ending}
    falls = bool(endings & {"lose", "out"})
    if rules.challenge:
        return Item(BuiltIn("winner"), "Outcome", " ".join(_of_a_challenge(rules, falls)))
    said = [*_at_once(rules, "win" in endings, falls), *_at_the_end(rules, falls, prose)]
    if draws := list(_draws(rules, "win" in endings, falls)):
        said.append(f"It is a draw if {', or if '.join(draws)}.")
    if rules.teams and rules.per_side == 1:
        points = ", or failing that more Points," if POINTS in rules.counters else ""
        said.append(f"The team with more wins{points} takes the match.")
    return Item(BuiltIn("winner"), "Winner", " ".join(said) or "No step decides the bout.")


def _of_a_challenge(rules: Ruleset, falls: bool) -> Iterator[str]:
    alone = rules.seats.high == 1
    if alone:
        yield "You succeed as soon as a step says so."
    else:
        yield "The whole party succeeds as soon as a step says so for any one of you."
    if falls and not alone:
        yield "If you drop out, the rest go on without you."
    ways = [] if any(map(_endless, rules.bout)) else ["the bout ends first"]
    if falls:
        ways.append("you drop out" if alone else "nobody is left")
    if ways:
        yield f"{'You fail' if alone else 'The party fails'} if {', or if '.join(ways)}."


def _is_duel(rules: Ruleset) -> bool:
    return rules.seats == Range(2, 2) and rules.per_side == 1


def _at_once(rules: Ruleset, wins: bool, falls: bool) -> Iterator[str]:
    """`wins` and `falls` say whether a step can win the bout, or take a contestant out of it."""
    if falls and _is_duel(rules) and not (rules.plays_on or rules.must_win):
        yield f"{'A win ends the bout at once. If' if wins else 'If'} one loses, the other wins."
        return
    if wins:
        yield "A win ends the bout at once."
    if falls and rules.seats.high != 1:
        yield _last_one(rules, "team with anyone" if rules.per_side > 1 else "one")
    elif falls and not rules.must_win:
        yield "If you lose, nobody wins."


def runs_out(rules: Ruleset) -> bool:
    return not any(map(_endless, rules.bout))


def _at_the_end(rules: Ruleset, falls: bool, prose: Prose) -> Iterator[str]:
    if rules.must_win:
        yield "Unless a step says that someone wins, nobody wins, and it counts as a draw."
    if rules.must_win or not runs_out(rules):
        return
    if rules.winner and rules.seats.high != 1:
        still_in = " still in" if falls and (rules.plays_on or not _is_duel(rules)) else ""
        best = f"the {'team' if rules.per_side > 1 else 'contestant'}{still_in}"
        best += f" with {prose.ranking(rules.winner[:1])}"
        once = [wish.once for wish in rules.winner]
        if rules.per_side > 1 and not all(once):
            best += f", adding up its members{still_in}"
            best += " and counting a value of the whole team once," if any(once) else ","
        ties = ", then ".join(prose.ranking((wish,)) for wish in rules.winner[1:])
        yield f"At the end, {best} wins.{f' Ties go to {ties}.' if ties else ''}{prose.asides()}"
    if 1 in rules.seats:
        yield "A contestant who starts alone wins by lasting to the end."


def _draws(rules: Ruleset, wins: bool, falls: bool) -> Iterator[str]:
    """The ways to draw, each to follow "if"."""
    if rules.seats.high == 1:
        return
    duel, by_steps_alone = _is_duel(rules), rules.must_win
    if runs_out(rules) and not by_steps_alone:
        yield "the best are level" if rules.winner else "the steps run out with no winner"
    together = [f"{'both' if duel else 'rivals'} win"] if wins else []
    if falls and duel and not (rules.plays_on or by_steps_alone):
        together.append("both lose")
    elif falls and not by_steps_alone:
        yield "nobody is left in"
    if together:
        yield f"{' or '.join(together)} in the same step"


def _endless(rule: Rule) -> bool:
    """Whether it is a loop that only a win or a loss can end."""
    if not isinstance(rule, Group) or not rule.repeats or rule.times or rule.until or rule.when:
        return False
    return not any(step.ending and step.ending.skips for step in rule.exits())


def _last_one(rules: Ruleset, side: str) -> str:
    if rules.plays_on:
        return f"The last {side} left in has not won yet, but plays on" + (
            "." if rules.must_win else ", and wins by staying in to the end."
        )
    if rules.must_win:
        return f"The bout ends at once when it is down to the last {side} left in."
    return f"The last {side} left in wins at once."
