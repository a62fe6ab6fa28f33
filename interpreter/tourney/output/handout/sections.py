"""A ruleset as a handout."""

from collections.abc import Iterable, Iterator

from tourney.engine.tournament.formats import FORMATS
from tourney.model.expressions import Const
from tourney.model.fields import Field
from tourney.model.keys import BuiltIn
from tourney.model.ruleset import POINTS, Counter, Formula, Requirement, Ruleset
from tourney.model.stages import Stage
from tourney.model.steps import Step, walk
from tourney.model.tables import NUMBER
from tourney.model.values import Kind
from tourney.output.handout import outcome, tables
from tourney.output.handout.actions import setting
from tourney.output.handout.changes import marked
from tourney.output.handout.parts import Chapter, Handout, Item, heading, sentence, worded
from tourney.output.handout.prose import Prose, figure
from tourney.output.handout.steps import StepWriter
from tourney.output.handout.tactics import tactics
from tourney.output.handout.terms import TERMS, names_in, terms_in
from tourney.output.words import spaced, titled
from tourney.spelling import series

_AFRESH = "Each of these starts afresh in every bout, unless it is kept."
_WHEN_NEEDED = "Work each of these out afresh whenever a rule names it."
_AT_ONCE = (
    "Everyone takes each step at the same moment, and sees the others as they stood before it. "
    "A value is your own unless it says whose."
)
_AFTERWARDS = "Win or lose, take each step here that applies to you. None changes who won."
_CEREMONY = "Each entrant who has not left the tournament takes these steps."
_UNASKED = "How a contestant decides when nobody is asked. Where one is silent, follow the default."
_SHARED = {"bout": "just one, which everyone shares", "team": "just one, which your team shares"}


def handout(rules: Ruleset, original: Ruleset | None = None) -> Handout:
    """With an `original`, whatever differs from it is marked."""
    sections = _sections(rules)
    paragraphs = [rules.about, rules.credit]
    if original:
        pairs = zip(sections, _sections(original), strict=True)
        sections = [new if new.title == "Terms" else marked(new, old) for new, old in pairs]
        sections.insert(0, Chapter("Options changed", "", tuple(_options(rules, original))))
        differs = any(item.mark for section in sections for item in section.items)
        paragraphs += [f"What differs from {original.name} is marked."] if differs else []
    filled = tuple(section for section in sections if section.items)
    return Handout(rules.title, tuple(filter(None, paragraphs)), filled)


def _options(rules: Ruleset, original: Ruleset) -> Iterator[Item]:
    for name, value in rules.settings.items():
        old = original.settings.get(name)
        if value != old:
            mark, was = ("new", "") if old is None else ("changed", f"{figure(old)}.")
            title = heading(name, rules.options[name].about)
            yield Item(name, title, f"{figure(value)}.", mark=mark, was=was)


def _sections(rules: Ruleset) -> list[Chapter]:
    usual, needed = _chapters(rules)
    stages: list[Item] = []
    seeding = "the order of the roster"
    for stage in rules.stages:
        text, differences = FORMATS[stage.format].describe(stage, stage is rules.stages[-1]), []
        text += f" Seeds follow {seeding}." if FORMATS[stage.format].defeats else ""
        seeding = f"the standings of {titled(stage.name)}"
        if varied := rules.by_stage.get(stage.name):
            own, more = _chapters(varied)
            needed |= more
            differences = list(_differences(stage, own, usual))
            turned = (
                f"{titled(name)} is {figure(value) or 'empty'}"
                for name, value in stage.options.items()
                if value != rules.settings[name]
            )
            text += f" In this stage, {series(turned)}"
            text += ", so these rules differ:" if differences else "."
        stages += [Item(stage.name, titled(stage.name), sentence(text)), *differences]
    terms = tuple(Item(term, titled(term), text) for term, text in TERMS.items() if term in needed)
    *of_bouts, grids, plans, ceremony = usual
    tournament = Chapter("The tournament", "", tuple(stages))
    return [*of_bouts, Chapter("Terms", "", terms), grids, plans, tournament, ceremony]


def _differences(stage: Stage, own: list[Chapter], usual: list[Chapter]) -> Iterator[Item]:
    """The items that differ in this stage. The last chapter, the ceremony, is in no stage."""
    for chapter, before in zip(own[:-1], usual, strict=False):
        rows, last = {item.key: item.rows for item in chapter.items}, dict[int, str]()
        for item in marked(chapter, before).items:
            text = "Not used." if item.mark == "removed" else item.text
            new_step = item.mark == "new" and chapter.lead.startswith((_AT_ONCE, _AFTERWARDS))
            if new_step and item.depth in last:
                text += f" This comes after {last[item.depth]}."
            elif new_step:
                text += f" This comes first{f' in {last[item.depth - 1]}' if item.depth else ''}."
            if item.mark:
                yield Item(f"{stage.name}.{item.key}", item.title, text, 1, rows.get(item.key, ()))
            if item.mark != "removed" and not isinstance(item.key, BuiltIn):
                last = {depth: name for depth, name in last.items() if depth < item.depth}
                last[item.depth] = titled(item.key)


def _chapters(rules: Ruleset) -> tuple[list[Chapter], set[str]]:
    """The chapters that depend on the options, and the glossary terms that they use."""
    prose = Prose(rules)
    writer = StepWriter(rules, prose)
    columns = tuple(map(_column, rules.columns.attributes.values()))
    needs = tuple(_need(each, prose) for each in rules.requirements if not prose.answer(each.need))
    live = (each for each in rules.formulas.values() if not _is_nothing(each, prose))
    formulas = tuple(_formula(formula, prose) for formula in live)
    steps = tuple(writer.items(rules.bout))
    bout = (outcome.seats(rules), *steps, outcome.winner(rules, writer.taken, prose))
    afterwards, ceremony = (tuple(writer.items(s)) for s in (rules.afterwards, rules.ceremony))
    counted = _in_play(rules, writer, (*formulas, *bout, *afterwards, *ceremony))
    counters = tuple(_counter(counter, prose) for counter in counted)
    others = [*(each.value for each in rules.formulas.values()), *(w.of for w in rules.winner)]
    needed = writer.terms | set(terms_in(map(prose.fold, others)))
    grids = tuple(tables.in_use(rules, writer.taken))
    return [
        Chapter("Each contestant has", "", columns),
        Chapter("Entry", "An entrant must meet each of these.", needs),
        Chapter("What is counted", _AFRESH, counters),
        Chapter("What is worked out", _WHEN_NEEDED, formulas),
        Chapter("The bout", _AT_ONCE + _naming(rules, writer), bout),
        Chapter("After a bout", _AFTERWARDS, afterwards),
        Chapter("Tables", "", grids),
        Chapter("Tactics", _UNASKED, tuple(tactics(rules, writer.taken, prose))),
        Chapter("At the end of the tournament", _CEREMONY, ceremony),
    ], needed


def _naming(rules: Ruleset, writer: StepWriter) -> str:
    """A sentence saying that a result is named after its step, with an example."""
    for step in walk(rules.bout):
        if isinstance(step, Step) and step in writer.taken:
            known = step.name in writer.read and step.name in step.makes()
            if known and writer.prose.origins.get(step.name) != "step":
                name = titled(step.name)
                return f" “{name}” means the result of the {name} step, and so on."
    return ""


def _in_play(rules: Ruleset, writer: StepWriter, items: Iterable[Item]) -> Iterator[Counter]:
    """The counters to list: all except those that, with these options, nothing uses or mentions."""
    idle = names_in(x for rule in rules.every_rule() for x in rule.expressions()) - writer.read
    ranked = (test.of for stage in rules.stages for test in (stage.rank_by, *stage.tie_breaks))
    said = spaced(" ".join([POINTS, *ranked, *(item.text for item in items)])).lower()
    for name, counter in rules.counters.items():
        if name not in idle or counter.report or spaced(name).lower() in said:
            yield counter


def _column(field: Field) -> Item:
    listed = field.labels and field.kind is not Kind.LIST
    allowed = series(map(spaced, field.labels), "or") if listed else field.range
    usual = f"{figure(field.default)} by default" if field.default not in ("", ()) else ""
    usual = "may be left out" if field.optional else usual
    headed = f"headed “{spaced(field.name)}” on the roster" if field.declared_as else ""
    facts = "; ".join(str(fact) for fact in (allowed, usual, headed) if fact)
    return Item(field.key, heading(field.key, field.about), f"{facts or 'empty by default'}.")


def _need(need: Requirement, prose: Prose) -> Item:
    plain = sentence(prose.condition(prose.fold(need.need))) + prose.asides()
    return worded(need.name, titled(need.name), plain, need.explain)


def _formula(formula: Formula, prose: Prose) -> Item:
    value = prose.fold(formula.value)
    is_state = value.type.kind is Kind.YES_NO and not isinstance(value, Const)
    text = setting(formula.name, value, "is always", prose) if is_state else prose.value(value)
    title = heading(formula.name, formula.about)
    return worded(formula.name, title, sentence(text) + prose.asides(), formula.explain)


def _is_nothing(formula: Formula, prose: Prose) -> bool:
    """Whether the options make it 0 or no, so that it drops out of the rules that read it."""
    value = prose.fold(formula.value)
    return isinstance(value, Const) and not value.value


def _counter(counter: Counter, prose: Prose) -> Item:
    start = prose.value(prose.fold(counter.start))
    facts = [f"starts {'at' if counter.type == NUMBER else 'as'} {start}"]
    for words, bound in (("never below", counter.least), ("never above", counter.most)):
        facts += [f"{words} {prose.value(prose.fold(bound))}"] if bound else []
    if counter.most:
        facts[-1] += ", and any excess is lost"
    facts += [_SHARED[counter.shared]] if counter.shared else []
    facts += ["kept for the whole tournament"] if counter.carry else []
    text = f"{'; '.join(facts)}.{prose.asides()}"
    return Item(counter.name, heading(counter.name, counter.about), text)
