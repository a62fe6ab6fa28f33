"""A ruleset as a handout."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tourney.engine.tournament.formats.registry import FORMATS
from tourney.model.expressions import Apply, Conditional, Const, Expr, Named
from tourney.model.keys import BuiltIn
from tourney.model.ruleset import POINTS, Counter, Formula, Requirement, Ruleset
from tourney.model.stages import Stage
from tourney.model.steps import Group
from tourney.model.values import Kind
from tourney.output.amendments import authors
from tourney.output.handout import audiences, sheets, tables
from tourney.output.handout.bout import outcome
from tourney.output.handout.bout.actions import setting
from tourney.output.handout.bout.steps import StepWriter, told
from tourney.output.handout.bout.tactics import tactics
from tourney.output.handout.changes import credited, marked
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.shapes import figure
from tourney.output.handout.parts import Chapter, Handout, Item, Topic, heading, sentence, worded
from tourney.output.handout.terms import glossary, names_in, terms_in, terms_of_packs
from tourney.output.words import spaced, titled
from tourney.spelling import series

_NO_RULES = (Topic.NEEDED, Topic.OPTIONS, Topic.TERMS)
"""These chapters only follow from the others, so their changes are not marked."""
_OF_STEPS = (Topic.BOUT, Topic.AFTERWARDS, Topic.PROCEDURES)


def handout(rules: Ruleset, original: Ruleset | None = None) -> Handout:
    """With an `original`, whatever differs from it is marked."""
    sections = _sections(rules)
    paragraphs = [rules.about, rules.credit]
    options: tuple[Item, ...] = ()
    if original:
        pairs = zip(sections, _sections(original), strict=True)
        sections = [new if new.topic in _NO_RULES else marked(new, old) for new, old in pairs]
        options = tuple(_options(rules, original))
        differs = options or any(item.mark for section in sections for item in section.items)
        paragraphs += [f"What differs from {original.name} is marked."] if differs else []
    chapters = (Chapter("Options changed", "", options), *sections)
    turned, *sections = (credited(chapter, authors(rules)) for chapter in chapters)
    sections = [turned, *audiences.arranged(sections)]
    filled = tuple(section for section in sections if section.items)
    return Handout(rules.title, tuple(filter(None, paragraphs)), outcome.reworded(rules, filled))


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
    for stage in rules.stages:
        text, differences = stage_in_words(stage, rules), []
        if varied := rules.by_stage.get(stage.name):
            own, more = _chapters(varied)
            needed |= more
            differences = list(_differences(stage, own, usual))
        if differences:
            text = f"{text.removesuffix('.')}, so these rules differ:"
        stages += [Item(stage.name, titled(stage.name), sentence(text)), *differences]
    *of_bouts, ceremony = usual
    items = [item for chapter in usual for item in chapter.items]
    items += [item for item in stages if item.depth]
    terms = Chapter.on(Topic.TERMS, glossary(needed, [item.text for item in items]))
    return [*of_bouts, terms, Chapter.on(Topic.TOURNAMENT, stages), ceremony]


def stage_in_words(stage: Stage, rules: Ruleset) -> str:
    format, at = FORMATS[stage.format], rules.stages.index(stage)
    text = format.describe(stage, stage is rules.stages[-1])
    if format.defeats and at:
        text += f" Seeds follow the standings of {titled(rules.stages[at - 1].name)}."
    elif format.defeats:
        text += " Seeds follow the order of the roster."
    turned = [
        f"{titled(name)} is {figure(value) or 'empty'}"
        for name, value in stage.options.items()
        if value != rules.settings[name]
    ]
    return f"{text} In this stage, {series(turned)}." if turned else text


def _differences(stage: Stage, own: list[Chapter], usual: list[Chapter]) -> Iterator[Item]:
    """The items that differ in this stage. The last chapter, the ceremony, is in no stage."""
    for chapter, before in zip(own[:-1], usual, strict=False):
        if chapter.topic in _NO_RULES:
            continue
        rows, last = {item.key: item.rows for item in chapter.items}, dict[int, str]()
        for item in marked(chapter, before).items:
            text = "Not used." if item.mark == "removed" else item.text
            new_step = item.mark == "new" and chapter.topic in _OF_STEPS
            if new_step and item.depth in last:
                text += f" This comes after {last[item.depth]}."
            elif new_step:
                around = last.get(item.depth - 1)
                text += f" This comes first{f' in {around}' if around else ''}."
            if item.mark:
                yield Item(f"{stage.name}.{item.key}", item.title, text, 1, rows.get(item.key, ()))
            if item.mark != "removed" and not isinstance(item.key, BuiltIn):
                last = {depth: name for depth, name in last.items() if depth < item.depth}
                last[item.depth] = titled(item.key)


def _chapters(rules: Ruleset) -> tuple[list[Chapter], set[str]]:
    """The chapters that depend on the options, and the glossary terms that they use."""
    prose = Prose(rules)
    writer = StepWriter(rules, prose)
    columns = tuple(map(sheets.column, rules.columns.attributes.values()))
    needs = tuple(
        requirement_item(each, prose) for each in rules.requirements if not prose.answer(each.need)
    )
    live = [each for each in rules.formulas.values() if not _is_nothing(each, prose)]
    tactical = _only_for_tactics(rules)
    formulas = tuple(formula_item(each, prose) for each in live if each.name not in tactical)
    steps = tuple(writer.items(rules.bout))
    bout = (outcome.seats(rules), *steps, outcome.winner(rules, writer.taken, prose))
    afterwards, ceremony = (tuple(writer.items(s)) for s in (rules.afterwards, rules.ceremony))
    procedures = [item for items in writer.procedures.values() for item in items]
    written = (*formulas, *bout, *afterwards, *procedures, *ceremony)
    counted = _in_play(rules, writer, written)
    consulted = names_in(map(prose.fold, _consulted(rules, writer)))
    counters = tuple(sheets.counter(counter, consulted, rules, prose) for counter in counted)
    others = [*(each.value for each in rules.formulas.values()), *(w.of for w in rules.winner)]
    needed = writer.terms | set(terms_in(map(prose.fold, others)))
    needed |= set(terms_of_packs(rules, (*others, *_consulted(rules, writer))))
    ways = tuple(tactics(rules, writer.taken, prose))
    grids = tuple(tables.in_use(rules, writer.taken, prose, (*written, *ways)))
    return [
        Chapter.on(Topic.NEEDED, sheets.needed(rules, consulted)),
        Chapter.on(Topic.OPTIONS, _settings(rules, writer)),
        Chapter.on(Topic.COLUMNS, columns),
        Chapter.on(Topic.ENTRY, needs),
        Chapter.on(Topic.COUNTERS, counters),
        Chapter.on(Topic.FORMULAS, formulas),
        _bout_chapter(bout, rules),
        Chapter.on(Topic.AFTERWARDS, afterwards),
        Chapter.on(Topic.PROCEDURES, procedures),
        Chapter.on(Topic.TABLES, grids),
        Chapter.on(
            Topic.TACTICS,
            (*ways, *(formula_item(f, prose) for f in live if ways and f.name in tactical)),
        ),
        Chapter.on(Topic.CEREMONY, ceremony),
    ], needed


def _settings(rules: Ruleset, writer: StepWriter) -> Iterator[Item]:
    """The options whose values are filled in. One that is a switch only adds or removes rules."""
    read = {name for expr in _consulted(rules, writer) for name in expr.names}
    for name, value in rules.settings.items():
        if name in read and not isinstance(value, bool):
            title = heading(name, rules.options[name].about)
            yield Item(BuiltIn(f"option {name}"), title, f"{figure(value) or 'none'}.")


def _only_for_tactics(rules: Ruleset) -> set[str]:
    """The formulas that a tactic reads, and that no rule does."""

    def named(exprs: Iterable[Expr]) -> set[str]:
        return {part.name for expr in exprs for part in expr.walk() if isinstance(part, Named)}

    decisions = (step.decision for step in rules.every_step() if step.decision)
    plans = (plan for each in decisions for plans in each.plans.values() for plan in plans)
    ruled = [expr for rule in rules.every_rule() for expr in told(rule)]
    ruled += [*(wish.of for wish in rules.winner), *(each.need for each in rules.requirements)]
    ruled += [x for c in rules.counters.values() for x in (c.start, c.least, c.most) if x]
    return named(expr for plan in plans for expr in plan.expressions()) - named(ruled)


def _consulted(rules: Ruleset, writer: StepWriter) -> Iterator[Expr]:
    """What a player has to work out. What only a tactic or a sentence looks at is no part of it."""
    for rule in writer.taken:
        yield from told(rule)
    yield from (wish.of for wish in rules.winner)
    for each in rules.counters.values():
        yield from filter(None, (each.start, each.least, each.most))


def _in_play(rules: Ruleset, writer: StepWriter, items: Iterable[Item]) -> Iterator[Counter]:
    """The counters to list: all except those that, with these options, nothing uses or mentions."""
    idle = names_in(x for rule in rules.every_rule() for x in rule.expressions()) - writer.read
    ranked = (test.of for stage in rules.stages for test in (stage.rank_by, *stage.tie_breaks))
    said = spaced(" ".join([POINTS, *ranked, *(item.text for item in items)])).lower()
    for name, counter in rules.counters.items():
        if name not in idle or counter.report or spaced(name).lower() in said:
            yield counter


def requirement_item(need: Requirement, prose: Prose) -> Item:
    plain = sentence(prose.condition(prose.fold(need.need))) + prose.asides()
    return worded(need.name, titled(need.name), plain, need.explain)


def formula_item(formula: Formula, prose: Prose) -> Item:
    with prose.with_parameters(formula):
        text = sentence(_meaning(formula, prose.fold(formula.value), prose)) + prose.asides()
        names = series(map(prose.called, formula.parameters))
    given = f" for any {names}" if names else ""
    return worded(formula.name, heading(formula.name + given, formula.about), text, formula.explain)


def _meaning(formula: Formula, value: Expr, prose: Prose) -> str:
    match value:
        case Const():
            pass
        case Expr() if value.type.kind is Kind.YES_NO and formula.parameters:
            return f"this holds if {prose.condition(value)}"
        case Expr() if value.type.kind is Kind.YES_NO:
            return setting(formula.name, value, "is always", prose)
        case Apply(function="ranking", arguments=figures):
            lines = ";\nthen ".join(map(prose.value, figures))
            return f"compare these until two differ, and the higher is better:\nfirst {lines}"
        case Conditional(otherwise=Conditional(otherwise=Conditional())):
            return f"the first that applies:\n{prose.ladder(value)}"
    return prose.value(value)


def _is_nothing(formula: Formula, prose: Prose) -> bool:
    """Whether the options make it 0 or no, so that it drops out of the rules that read it."""
    value = prose.fold(formula.value)
    return isinstance(value, Const) and not value.value


def _bout_chapter(items: Iterable[Item], rules: Ruleset) -> Chapter:
    chapter = Chapter.on(Topic.BOUT, items)
    if any(isinstance(rule, Group) and rule.turns is not None for rule in rules.every_rule()):
        return replace(chapter, lead=f"Except in turns, {chapter.lead.lower()}")
    return chapter
