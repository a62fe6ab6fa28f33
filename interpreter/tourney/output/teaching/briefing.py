"""What a contest is, and how a bout is won or lost, for before the first question.

    victory: {when: points >= 4, win: yes}      You win the bout if your Points are 4 or more.
    winner: highest points                      After Round 3, whoever has the highest Points wins.

It is a summary: a case is told without the earlier cases that could come before it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from tourney.model import expressions as e
from tourney.model.actions import present
from tourney.model.expressions import Const, Expr
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.tables import CONTESTANT
from tourney.model.values import Kind
from tourney.output.data.bouts import Data
from tourney.output.handout.bout.outcome import runs_out
from tourney.output.handout.expressions.shapes import figure
from tourney.output.teaching.player_words import PlayerWords, sentence
from tourney.output.words import safe
from tourney.play.teaching.conditions import conjuncts, negated
from tourney.play.teaching.filling import Somebody, all_of

MOST_AIMS = 4
_MOST_CONDITIONS = 3


@lru_cache(8)
def briefing(rules: Ruleset) -> Data:
    words = PlayerWords(rules, [""], seat=0)
    endings = sorted(_endings(rules.bout, (), words), key=lambda each: not _is_a_win(each[0]))
    loops = [at for at, rule in enumerate(rules.bout) if isinstance(rule, Group) and rule.loops]
    last = set(walk(rules.bout[loops[-1] + 1 :])) if loops else set()
    told = dict.fromkeys(_ending_told(step, tests, step in last, words) for step, tests in endings)
    is_won = any(_is_a_win(step) for step, _ in endings)
    overall = _judging(rules, words) or ("" if is_won or not endings else _lasting(rules))
    aims = [aim for aim in (overall, *told) if aim]
    return {"about": safe(" ".join(rules.about.split())), "aims": list(map(safe, aims[:MOST_AIMS]))}


def _endings(
    rules: Iterable[Rule], around: Sequence[Expr], words: PlayerWords
) -> Iterator[tuple[Step, Sequence[Expr]]]:
    """Each step that decides something, with its conditions and those of the rules around it."""
    for rule in rules:
        answer = words.answer(rule.when) if rule.when else True
        if answer is False:
            continue
        # The conditions outside a `who` are another's.
        tests = [*(() if rule.calling else around), *(() if answer else present(rule.when))]
        if isinstance(rule, Group):
            yield from _endings(rule.steps, tests, words)
        elif rule.settles_the_bout:
            yield rule, tests
        elif _all_end_alike(rule.cases):
            yield rule.cases[-1], tests
        else:
            for at, case in enumerate(rule.cases):
                earlier = () if case.when else (each.when for each in rule.cases[:at])
                yield from _endings([case], [*tests, *map(negated, present(*earlier))], words)


def _all_end_alike(cases: Sequence[Step]) -> bool:
    kinds = {case.ending.kind if case.ending and case.settles_the_bout else None for case in cases}
    return len(kinds) == 1 and None not in kinds and not cases[-1].when


def _is_a_win(step: Step) -> bool:
    return bool(step.ending and step.ending.kind == "win")


def _ending_told(step: Step, tests: Sequence[Expr], is_last: bool, words: PlayerWords) -> str:
    """Empty if it would be too long for a summary."""
    if step.explain and step.when in tests:
        return sentence(" ".join(step.explain.split()))
    result = words.ending(step, words.seat, with_reason=False)
    if sum(len([*conjuncts(test)]) for test in tests) > _MOST_CONDITIONS:
        return ""
    if is_last:
        result = f"at the end, {result}"
    if not tests:
        return sentence(result if is_last else f"at {words.called(step.name)}, {result}")
    condition = words.test(_as_their_own(all_of(tests)), words.seat)
    return sentence(f"{result} if {condition}") + words.asides()


def _as_their_own(test: Expr) -> Expr:
    """So that it says "your Points"."""
    match test:
        case e.Read(who=None) | e.Named(who=None) if test.type.kind is Kind.NUMBER:
            return replace(test, who=Somebody(CONTESTANT, test.span, 0))
        case e.Run():
            return test.with_parts(_as_their_own)
    return test


def _judging(rules: Ruleset, words: PlayerWords) -> str:
    if not rules.winner or rules.must_win or rules.challenge or rules.seats.high == 1:
        return ""
    if not runs_out(rules):
        return ""
    who = "the team with" if rules.per_side > 1 else "whoever has"
    return f"{_length(rules, words)}, {who} {words.ranking(rules.winner[:1])} wins.{words.asides()}"


def _length(rules: Ruleset, words: PlayerWords) -> str:
    match [rule for rule in rules.bout if isinstance(rule, Group) and rule.repeats]:
        case [Group(times=Expr() as times, until=None, quiet=False) as loop]:
            if isinstance(count := words.fold(times), Const) and count.value != 1:
                return f"After {words.called(loop.name)} {figure(count.value)}"
    return "At the end"


def _lasting(rules: Ruleset) -> str:
    if rules.must_win or rules.challenge or rules.seats.high == 1:
        return ""
    return f"The last {'team' if rules.per_side > 1 else 'one'} left in wins."
