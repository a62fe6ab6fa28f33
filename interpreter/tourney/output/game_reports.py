"""What `show` tells of a game beyond its tournament, and of one part of a game."""

from collections.abc import Iterator, Sequence

from tourney.engine.tournament.records import Fixture
from tourney.model.orders import told
from tourney.output import festivals
from tourney.output.account import account
from tourney.output.document import Banner, Block, Document, Paragraph, Section
from tourney.output.game import stage_section
from tourney.output.introductions import named, title
from tourney.output.stage import round_of
from tourney.output.tournament import stories
from tourney.output.words import meeting, spaced
from tourney.play import rulings, views
from tourney.play.excerpts import Excerpt
from tourney.play.position import Position, Ruling


def saved_blocks(part: Excerpt, viewer: views.Who) -> Iterator[Block]:
    """The GM's rulings, the bouts under way and to come, and what is for this viewer alone."""
    position = part.position
    if part.rulings:
        yield Section(
            "The GM's rulings", [Paragraph(ruling_line(each), 1) for each in part.rulings]
        )
    begun = {
        f: paused for f, paused in position.open.items() if f in part.coming and not paused.waits
    }
    for fixture, paused in begun.items():
        events = part.untold(fixture, views.events(position, paused, viewer))
        yield Section("Under way", [account(events)], _billing(fixture))
    if waiting := [fixture for fixture in part.coming if fixture not in begun]:
        yield Section("To come", [Paragraph(_billing(fixture), 1) for fixture in waiting])
    if part.coming and (own := list(own_secrets(position, viewer))):
        yield Section("For the GM alone" if views.sees_all(viewer) else "Your orders", own)


def own_secrets(position: Position, viewer: views.Who) -> Iterator[Block]:
    orders, everything = views.orders(position, viewer), views.sees_all(viewer)
    if everything:
        yield Paragraph(f"The seed is {views.seed(position, viewer)}.")
    for entrant in position.entrants(everything):
        facts = [f"tactic {spaced(entrant.tactic)}"] * (
            everything and bool(position.game.rules.tactics)
        )
        facts += [f"orders {told(left)}"] if (left := orders.get(entrant.name)) else []
        yield from [named(entrant.name, "; ".join(facts))] if facts else ()


def _billing(fixture: Fixture) -> str:
    return f"{fixture.title}, {meeting(fixture.contestants)}"


def ruling_line(ruling: Ruling) -> str:
    entry, fixture, stands = ruling
    aside = (fixture and _billing(fixture)) if stands else "no longer applies"
    return "In secret: " * entry.secret + rulings.describe(entry) + (f" ({aside})" if aside else "")


def excerpt_document(parts: Sequence[Excerpt], now: Position, viewer: views.Who) -> Document:
    """Every bout in it is told in full."""
    whole, names = now.festival, dict.fromkeys([*now.game.names, *now.game.sides], "")
    blocks: list[Block] = [
        festivals.title(whole.festival, "") if whole else title(now.game.rules, "")
    ]
    for part in parts:
        blocks += _part(part, viewer)
    if not parts:
        blocks.append(Paragraph("Nothing new has happened."))
    elif parts[-1].table and parts[-1].position is now and not now.paused:
        champion = (whole or now.record.outcome).champion
        blocks += festivals.table(whole) if whole else ()
        blocks.append(Banner(champion, "Champion") if champion else Banner("There is no champion."))
    return Document(blocks, "page", (), names)


def _part(part: Excerpt, viewer: views.Who) -> Iterator[Block]:
    position = part.position
    if position.contest and position.festival:
        yield festivals.heading(position.contest, position.festival.festival)
    if part.undone:
        lines = (
            f"The result of {_billing(each)}"
            if isinstance(each, Fixture)
            else rulings.describe(each)
            for each in part.undone
        )
        yield Section("Taken back", [Paragraph(line, 1) for line in lines])
    for bout, story in stories(part.bouts, views.record(position, viewer).referee, part.untold):
        where = f"{round_of(bout.fixture)}, bout {position.numbers[bout.fixture]}"
        yield Section(
            meeting(bout.fixture.contestants),
            story,
            where + ", corrected" * (bout.fixture in part.corrected),
        )
    if part.table:
        yield stage_section(position, part.bouts[-1].fixture.stage if part.bouts else "")
    yield from saved_blocks(part, viewer)
