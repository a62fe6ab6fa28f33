"""The tables beside the bouts: how the stage stands, what came before, and who takes part."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tourney.engine.tournament.knockout import left_at_end, round_title
from tourney.output.bout.account import account
from tourney.output.data.bouts import Data
from tourney.output.document import (
    Block,
    Bracket,
    Document,
    Paragraph,
    Section,
    Slot,
    Tie,
    reusable,
)
from tourney.output.introductions import introduced, own_options, title, turned_away
from tourney.output.live import single_bout
from tourney.output.live.game import stage_section
from tourney.output.live.game_reports import own_secrets, ruling_line
from tourney.output.tournament import festivals
from tourney.output.tournament.stage import result_in_series, round_of
from tourney.output.tournament.tournament import reports
from tourney.output.words import safe
from tourney.output.writers import html
from tourney.play.visibility.view import View

_RESULTS = 20
_FEWEST_ROUNDS = 2
"""To be read across a room, a bracket leaves out its finished rounds, down to this many."""


def fragment(blocks: Iterable[Block], emblems: Mapping[str, str]) -> str:
    return html.fragment(Document(reusable(blocks, on_page=True), names=dict.fromkeys(emblems, "")))


def public(view: View, emblems: Mapping[str, str]) -> Data:
    """The parts of the screen that every viewer shares. They change only when a bout ends."""
    if view.single_bout:
        return _around_single_bout(view, emblems)
    record, outcome = view.festival, view.record.outcome
    stage = stage_section(view, on_page=True)
    if (now := outcome.stages[-1]).bracket and not view.finished:
        drawn, *rest = stage.blocks
        assert isinstance(drawn, Bracket)
        stage = stage._replace(blocks=[_to_the_end(drawn, left_at_end(now.stage, now.last)), *rest])
    in_full, latest = fragment([stage], emblems), _latest_rounds(_latest_heats(stage, view))
    champion = view.champion or ""
    whole = festivals.title(record.festival, "") if record else title(view.rules, "")
    return {
        "head": {
            "title": safe(whole.text),
            "round": safe(_round_heading(view)),
            "finished": view.finished,
            "champion": {"name": safe(champion), "emblem": emblems.get(champion, "")},
        },
        "stage": in_full,
        "latest": in_full if latest == stage else fragment([latest], emblems),
        "festival": fragment(festivals.table(record), emblems).strip() if record else "",
        "results": [
            (view.numbers[bout.fixture], safe(result_in_series(bout, view.record.referee)))
            for bout in view.bouts[: -_RESULTS - 1 : -1]
        ],
        "story": fragment(_story(view), emblems).strip(),
    }


def last_table(view: View, stage: str) -> Block:
    """How a stage that is over ended."""
    return _latest_rounds(stage_section(view, stage, on_page=True))


def _around_single_bout(view: View, emblems: Mapping[str, str]) -> Data:
    """There are no tables. The head has a `verdict`, which takes the place of a champion."""
    head = {
        "title": safe(view.rules.title),
        "round": "",
        "finished": view.finished,
        "verdict": safe(single_bout.verdict_of(view)),
        "champion": {"name": "", "emblem": emblems.get(view.winner or "", "")},
        "party": [emblems[each.name] for each in view.entrants] if view.rules.challenge else [],
    }
    story = fragment(reports(view.record.referee, "After the bout"), emblems).strip()
    return {"head": head, "stage": "", "latest": "", "festival": "", "results": [], "story": story}


def _round_heading(view: View) -> str:
    if not view.coming:
        return ""
    fixture = view.coming[0]
    if len({each.title for each in view.fixtures}) > 1:
        fixture = fixture._replace(title=f"Round {fixture.round}")
    contest = view.rules.title if view.festival else ""
    parts = [contest, round_of(fixture), own_options(view.rules, fixture.stage)]
    return " · ".join(filter(None, parts))


def _to_the_end(bracket: Bracket, places: int) -> Bracket:
    """The bracket with its future rounds added, so that a winner is shown moving on at once."""
    rounds = list(bracket.rounds)
    while len(ties := rounds[-1][1]) > places:
        through = (next((slot.name for slot in tie.slots if slot.through), "…") for tie in ties)
        slots = [Slot(name, "", "", False, None) for name in through]
        coming = [Tie(slots[at : at + 2], "", False, (), "") for at in range(0, len(slots), 2)]
        rounds.append((round_title(len(slots), places, len(rounds) + 1), coming))
    return bracket._replace(rounds=rounds)


def _latest_heats(stage: Section, view: View) -> Section:
    """Where each bout has a table of its own, those of the latest round."""
    fixtures = view.fixtures or [bout.fixture for bout in view.bouts[-1:]]
    titles = {fixture.title for fixture in fixtures}
    heats = [part for part in stage.blocks if isinstance(part, Section) and part.title in titles]
    return stage._replace(blocks=heats) if heats else stage


def _latest_rounds(block: Block) -> Block:
    if isinstance(block, Section):
        return block._replace(blocks=list(map(_latest_rounds, block.blocks)))
    while isinstance(block, Bracket) and len(block.rounds) > _FEWEST_ROUNDS:
        if not all(any(slot.through for slot in tie.slots) for tie in block.rounds[0][1]):
            break
        block = block._replace(rounds=block.rounds[1:])
    return block


def _story(now: View) -> Iterator[Block]:
    """What is already over: ceremonies, carried counters, and earlier stages and contests."""
    for view in (now, *now.earlier[::-1]):
        name, stages = view.rules.title, view.record.outcome.stages
        blocks: list[Block] = []
        if (ceremony := account(view.record.ceremony)).lines:
            blocks.append(Section("Ceremony", [ceremony]))
        blocks += reports(
            view.record.referee, "After the tournament" if view.finished else "So far"
        )
        # The stage that is being played has a part of the screen to itself.
        for stage in reversed(stages[:-1] if view is now else stages):
            blocks.append(stage_section(view, stage.stage.name, on_page=True)._replace(folded=True))
        yield from blocks if view is now else [Section(name, blocks, folded=True)]


def private(view: View) -> list[Block]:
    """The rulings, sheets and orders that are the GM's to see, or one player's."""
    everything = view.sees_all
    sheets = [entrant for entrant in view.entrants if everything or entrant.name in view.own]
    made = [Paragraph(ruling_line(each), 1) for each in view.rulings]
    sections: dict[str, Sequence[Block]] = {
        "Rulings": made[::-1],
        "Entrants" if everything else "Your sheet": list(introduced(sheets, view.rules, False)),
        "Seed, tactics and orders" if everything else "Your orders": list(own_secrets(view)),
        "Changes to the rules": list(title(view.rules, "").notes),
    }
    found: list[Block] = [
        Section(name, blocks, folded=True) for name, blocks in sections.items() if blocks
    ]
    return [*turned_away(view.refused if everything else ()), *found]
