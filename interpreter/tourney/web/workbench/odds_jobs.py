"""What the odds' panel asks for once its odds are drawn. Each job imports its work late."""

from typing import Any

from tourney.api.basics import limits
from tourney.web.workbench.request import Request
from tourney.workbench.messages import whole_number
from tourney.workbench.results import odds

Reply = dict[str, Any]


def advice(request: Request) -> Reply:
    """`how` is the `advice` of the odds' reply."""
    from tourney.workbench.results.advice import notes

    both = odds.playtests(request.draft, request.seated, request.sheet)
    return {"notes": notes(both, request.how == odds.MOVED)}


def worth(request: Request) -> Reply:
    """`paths` are the `options` of a note."""
    from tourney.workbench.results import advice

    draft = request.draft
    playtest = odds.playtest(draft, request.seated, request.sheet)
    return advice.worth(draft, playtest, advice.options_at(request.paths))


def best_use(request: Request) -> Reply:
    from tourney.workbench.results import advice

    playtest = odds.playtest(request.draft, request.seated, request.sheet)
    return {"words": advice.best_play(playtest, advice.options_at(request.paths))}


def sample(request: Request) -> Reply:
    """`row` numbers the samples."""
    from tourney.workbench.results.samples import told

    return told(odds.playtests(request.draft, request.seated, request.sheet), request.row)


def keep_bout(request: Request) -> Reply:
    """The edit that keeps the bout with this `seed` or, with none, the sample at `row`."""
    from tourney.workbench.results import samples

    both = odds.playtests(request.draft, request.seated, request.sheet)
    if (seed := whole_number("the seed", request.seed, limits.SEED)) is not None:
        return {"edit": samples.keeping_seeded(both[-1], seed)}
    return {"edit": samples.keeping(both, request.row)}


ODDS_JOBS = {
    "advice": advice,
    "worth": worth,
    "best-use": best_use,
    "sample": sample,
    "keep-bout": keep_bout,
}
