"""Renames a thing in the whole rules, and its uses with it.

Some things share their name of necessity, and are renamed together: a step and its roll, and a
label and the column that it stands for. Labels of one spelling are one label only where the rules
bring them together, as when a choice from a menu is looked up in a table.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from tourney.loader.expressions import people
from tourney.loader.expressions import scope as scopes
from tourney.loader.expressions.calls import EXAMPLES
from tourney.loader.step_paths import Path
from tourney.loader.steps.procedures import plain_name, signature
from tourney.loader.survey.mentions import Mention, Mentions
from tourney.loader.survey.senses import Labels, Sense, Senses, Sort
from tourney.loader.survey.settings import as_path
from tourney.model.entrants import BUILT_IN_COLUMNS
from tourney.model.expressions import Party
from tourney.model.ruleset import POINTS
from tourney.problems import Place, TourneyError, error
from tourney.spelling import fold
from tourney.syntax.yaml.tree import Scalar
from tourney.workbench.drafts import Draft

Whole = dict[str, Any]
_OF_A_FILE = ("about", "before", "after", "remove")
"""These are settings wherever a name could stand."""
_RESERVED = {*Party, *people.WORDS, *BUILT_IN_COLUMNS, *scopes.OF_ENTRANT, *scopes.IN_BOUT}
_RESERVED |= {"bout", "gm", "all", "none", "random", "forever", "from", "of", "to", "df", POINTS}
_RESERVED_LABELS = ("columns", "all", "random", "me", "foe")
_OF_A_MENU = ("also", "copies")


def uses(draft: Draft, whole: Whole, path: Iterable[object]) -> list[list[str]]:
    """The settings that use the thing at `path`, other than its own."""
    keys, mentions = as_path(path), Mentions(whole)
    thing = _declared_at(keys, mentions)
    found = _mentions_of(thing, mentions) if thing else []
    paths = (_setting_of(each.path, whole) for each in found if each is not thing)
    return [list(used) for used in dict.fromkeys(paths) if used[: len(keys)] != keys]


def renamed(draft: Draft, whole: Whole, path: Iterable[object], name: str) -> Whole:
    """Raises a TourneyError if the thing cannot have that name.

    `path` may lead to an item of a list, such as `assign`, by its number or its text. A formula or
    a procedure keeps its parameters, unless `name` has brackets of its own.
    """
    keys, place, name = as_path(path), Place(draft.name), " ".join(name.split())
    if not name:
        raise error("bad-name", "it needs a name", place)
    mentions = Mentions(whole)
    if not (thing := _declared_at(keys, mentions)):
        return _with_new_key(whole, keys, name, place)
    found, parameters = _mentions_of(thing, mentions), None
    if keys[0] in ("formulas", "procedures") and len(keys) == 2 and "(" in name:
        bare, parameters = signature(Scalar(name, place))
        name = bare.text
    is_label = all(each.sense.sort is Sort.LABEL for each in found)
    is_as_shown = re.search(r"[\s-]", name) or (name.istitle() and not is_label)
    word = re.sub(r"[\s-]+", "_", name.lower()) if is_as_shown else name
    changes: dict[Mention, str] = {}
    if name != thing.word and (word != thing.word or thing.sense.sort is Sort.LABEL):
        _check(word, thing, found, mentions, place)
        changes = {each: name if is_label and each.declares else word for each in found}
    if parameters is not None:
        changes |= _parameters_renamed(thing, parameters, mentions)
    result: Whole = _changed(whole, (), _by_text(changes))
    for column in (each for each in changes if _is_a_column(each)):
        _keep_heading(result["contestant"], changes[column], column.word)
    _check_still_reads(result, mentions.senses, name, place)
    return result


def _declared_at(path: Path, mentions: Mentions) -> Mention | None:
    declared = [each for each in mentions.all if each.declares]
    exact = (each for each in declared if each.path == path and each.in_key)
    numbered = (each for each in declared if each.path == path and path[-1].isdecimal())
    in_list = (each for each in declared if path[:-1] in (each.path, each.path[:-1]))
    by_text = (each for each in in_list if each.word == path[-1] and not each.in_key)
    if any(each.path == path and each.in_key for each in mentions.all) or _is_a_row(path):
        return next(exact, None)
    return next(numbered, None) or next(by_text, None)


def _is_a_row(path: Path) -> bool:
    return path[0] == "tables" and len(path) == 3


def _mentions_of(thing: Mention, mentions: Mentions) -> list[Mention]:
    sort, word, label = thing.sense.sort, thing.word, fold(thing.word)
    if sort in (Sort.DATUM, Sort.PROCEDURE, Sort.REQUIREMENT):
        owned = (each for each in mentions.all if each.sense.owner in ("", thing.sense.owner))
        return [each for each in owned if each.word == word and each.sense.sort is sort]
    family = _family(label, {thing.sense.among}, mentions) if sort is Sort.LABEL else set()
    naming = {labels for labels in mentions.senses.naming if label in labels}
    sorts: set[Sort] = set() if sort is Sort.LABEL else {sort}
    if family & naming:
        word = next((name for name in mentions.values if fold(name) == label), word)
        sorts = {Sort.VALUE}
    if word in mentions.results and sorts:
        sorts = {Sort.VALUE, Sort.STEP}
    if Sort.VALUE in sorts:
        family = _family(label, family | naming, mentions)
    return [
        each
        for each in mentions.all
        if (each.sense.sort in sorts and each.word == word)
        or (each.sense.among in family and fold(each.word) == label)
    ]


def _family(label: str, start: set[Labels], mentions: Mentions) -> set[Labels]:
    """The sets of labels in which `label` is the same one as it is in those of `start`."""
    alike = mentions.senses.alike
    sets = {each.sense.among for each in mentions.all if fold(each.word) == label}
    sets |= {labels for pair in alike for labels in pair} | mentions.senses.naming
    others, family = {labels for labels in sets if label in labels} - start, list(start)
    for known in family:
        joined = {x for x in others if x <= known or known <= x or {(x, known), (known, x)} & alike}
        others -= joined
        family += joined
    return set(family)


def _check(
    word: str, thing: Mention, found: list[Mention], mentions: Mentions, place: Place
) -> None:
    sorts = {each.sense.sort for each in found}
    if why := _why_fixed(thing):
        raise error("bad-name", f"'{thing.word}' cannot be renamed: {why}", place)
    scopes.check_name(Scalar(word, place))
    if what := _taken_by(word, found, mentions):
        raise error("duplicate-name", f"'{word}' is already {what}", place, "pick another name")
    if _is_reserved(word, thing, sorts, mentions):
        message = f"'{word}' has a meaning of its own in the rules, so it cannot be a name here"
        raise error("bad-name", message, place, f"add a word to it, as in my_{word}")


def _why_fixed(thing: Mention) -> str:
    if thing.path == ("counters", POINTS):
        return "results and standings know the score by that name"
    if thing.path[0] == "contestant" and thing.in_key and thing.word in BUILT_IN_COLUMNS:
        return "every roster has that column"
    if thing.sense.sort is Sort.DATUM and thing.word == "copies":
        return "it says how many of each entry there are"
    return ""


def _is_reserved(word: str, thing: Mention, sorts: set[Sort], mentions: Mentions) -> bool:
    if word in _OF_A_FILE:
        return True
    if sorts == {Sort.LABEL}:
        return fold(word) in _RESERVED_LABELS
    if sorts & {Sort.VALUE, Sort.STEP}:
        built_in = {*scopes.AFTERWARDS, *scopes.CEREMONY, *scopes.AFTER_CHALLENGE, *scopes.PEEKING}
        # Examples and stages have words of their own, such as `drawn` and `wins`.
        sections = {each.path[0] for each in mentions.all if each.word == word}
        is_read = bool(sections if word in built_in else sections & {"examples", "tournament"})
        is_function = word in EXAMPLES and thing.path[0] in ("tables", "formulas")
        return word in _RESERVED or is_read or is_function
    return Sort.DATUM in sorts and word in _OF_A_MENU


def _taken_by(word: str, found: list[Mention], mentions: Mentions) -> str:
    """What already has the name, if the two could be mistaken for each other."""
    sorts, renaming = {each.sense.sort for each in found}, set(found)
    beside = {label for each in found for label in each.sense.among}
    in_expressions = bool(sorts & {Sort.VALUE, Sort.STEP})
    for other in (each for each in mentions.all if each.declares and each not in renaming):
        sense = other.sense
        if sense.sort is Sort.LABEL:
            clashes = fold(other.word) == fold(word) and (in_expressions or fold(word) in beside)
        elif sense.sort is Sort.DATUM:
            clashes = other.word == word and sense == found[0].sense._replace(owner=_menu(found))
        elif sense.sort in (Sort.PROCEDURE, Sort.REQUIREMENT):
            clashes = other.word == word and sense.sort in sorts
        else:
            is_apart = Sort.DATUM in sorts or (Sort.REQUIREMENT in sorts and len(found) == 1)
            clashes = other.word == word and not is_apart
        if clashes:
            return _described(other, mentions)
    return ""


def _menu(found: list[Mention]) -> str:
    return next(each.sense.owner for each in found if each.declares)


def _described(other: Mention, mentions: Mentions) -> str:
    sort, symbol = other.sense.sort, mentions.senses.survey.scope.symbols.get(other.word)
    if sort is Sort.VALUE:
        return str(symbol.role) if symbol else "a value"
    if other.path[0] == "tactics":
        return "a tactic"
    return "a figure of this menu" if sort is Sort.DATUM else f"a {sort.name.lower()}"


def _parameters_renamed(
    thing: Mention, parameters: tuple[str, ...], mentions: Mentions
) -> dict[Mention, str]:
    """Each takes the name that stands in its place. If their number changes, no use follows."""
    sense, key = Sense(Sort.PARAMETER, thing.word), thing.path[-1]
    own = [each for each in mentions.all if each.sense == sense and each.path[0] == thing.path[0]]
    old = [each.word for each in own if each.declares]
    brackets = thing._replace(start=len(plain_name(key)), end=len(key), declares=False)
    changes = {brackets: f"({', '.join(parameters)})" if parameters else ""}
    if len(old) == len(parameters):
        new = dict(zip(old, parameters, strict=True))
        inside = (each for each in mentions.all if each.path[:2] == thing.path)
        for other in (x for x in inside if x.word in parameters and x.sense != sense):
            if other.word not in old and other.sense.sort is not Sort.OTHER:
                message = f"'{other.word}' already means something else in '{thing.word}'"
                raise error("duplicate-name", message, Place(""), "pick another name")
        changes |= {each: new[each.word] for each in own if not each.declares}
    return changes


_Changes = Mapping[tuple[Path, bool], list[tuple[int, int, str]]]


def _by_text(changes: Mapping[Mention, str]) -> _Changes:
    found = defaultdict(list)
    for mention, text in changes.items():
        found[mention.path, mention.in_key].append((mention.start, mention.end, text))
    return found


def _changed(data: Any, path: Path, changes: _Changes) -> Any:
    def edited(text: str, at: Path, in_key: bool) -> str:
        for start, end, new in sorted(changes.get((at, in_key), ()), reverse=True):
            text = text[:start] + new + text[end:]
        return text

    if isinstance(data, dict):
        return {
            edited(key, (*path, key), True): _changed(value, (*path, key), changes)
            for key, value in data.items()
        }
    if isinstance(data, list):
        return [_changed(item, (*path, str(at)), changes) for at, item in enumerate(data)]
    return data and edited(data, path, False)


def _is_a_column(mention: Mention) -> bool:
    return mention.path[0] == "contestant" and mention.in_key and len(mention.path) == 2


def _keep_heading(columns: Whole, name: str, old: str) -> None:
    """Lists a column's old name under `also`, so that rosters still read."""
    if not isinstance(columns[name], dict):
        columns[name] = {"default": columns[name]}
    column = columns[name]
    if "heading" not in column and fold(name) != fold(old):
        also = column.get("also") or []
        words = also if isinstance(also, list) else map(str.strip, also.split(","))
        column["also"] = [
            *(word for word in words if fold(word) not in map(fold, (name, old))),
            old,
        ]


def _check_still_reads(result: Whole, before: Senses, name: str, place: Place) -> None:
    def errors(senses: Senses) -> list[str]:
        return [each.message for each in senses.survey.problems if each.severity == "error"]

    old, new = errors(before), errors(Senses(result))
    if len(new) > len(old):
        fault = next((message for message in new if message not in old), new[-1])
        raise error("bad-name", f"it cannot be called '{name}', since then {fault}", place)


def _with_new_key(whole: Whole, path: Path, name: str, place: Place) -> Whole:
    """For a name that nothing refers to, such as a stage's, or a line that only uses one."""
    holder = _at(whole, path[:-1])
    if not (isinstance(holder, dict) and path[-1] in holder):
        raise _gone(path, place)
    if name in holder and name != path[-1]:
        message = f"there is already one called '{name}'"
        raise error("duplicate-name", message, place, "pick another name")
    if name in _OF_A_FILE or (_is_a_row(path) and name == "columns"):
        message = f"'{name}' has a meaning of its own in the rules, so it cannot be a name here"
        raise error("bad-name", message, place)
    result: Whole = _changed(whole, (), {(path, True): [(0, len(path[-1]), name)]})
    if path[:-1] == ("contests",) and isinstance(contest := holder[path[-1]] or {}, dict):
        # A contest with no `rules` goes by its name.
        result["contests"][name] = {"rules": path[-1]} | contest
    return result


def _gone(path: Path, place: Place) -> TourneyError:
    return error("unknown-name", f"there is nothing called '{path[-1]}' to rename", place)


def _at(data: Any, path: Path) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _setting_of(path: Path, whole: Whole) -> Path:
    """The path, without the numbers of any items of a list."""
    inside = (n for n in range(len(path)) if isinstance(_at(whole, path[:n]), list))
    return path[: next(inside, len(path))]
