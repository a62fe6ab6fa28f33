"""What the builder asks for. Each job imports its work late, so that no other pays for it."""

from dataclasses import replace
from typing import Any

from tourney.web.workbench.request import Request
from tourney.workbench.drafts import Draft

Reply = dict[str, Any]


def for_the_builder(draft: Draft, checked: Reply, refusals: int) -> Reply:
    """What the builder adds to a check. The first of its problems are edits that were refused."""
    from tourney.workbench.builder.showing.cards import parts_of
    from tourney.workbench.builder.showing.faults import placed
    from tourney.workbench.titles import title_of

    return {
        "parts": parts_of(draft.source),
        "options": [each | {"title": title_of(each["title"])} for each in checked["options"]],
        "problems": placed(draft, checked["problems"]),
        "refused": checked["problems"][:refusals],
    }


def cards(request: Request) -> Reply:
    """The part that `how` names, with the cards at `paths` open."""
    from tourney.workbench.builder import add_ons
    from tourney.workbench.builder.showing.cards import ADD_ONS, Cards

    draft, part = request.draft, request.how
    if part == ADD_ONS:
        return {"part": part, "fields": [], "add_ons": add_ons.boxes(draft)}
    return {"part": part, "fields": Cards(draft, [*map(tuple, request.paths)]).part(part)}


def picks(request: Request) -> Reply:
    from tourney.workbench.builder.offers import picks_for

    return {"groups": picks_for(request.draft, tuple(request.path))}


def patterns(request: Request) -> Reply:
    """For a new thing in the holder at `path`, ahead of the one that `value` names."""
    from tourney.workbench.builder.offers import patterns_for

    return {"groups": patterns_for(request.draft, tuple(request.path), request.value or None)}


def preview(request: Request) -> Reply:
    """What the last of the edits, a pattern, would put in."""
    from tourney.workbench.builder.patterns import previews

    return previews.preview(replace(request, edits=request.edits[:-1]).draft, request.edited)


def uses(request: Request) -> Reply:
    from tourney.workbench.builder.offers import leftovers_of, users_of

    draft, path = request.draft, tuple(request.path)
    return {"uses": users_of(draft, path), "leftovers": leftovers_of(draft, path)}


def place(request: Request) -> Reply:
    """The card of a problem that the check did not find, at the `row` and `column` of a `file`."""
    from tourney.workbench.builder.showing.faults import placed

    at = {"file": request.file, "line": request.row, "column": request.column}
    wordless = dict.fromkeys(("code", "severity", "message", "hint"), "")
    return placed(request.draft, [at | wordless])[0]


def colours(request: Request) -> Reply:
    from tourney.workbench.editor.colours import colours

    return {"lines": colours(request.text)}


BUILDER_JOBS = {
    job.__name__: job for job in (cards, picks, patterns, preview, uses, place, colours)
}
