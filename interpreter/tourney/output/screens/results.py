"""The tables beside the bouts: how the stage stands, what came before, and who takes part."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tourney.engine.tournament.knockout import left_at_end, round_title
from tourney.output import festivals
from tourney.output.account import account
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
from tourney.output.game import stage_section
from tourney.output.game_reports import own_secrets, ruling_line
from tourney.output.introductions import introduced, title, turned_away
from tourney.output.stage import round_of
from tourney.output.tournament import own_options, reports
from tourney.output.verdicts import result_of
from tourney.output.words import safe
from tourney.output.writers import html
from tourney.play import views
from tourney.play.position import Position

_RESULTS = 20
_TALLEST = 8
"""The room's bracket leaves out finished rounds of more matches than this."""


def fragment(blocks: Iterable[Block], emblems: Mapping[str, str]) -> str:
    return html.fragment(Document(reusable(blocks, on_page=True), names=dict.fromkeys(emblems, "")))


def public(position: Position, emblems: Mapping[str, str]) -> Data:
    """The same for every viewer, until a bout ends."""
    record, outcome = position.festival, position.record.outcome
    stage = stage_section(position, on_page=True)
    if (now := outcome.stages[-1]).bracket and position.paused:
        drawn, *rest = stage.blocks
        assert isinstance(drawn, Bracket)
        stage = stage._replace(blocks=[_to_the_end(drawn, left_at_end(now.stage, now.last)), *rest])
    champion = "" if position.paused else (record or outcome).champion or ""
    whole = festivals.title(record.festival, "") if record else title(position.game.rules, "")
    latest = position.coming[0] if position.coming else None
    if latest and len({fixture.title for fixture in position.fixtures}) > 1:
        latest = latest._replace(title=f"Round {latest.round}")
    doing = [position.game.rules.title] * bool(record) + [round_of(latest)] if latest else []
    doing += [own_options(position.game.rules, latest.stage)] if latest else []
    return {
        "head": {
            "title": safe(whole.text),
            "round": safe(" · ".join(filter(None, doing))),
            "finished": not position.paused,
            "champion": {"name": safe(champion), "emblem": emblems.get(champion, "")},
        },
        "stage": fragment([stage], emblems),
        "latest": fragment([_latest_rounds(stage)], emblems),
        "festival": fragment(festivals.table(record), emblems).strip() if record else "",
        "results": [
            (position.numbers[bout.fixture], safe(result_of(bout, position.referee)))
            for bout in position.bouts[: -_RESULTS - 1 : -1]
        ],
        "story": fragment(_story(position), emblems).strip(),
    }


def _to_the_end(bracket: Bracket, places: int) -> Bracket:
    """With the rounds still to come, so that a winner is seen to move on at once."""
    rounds = list(bracket.rounds)
    while len(ties := rounds[-1][1]) > places:
        through = (next((slot.name for slot in tie.slots if slot.through), "…") for tie in ties)
        slots = [Slot(name, "", "", False, None) for name in through]
        coming = [Tie(slots[at : at + 2], "", False, (), "") for at in range(0, len(slots), 2)]
        rounds.append((round_title(len(slots), places, len(rounds) + 1), coming))
    return bracket._replace(rounds=rounds)


def _latest_rounds(block: Block) -> Block:
    if isinstance(block, Section):
        return block._replace(blocks=list(map(_latest_rounds, block.blocks)))
    while (
        isinstance(block, Bracket)
        and block.rounds[1:]
        and len(ties := block.rounds[0][1]) > _TALLEST
    ):
        if not all(any(slot.through for slot in tie.slots) for tie in ties):
            break
        block = block._replace(rounds=block.rounds[1:])
    return block


def _story(now: Position) -> Iterator[Block]:
    """All that is settled: ceremonies, what entrants carry, and earlier stages and contests."""
    for position in (now, *now.earlier[::-1]):
        name, stages = position.game.rules.title, position.record.outcome.stages
        blocks: list[Block] = []
        if (ceremony := account(position.record.ceremony)).lines:
            blocks.append(Section("Ceremony", [ceremony]))
        blocks += reports(position.referee, "So far" if position.paused else "After the tournament")
        for stage in stages[-1 - (position is now) :: -1] if stages[position is now :] else ():
            blocks.append(
                stage_section(position, stage.stage.name, on_page=True)._replace(folded=True)
            )
        yield from blocks if position is now else [Section(name, blocks, folded=True)]


def private(position: Position, viewer: views.Who) -> list[Block]:
    """The rulings, sheets and orders that are the GM's to see, or one player's."""
    game, everything = position.game, views.sees_all(viewer)
    own = game.sides if everything else views.played_by(position, viewer)
    sheets = [entrant for entrant in position.entrants(everything) if entrant.name in own]
    made = [Paragraph(ruling_line(each), 1) for each in views.rulings(position, viewer)]
    sections: dict[str, Sequence[Block]] = {
        "Rulings": made[::-1],
        "Entrants" if everything else "Your sheet": list(introduced(sheets, game.rules, False)),
        "Seed, tactics and orders" if everything else "Your orders": list(
            own_secrets(position, viewer)
        ),
        "Changes to the rules": list(title(game.rules, "").notes),
    }
    found: list[Block] = [
        Section(name, blocks, folded=True) for name, blocks in sections.items() if blocks
    ]
    return [*turned_away(game.refused if everything else ()), *found]
