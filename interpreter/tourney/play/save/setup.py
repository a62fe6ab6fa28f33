"""How a game was set up, kept whole in its save so that no other file is needed to go on."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from tourney.analysis.check.festivals import CheckedFestival, Loaded
from tourney.analysis.solve.best import with_best
from tourney.engine.tournament.formats.single_bout import as_single_bout
from tourney.loader.blocks import Block
from tourney.loader.festivals import read_festival
from tourney.loader.reading import read
from tourney.loader.source.files import Source
from tourney.loader.source.origins import origin
from tourney.model.entrants import Entrant
from tourney.model.festivals import Festival
from tourney.model.origins import Amendment, Origin
from tourney.model.ruleset import Ruleset
from tourney.play.replay.game_replay import GameReplayer
from tourney.play.replay.roster_rows import entrants_of, row_of
from tourney.play.save.migrations import COMMON_LOOP_COUNTS
from tourney.problems import Place, error
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.schema import as_plain, shape


def setup_data(loaded: Loaded, entrants: Sequence[Entrant], seed: int) -> dict[str, Any]:
    return {"seed": seed, "roster": list(map(row_of, entrants)), **_kept(loaded)}


def festival_setup_data(
    checked: CheckedFestival, entrants: Sequence[Entrant], seed: int
) -> dict[str, Any]:
    """Each contest has its own defaults, so the roster has only what was given."""
    roster = [row_of(entrant, whole=False) for entrant in entrants]
    whole = _kept(Loaded(checked.source, checked.festival.settings, ()))
    contests = {name: _kept(loaded) for name, loaded in checked.contests.items()}
    return {"seed": seed, "roster": roster, **whole, "contests": contests}


def _kept(loaded: Loaded) -> dict[str, Any]:
    """The rules are kept with every `extends` already followed."""
    top = loaded.source.top
    sections = {key: as_plain(entry.value) for key, entry in top.entries.items()}
    rules = {key: value for key, value in sections.items() if key not in ("extends", "examples")}
    options, barred = dict(loaded.options), list(loaded.barred)
    kept = {"options": options, "barred": barred, "rules": {"name": top.name} | rules}
    came_from = origin(loaded.source)
    amendments = list(map(list, came_from.amendments))
    authors = [[*part, files] for part, files in came_from.authors.items()]
    known = asdict(replace(came_from, authors={})) | {"amendments": amendments, "authors": authors}
    return kept | {"origin": {key: v for key, v in known.items() if v or key != "authors"}}


def _source(kept: Mapping[str, Any], data: Mapping[str, Any], file: str) -> Source:
    place = Place(file, 1)
    root = _node(kept["rules"], place)
    assert isinstance(root, tree.Mapping)
    shaped, common = shape(root), data.get(COMMON_LOOP_COUNTS, False)
    top = Block(tree.Scalar(file, place), shaped.root.entries)
    known = kept.get("origin", {})
    came_from = Origin(
        file=known.get("file", ""),
        title=known.get("title", ""),
        extends=known.get("extends", ""),
        options=known.get("options", {}),
        amendments=tuple(Amendment(*each) for each in known.get("amendments", ())),
        authors={(kind, name): files for kind, name, files in known.get("authors", ())},
    )
    return Source(top, shaped.problems, shaped.dropped, common_loop_counts=common, origin=came_from)


def rules_of(
    data: Mapping[str, Any], file: str, contest: str = "", changed: Mapping[str, str] = {}
) -> Ruleset:
    """Only names and types are checked: a later release may have new checks of meaning."""
    kept = data["contests"][contest] if contest else data
    return with_best(
        read(_source(kept, data, file), {**kept["options"], **changed}), kept["barred"]
    )


def rules_alone(data: Mapping[str, Any], contest: str = "") -> dict[str, Any]:
    """The part of a set-up that holds one contest's rules, without the roster or the seed."""
    kept = data["contests"][contest] if contest else data
    own = {key: kept[key] for key in ("rules", "options", "barred", "origin") if key in kept}
    return own | {COMMON_LOOP_COUNTS: data.get(COMMON_LOOP_COUNTS, False)}


def replayer_for(data: Mapping[str, Any], file: str) -> GameReplayer:
    """The inverse of `setup_data` and `festival_setup_data`."""
    place = Place(file, 1)

    def contest(block: Block) -> Ruleset:
        if block.name not in data["contests"]:
            raise error("bad-save", f"this saved game has lost the rules of '{block.name}'", place)
        return rules_of(data, file, block.name)

    rules: Ruleset | Festival
    if "contests" in data:
        rules = read_festival(_source(data, data, file), contest, data["options"])
    elif data.get("single_bout"):
        # Only a practice bout, which is never saved, has a stage's options or a name.
        staged = rules_of(data, file).in_stage(data.get("stage", ""))
        rules = as_single_bout(staged, data.get("bout_name", ""))
    else:
        rules = rules_of(data, file)
    return GameReplayer(rules, entrants_of(data["roster"], rules.columns, place), data["seed"])


def _node(data: Any, place: Place) -> tree.Node:
    if isinstance(data, dict):
        entries = {
            key: tree.KeyValue(tree.Scalar(key, place), _node(v, place)) for key, v in data.items()
        }
        return tree.Mapping(entries, place)
    if isinstance(data, list):
        return tree.Sequence(tuple(_node(item, place) for item in data), place)
    return tree.Scalar("" if data is None else str(data), place, quoted=data is not None)
