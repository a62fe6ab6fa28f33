"""In words: what a bout's odds cannot show of a change, and what an option is worth."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tourney.analysis.compare.figures import Playtest
from tourney.analysis.compare.idle_changes import IdleChange, Why, idle_changes
from tourney.analysis.compare.unpicked import ChangeTrial, Unpicked, left_to_chance, unpicked
from tourney.analysis.compare.usage import BOUTS, DecisionOption
from tourney.output.introductions import party_name
from tourney.output.words import percent, titled
from tourney.spelling import series

if TYPE_CHECKING:
    from tourney.analysis.compare.worth import Worth
    from tourney.analysis.solve.reports.option_use import BestUse

_NAMED = 5


class Remark(NamedTuple):
    words: str
    options: Sequence[DecisionOption] = ()
    """Those whose worth could be measured."""


def remarks(trial: ChangeTrial, any_moved: bool) -> Iterator[Remark]:
    for each in unpicked(trial):
        yield Remark(_unpicked(each, trial.after), each.options if each.offered else ())
    for options in left_to_chance(trial):
        words = f"No tactic says what to pick for {titled(options[0].part)}, so all pick at random."
        yield Remark(words, options)
    alike: dict[IdleChange, list[str]] = {}
    for change in idle_changes(trial, any_moved) if trial.before else ():
        alike.setdefault(change._replace(name=""), []).append(change.name)
    yield from (Remark(_idle(change, names)) for change, names in alike.items())


def _some(names: Iterable[str], conjunction: str = "and") -> str:
    titles = [titled(name) for name in names]
    if len(titles) > _NAMED:
        titles[_NAMED - 1 :] = [f"{len(titles) - _NAMED + 1} more"]
    return series(titles, conjunction)


def _unpicked(found: Unpicked, playtest: Playtest) -> str:
    values = _some((option.value for option in found.options), "or")
    what = f"{values} for {titled(found.options[0].part)}"
    worth = "they are worth" if found.options[1:] else "it is worth"
    so = f"so these odds do not show what {worth}."
    if not found.offered:
        return f"Nobody was allowed {what} in {BOUTS} trial bouts, {so}"
    if not found.tactics and found.sampled:
        return f"No tactic picked {what} in trial bouts, {so}"
    if not found.tactics:
        return f"No tactic picks {what}, {so}"
    followed = {entrant.tactic for entrant in playtest.contestants}
    others = [tactic for tactic in found.tactics if tactic not in followed]
    tactics = others or found.tactics
    who = f"The tactics {_some(tactics)} do" if tactics[1:] else f"The tactic {_some(tactics)} does"
    return f"Nobody in this bout picks {what}, {so} {who}{'' if others else ', in other cases'}."


def _idle(change: IdleChange, names: Sequence[str]) -> str:
    """`names` are the things, all of one kind, that are idle for the same reason."""
    several, others = len(names) > 1, _some(change.names)
    kind = "" if change.kind == "option" else f"the {change.kind}{'s' if several else ''} "
    what, any_of = kind + _some(names), kind + _some(names, "or")
    subject, be, s = what[0].upper() + what[1:], "are" if several else "is", "" if several else "s"
    match change.why:
        case Why.NOT_TAKEN:
            return f"Nobody took {any_of} in {BOUTS} trial bouts."
        case Why.SWITCHED_OFF:
            return f"{subject} {be} switched off by the setting of {others}."
        case Why.ONLY_IN_UNTAKEN:
            return f"{subject} bear{s} only on {others}, which nobody took in {BOUTS} trial bouts."
        case Why.TOURNAMENT_ONLY:
            return f"{subject} bear{s} only on the tournament, and not on a single bout."
        case Why.AFTERWARDS:
            return f"{subject} come{s} after the bout is decided."
        case Why.UNREAD if change.names:
            return f"No rule reads {others} yet, so {what} cannot change who wins."
        case Why.UNREAD:
            return f"No rule of a bout reads {any_of} yet."
        case Why.ONLY_SAYS:
            return f"{subject} add{s} only words to the account."
        case Why.NOT_FOLLOWED:
            return f"Nobody in this bout follows {any_of}."
        case Why.NO_PLAYER:
            return "The change may bear only on a player's character, and none is in this bout."
        case Why.AT_DEFAULT:
            return f"Everybody in this bout has the default {_some(names)}. Try other figures."


def worth_caption(worth: "Worth", playtest: Playtest) -> str:
    names = [entrant.name for entrant in playtest.contestants]
    first, rest = names[: playtest.first_side], names[playtest.first_side :]
    who = party_name(playtest.contestants) if playtest.rules.challenge else series(first)
    takes = "take" if first[1:] and not playtest.rules.challenge else "takes"
    words = f"{who} {takes} each whenever it is allowed"
    if rest:
        words += f", against {series(rest)} playing as now"
    runs = max(each.chances.runs or 0 for each in (worth.as_now, *worth.options.values()) if each)
    how = f" From {runs:,} trial bouts each." if runs else ""
    more = f" There are {worth.left_out:,} more options." if worth.left_out else ""
    return f"{words}.{how}{more}"


def best_play_words(uses: "dict[DecisionOption, BestUse] | None") -> str:
    if uses is None:
        return "Best play cannot be worked out quickly for this bout."
    return " ".join(_use(titled(option.value), use) for option, use in uses.items())


def _use(name: str, use: "BestUse") -> str:
    if use.share is None:
        return f"In best play, the chance to take “{name}” never makes a difference."
    if use.share:
        return (
            f"Where the choice matters, best play takes “{name}” {percent(use.share)} of the time."
        )
    if use.is_as_good:
        return f"Best play does without “{name}”, though at times it is as good as any."
    return f"Best play never takes “{name}”: wherever the choice matters, another is better."
