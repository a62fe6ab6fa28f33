"""What can be picked for a field that holds no expression, but names something to act on.

A line of `add` names a counter, `leave` a loop, `draw` a list, and a tactic's line a decision.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from tourney.engine.columns.faults import Fault
from tourney.engine.tournament.formats.registry import FORMATS
from tourney.loader.blocks import Block
from tourney.loader.expressions.scope import Role, Scope, Watcher
from tourney.loader.ruleset import written_steps
from tourney.loader.sections.list_types import shipped_menus
from tourney.loader.sections.measures import number_counters, read_measure, solo_ranking
from tourney.loader.sections.tactics import Tactics
from tourney.loader.step_paths import Path
from tourney.loader.steps.draws import read_draw
from tourney.loader.steps.loops import read_repeat
from tourney.loader.steps.offers import read_offer
from tourney.loader.steps.procedures import group_name, plain_name
from tourney.loader.steps.values import read_add, read_target
from tourney.loader.steps.verbs import every_block
from tourney.loader.survey.probing import PROBE, BindingSite, probed
from tourney.loader.survey.reading import TRIAL, Survey, node_of, survey, with_trials
from tourney.loader.survey.settings import Address, entry_at
from tourney.model.actions import RANDOM, Decision
from tourney.model.expressions import Const, Party
from tourney.model.offers import Entries, Numbers, Offer, Parts, Placing
from tourney.model.ruleset import POINTS
from tourney.model.steps import Group
from tourney.model.tables import CONTESTANT, NUMBER, Menu
from tourney.model.values import Kind
from tourney.output.words import spaced, titled
from tourney.problems import Place, TourneyError
from tourney.syntax.yaml.tree import KeyValue, Scalar
from tourney.workbench.builder.picking.picks import WHO, Found, Pick, Readable, labels_of

_HERE = Place("")
_MOST_NUMBERS = 20
_MEASURES = {
    "wins": "Bouts won",
    "draws": "Bouts drawn",
    "wins among tied": "Bouts won against those who are level",
    "buchholz": "The wins of everyone that they met",
    "last holder": "Who held the field last",
}


def for_setting(top: Block, setting: Address) -> Iterable[Found] | None:
    """None if the setting is not one of these."""
    section, key = setting.owner[0], setting.key
    if setting.kind == "step":
        return _in_a_step(top, setting)
    if section == "tactics" and setting.kind == "other":
        return _decisions(top) if setting.owner[1:] and not key else ()
    if setting.owner == ("contestant", "tactic") and key == "default":
        return _listed("Tactics", [*top.blocks("tactics"), Block(Scalar(RANDOM, _HERE), {})])
    if key in ("holds", "one_of") and section in ("counters", "contestant"):
        return [
            *_listed("Menus", top.blocks("menus")),
            *(_packs() if section == "counters" else ()),
        ]
    if section == "tournament" and key in ("rank_by", "tie_breaks", "walkover_adds_to"):
        return _measures(top, setting)
    if section in ("tournament", "examples") and key == "options" and not setting.beneath:
        return _listed("Dials", top.blocks("options"))
    return None


def common(answers: Sequence[list[Found]]) -> list[Found]:
    """What fits at every use of a formula or a procedure."""
    texts = [{found.pick.text for found in answer} for answer in answers]
    return [x for answer in answers[:1] for x in answer if all(x.pick.text in t for t in texts)]


def _in_a_step(top: Block, setting: Address) -> Iterable[Found] | None:
    step, key = setting.owner, setting.key

    def asking(ask: Callable[[BindingSite, Readable], Iterable[Found]], *at: str) -> list[Found]:
        path = (*step, *(at or ["when"]))
        return common(probed(top, path, PROBE, lambda site: [*ask(site, Readable(site, top))]))

    if (key in ("set", "add") and not setting.beneath) or key == "swap":
        # A last line of `set` sees the step's own roll, and all that its other lines make.
        return asking(lambda site, readable: _changeable(site, readable, key), "set", "_line_")
    if key == "formulas" and not setting.beneath:
        return ()
    if key in ("choose", "take", "draw"):
        return asking(lambda site, readable: lists(site, readable, key))
    if key == "reroll":
        return asking(lambda site, _: _rolls(site))
    if key in ("leave", "end"):
        return asking(lambda site, _: _loops(site, key, step[0]))
    if key == "do":
        return _procedures(top, step)
    return _secrets(top, step) if key == "secret" else None


def _listed(title: str, blocks: Iterable[Block]) -> list[Found]:
    return [Found(title, Pick(titled(b.name), b.name, b.text("about"))) for b in blocks]


def _packs() -> Iterator[Found]:
    for name in shipped_menus():
        yield Found("Playing cards", Pick(titled(name), spaced(name)))


def _is_taken(read: Callable[..., object], *arguments: object) -> bool:
    with suppress(TourneyError, Fault):
        read(*arguments)
        return True
    return False


def _changeable(site: BindingSite, readable: Readable, verb: str) -> Iterator[Found]:
    scope = site.scope
    counters = [name for name, symbol in scope.symbols.items() if symbol.role is Role.COUNTER]
    values = [name for name, symbol in scope.symbols.items() if symbol.role is Role.VALUE]
    names = {"Counters": counters, "Values so far": [] if verb == "swap" else values}
    named = (name for name, symbol in scope.symbols.items() if symbol.type == CONTESTANT)
    for owner in (Party.FOE, *(["actor"] if scope.called else []), "next", "previous", *named):
        if owner not in ("next", "previous") or not site.bound(Party.FOE, CONTESTANT):
            own = (name for name in counters if scope.symbols[name].shared != "bout")
            names[f"The {spaced(owner)}'s"] = [f"{owner}.{name}" for name in own]
    for title, texts in names.items():
        for text in (text for text in texts if _can_change(text, verb, site.scratch())):
            name = text.rpartition(".")[2]
            label = f"{title} {titled(name)}" if name != text else titled(name)
            yield Found(title, Pick(label, text, readable.about(name)))


def _can_change(text: str, verb: str, scope: Scope) -> bool:
    key, symbol = Scalar(text, _HERE), scope.symbols[text.rpartition(".")[2]]
    if verb != "add":
        return not symbol.parts and _is_taken(read_target, key, "set", scope)
    amount = "none" if symbol.type.kind is Kind.MULTISET else "1"
    return _is_taken(read_add, key, Scalar(amount, _HERE), scope)


def lists(site: BindingSite, readable: Readable, verb: str) -> Iterator[Found]:
    """What a step can choose, take or draw from, or a loop go through."""
    values = readable.everything()
    held = (x.pick for x in values if x.value and x.value.type.kind in (Kind.MULTISET, Kind.LIST))
    counted = (x.pick.text[6:-1] for x in values if x.pick.text.startswith("count("))
    unseen = (name for name in counted if name.rpartition(".")[2] in site.scope.secret_counters)
    hidden = (n for n, s in site.scope.symbols.items() if s.type.kind is Kind.MULTISET)
    menus = (name for name, menu in site.scope.menus.items() if not menu.shipped)
    offers = {
        "Menus": [Pick(titled(name), name, readable.about(name)) for name in menus],
        "Lists": [*held, *(Pick(titled(name), name) for name in (*unseen, *hidden))],
        "Contestants": [Pick(titled(crowd), crowd, WHO[crowd]) for crowd in readable.crowds()],
    }
    if verb in ("draw", "take"):
        own = (pick for pick in offers["Lists"] if "." not in pick.text)
        offers["Several at once"] = [
            Pick(f"2 from {label}", f"2 from {text}", "Change the number as you like")
            for label, text, _ in own
        ]
    if verb == "choose":
        amounts = (x.pick for x in values if x.value and x.value.type == NUMBER)
        offers["A number or an answer"] = [
            Pick("Yes or no", "[yes, no]"),
            Pick("1 to 6", "1 to 6", "A whole number; change either end"),
            *(
                Pick(f"0 to {label}", f"0 to {text}", about)
                for label, text, about in amounts
                if text.isidentifier() and text not in site.scope.built_in
            ),
        ]
    for title, picks in offers.items():
        yield from (
            Found(title, p) for p in picks if _is_taken(_read, verb, p.text, site.scratch())
        )
    yield from _packs() if verb != "take" else ()


def _read(verb: str, text: str, scope: Scope) -> None:
    line = KeyValue(Scalar(verb, _HERE), node_of(text, _HERE))
    step = Block(Scalar(PROBE, _HERE), {verb: line})
    if verb == "draw":
        read_draw(step, scope, Tactics.read(step, [], scope))
    elif verb == "repeat":
        read_repeat(Scalar(text, _HERE), Group(PROBE, _HERE, ()), step, scope)
    else:
        read_offer(step, verb, scope)


def _rolls(site: BindingSite) -> Iterator[Found]:
    for name in site.scope.rolls:
        title = titled(name)
        yield Found(title, Pick(f"All of {title}", name, "The whole roll is thrown again"))
        yield Found(title, Pick(f"Any of {title}", f"any of {name}", "They choose which dice"))
        yield Found(title, Pick(f"The 1s of {title}", f"{name} == 1", "The dice that pass a test"))


def _loops(site: BindingSite, verb: str, section: str) -> Iterator[Found]:
    for loop in (name for name in reversed(site.scope.loops) if not name.startswith(TRIAL)):
        name = loop.removeprefix(group_name(""))
        about = "The rest of the procedure" if name != loop else "A loop or group around this step"
        yield Found("What it stops", Pick(titled(name), name, about))
    if verb == "end" and section in ("bout", "procedures"):
        yield Found("What it stops", Pick("The bout", "bout", "The winner is then decided"))


def _procedures(top: Block, step: Path) -> Iterator[Found]:
    """All but those that would come back round to the step."""
    written = {plain_name(block.name): block for block in top.blocks("procedures")}
    barred = {plain_name(step[1])} if step[0] == "procedures" else set()
    for _ in written:
        for name, block in written.items():
            if any(plain_name(x.text("do")) in barred for x in every_block(block.blocks("steps"))):
                barred.add(name)
    for name, block in written.items():
        if name not in barred:
            text = name if name == block.name else f"{name}()"
            yield Found("Procedures", Pick(titled(block.name), text, block.text("about")))


def _secrets(top: Block, step: Path) -> Iterator[Found]:
    yield Found("How long", Pick("Not secret", "no"))
    yield Found("How long", Pick("Until everyone has taken the step", "yes"))
    holder = entry_at(top, step[:3] if step[0] == "procedures" else step[:1])
    blocks = [Block.of(line) for line in Block.of(holder).entries.values()] if holder else []
    names = list(_as_they_end(blocks))
    for name in names[names.index(step[-1]) + 1 :] if step[-1] in names else ():
        yield Found("How long", Pick(f"Until after {titled(name)}", f"until {name}"))
    yield Found("How long", Pick("Until the bout is over", "until bout"))


def _as_they_end(steps: Iterable[Block]) -> Iterator[str]:
    for step in steps:
        yield from _as_they_end(step.blocks("first") + step.blocks("steps"))
        yield step.name


def _surveyed(top: Block) -> Survey:
    return survey(with_trials(top), Watcher())


def _decided(top: Block) -> dict[str, Decision]:
    rules = _surveyed(top).rules
    return {s.name: s.decision for s in (rules.every_step() if rules else ()) if s.decision}


def _decisions(top: Block) -> list[Found]:
    free = {name for name, decision in _decided(top).items() if not decision.by_gm}
    return _listed("Decisions", (step for step in written_steps(top) if step.name in free))


def options_of(top: Block, plan: Address) -> Iterator[Found]:
    """What a tactic's line, or a step's `default`, can pick."""
    owner = plan.owner
    name = owner[2] if owner[0] == "tactics" else owner[owner.index("default", 2) - 1]
    if not (decision := _decided(top).get(name)):
        return
    offers = dict(zip(decision.names, decision.offers, strict=False))
    offer = offers.get(plan.beneath[0]) if plan.beneath else None
    if isinstance(decision.offer, Parts) and decision.offer.script:
        offer = decision.offers[0]
    if offer or len(decision.names) == 1:
        yield from (Found("Its options", pick) for pick in _options(offer or decision.offer))
    if plan.key == "pick" and not plan.beneath:
        yield Found("Its options", Pick("Any, at random", RANDOM))


def _options(offer: Offer) -> Iterable[Pick]:
    match offer:
        case Menu():
            picks = zip(labels_of(offer.type), offer.entries, strict=True)
            return [pick._replace(about=entry.about) for pick, entry in picks]
        case Placing(items=items):
            return [Pick(item.span.text, item.span.text) for item in items]
        case Numbers(Const(value=int(low)), Const(value=int(high))):
            return [Pick(str(n), str(n)) for n in range(low, high + 1)[:_MOST_NUMBERS]]
        case Entries(source, sizes):
            several = [Pick("All of them", "all"), Pick("None", "none")] if sizes else []
            return [*several, *labels_of(source.type)]
    return ()


def _measures(top: Block, setting: Address) -> Iterator[Found]:
    surveyed, key = _surveyed(top), setting.key
    rules, scope = surveyed.rules, surveyed.scope
    counters = list(dict.fromkeys([POINTS, *number_counters(scope)]))
    if key == "walkover_adds_to":
        yield from (Found("Counters", Pick(titled(name), name)) for name in counters)
        return
    if not rules:
        return
    stage = next((each for each in rules.stages if each.name == setting.owner[1]), None)
    format = FORMATS[stage.format if stage else "round robin"]
    solo = solo_ranking(rules.bout, rules.winner, rules.counters)
    picks = [Pick(titled(text), text, about) for text, about in _MEASURES.items()]
    for name in dict.fromkeys(
        [*counters, *(test.span.text for test in (w.of for w in rules.winner))]
    ):
        picks.append(Pick(f"Most {spaced(name)}", name, "Added up over the stage"))
        picks.append(Pick(f"Fewest {spaced(name)}", f"fewest {name}", "Added up over the stage"))
    for pick in picks:
        text = Scalar(pick.text, _HERE)
        if _is_taken(read_measure, text, format, scope, solo, key == "tie_breaks"):
            yield Found("What ranks", pick)
