"""A pattern, fitted to one place in the rules.

    <effort>: {roll: <dice>}                                  effort_2: {roll: 2d6}
    <gain>:                                            →      gain:
      when: {if foe: <effort> > foe.<effort>, …}                when: effort_2 > foe.effort_2

Its branches are settled, its new names made free, and then its blanks filled in.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tourney.loader.steps.procedures import plain_name
from tourney.model.ruleset import POINTS
from tourney.output.words import titled
from tourney.problems import TourneyError
from tourney.syntax.yaml.editing import CannotEdit
from tourney.workbench.builder.editing.new_names import one_word, unused
from tourney.workbench.builder.editing.shown_names import EXPRESSIONS, respelt
from tourney.workbench.builder.editing.thrown_amounts import with_amounts_rolled
from tourney.workbench.builder.editing.typed_values import spelt_out
from tourney.workbench.builder.patterns.brackets import bracketed
from tourney.workbench.builder.patterns.pattern_files import Pattern
from tourney.workbench.builder.patterns.surroundings import Surroundings
from tourney.workbench.builder.whole_rules import STEP_KINDS, Path, Whole

_SLOT = re.compile(r"<(\w+)>")
_PICKED = (*EXPRESSIONS, "sentence", "choice", "file")
_SORT = ("holds", "one_of", "type", "shared", "secret")
"""One thing can serve for another only if they agree in these."""
_POINTS_IDLE = "Points do not decide this contest, until you name them under who wins."


class Misfit(Exception):
    """The pattern cannot work in this place."""


class PatternBlank(NamedTuple):
    name: str
    title: str
    about: str
    control: str
    """One of those that the builder's fields have, or "name"."""
    value: str
    """Its default."""
    choices: list[str]
    path: Path | None
    """A field that it will fill, for `names.in_scope`, if names can be picked for it."""
    is_optional: bool
    """Whether it may be left empty."""


class Filled(NamedTuple):
    put: Whole
    copy: Whole
    ahead: Whole
    opening: Whole
    sections: Whole


class Fragment:
    def __init__(self, pattern: Pattern, around: Surroundings) -> None:
        """Raises Misfit."""
        self.pattern, self._around = pattern, around
        if not all(map(around.meets, pattern.needs)):
            raise Misfit
        self._words: dict[str, str] = {}
        self._parts = self._settled(pattern.parts)
        self._reuse(self._parts["uses"])
        places = dict(reversed([*self._slots()]))
        for slot in (slot for slot in places if slot not in pattern.blanks):
            self._word(slot)
        self.blanks = [self._blank(x, places[x]) for x in pattern.blanks if x in places]
        self.name, self.group = pattern.name, pattern.group
        if pattern.for_each_decision:
            self.name += f" {self._word('decision')}"
            self.group += f": {titled(self._word('decision'))}"
        self.title, self.about = self._settled(pattern.title), pattern.about
        if POINTS in places and not around.facts["points_decide"]:
            self.about += f" {_POINTS_IDLE}"

    def filled(self, typed: Mapping[str, Any]) -> Filled:
        """Raises CannotEdit if a blank cannot take what was typed."""
        if unknown := typed.keys() - self.pattern.blanks.keys():
            raise CannotEdit(f"the pattern has no blank called '{min(unknown)}'")
        words = dict(self._words)
        for blank in self.blanks:
            words[blank.name] = self._answer(blank, typed.get(blank.name))
            if blank.control == "name":
                named = (x.name for x in self.blanks if x.control == "name" and x is not blank)
                words[blank.name] = self._free(
                    words[blank.name], *filter(None, map(words.get, named))
                )
        parts = self._written(self._parts, words)
        sections = dict(parts["uses"])
        for key, things in parts["with"].items():
            sections[key] = sections[key] | things if key in sections else things
        is_a_step = self.pattern.holder in STEP_KINDS
        put = with_amounts_rolled(parts["put"]) if is_a_step else parts["put"]
        return Filled(put, parts["copy"], parts["ahead"], parts["opening"], sections)

    def _settled(self, data: Any) -> Any:
        """A copy in which each set of branches has given way to the first that holds."""
        if isinstance(data, list):
            return [each for each in map(self._settled, data) if each != ""]
        if not isinstance(data, dict):
            return data
        if not any(key.startswith("if ") for key in data):
            pairs = ((key, self._settled(value)) for key, value in data.items())
            return {key: value for key, value in pairs if value != ""}
        for key, value in data.items():
            if key == "else" or self._around.meets(key.removeprefix("if ")):
                return self._settled(value)
        raise Misfit

    def _reuse(self, uses: Whole) -> None:
        """Takes out of `uses` whatever the rules have already, perhaps under a numbered name."""
        for section, things in uses.items():
            existing = self._around.rules.get(section) or {}
            for key in list(things):
                slot = plain_name(key).strip("<>")
                wanted = spelt_out((section, slot), things[key])
                for name in (x for x in existing if re.fullmatch(rf"{slot}(_\d+)?", x)):
                    if name == POINTS or _serves(existing[name], wanted):
                        self._words[slot] = name
                        del things[key]
                        break

    def _slots(self) -> Iterator[tuple[str, Path]]:
        """Each word in angle brackets, with the path that it will be at."""
        holders = dict.fromkeys(("put", "copy", "ahead"), self._around.path) | {
            "opening": ("bout",)
        }
        for part, data in self._parts.items():
            yield from _slots_in(data, holders.get(part, ()))

    def _word(self, slot: str) -> str:
        """A fact's first value, or a free name."""
        if slot not in self._words:
            values = self._around.facts.get(slot)
            if values == []:
                raise Misfit
            self._words[slot] = values[0] if values else self._free(slot)
        return self._words[slot]

    def _free(self, name: str, *others: str) -> str:
        return unused(name, [*self._around.taken, *self._words.values(), *others])

    def _blank(self, name: str, path: Path) -> PatternBlank:
        data = self._settled(self.pattern.blanks[name])
        choices = self._around.facts[data["from"]] if "from" in data else []
        if "from" in data and not choices:
            raise Misfit
        control = data.get("control", "one of")
        default = data.get("default") or "".join(choices[:1])
        value = _SLOT.sub(lambda found: self._word(found[1]), default)
        if control == "name":
            value = self._free(value)
        keys = tuple(_SLOT.sub(lambda x: self._words.get(x[1], "_new_"), key) for key in path)
        field = keys if control in _PICKED else None
        about, is_optional = data.get("about", ""), "optional" in data
        return PatternBlank(name, data["title"], about, control, value, choices, field, is_optional)

    def _answer(self, blank: PatternBlank, typed: Any) -> str:
        if isinstance(typed, list) and all(isinstance(each, str) for each in typed):
            typed = ", ".join(typed)
        if not isinstance(typed, str | None):
            raise CannotEdit(f"“{blank.title}” takes one value")
        text = " ".join((typed or "").split())
        if blank.is_optional and not text and (typed is not None or not blank.value):
            return ""
        text = text or blank.value
        control = blank.control
        if control == "name":
            return one_word(text, self.pattern.holder)
        if control == "one of" and text not in blank.choices:
            raise CannotEdit(f"“{blank.title}” cannot be '{text}' there")
        if control not in EXPRESSIONS:
            return text
        try:
            return bracketed("", respelt(text, self._around.rules), "")
        except TourneyError as refusal:
            raise CannotEdit(f"in “{blank.title}”, {refusal.problems[0].message}") from None

    def _control(self, slot: str) -> str:
        blank = self.pattern.blanks.get(slot)
        return str(blank.get("control", "one of")) if blank else ""

    def _written(self, data: Any, words: Mapping[str, str]) -> Any:
        if isinstance(data, dict):
            said = ((k, v) for k, v in data.items() if not self._goes_unsaid(v, words))
            return {self._text(k, words): self._written(v, words) for k, v in said}
        if isinstance(data, list):
            # A blank that is a list gives its items to the list that it stands in.
            items = (self._written(each, words) for each in data)
            return [x for item in items for x in (item if isinstance(item, list) else [item])]
        if (alone := _SLOT.fullmatch(data)) and self._control(alone[1]) == "list":
            return [each.strip() for each in words[alone[1]].split(",") if each.strip()]
        return self._text(data, words)

    def _goes_unsaid(self, data: Any, words: Mapping[str, str]) -> bool:
        """Whether a setting is only a blank, which is empty or says what would hold anyway."""
        alone = _SLOT.fullmatch(data) if isinstance(data, str) else None
        blank = self.pattern.blanks.get(alone[1]) if alone else None
        return bool(alone and blank and words[alone[1]] in ("", blank.get("unsaid")))

    def _text(self, template: str, words: Mapping[str, str]) -> str:
        def word(found: re.Match[str]) -> str:
            if self._control(found[1]) not in EXPRESSIONS:
                return words[found[1]]
            before, after = template[: found.start()], template[found.end() :]
            return bracketed(_SLOT.sub("x", before), words[found[1]], _SLOT.sub("x", after))

        return _SLOT.sub(word, template)


def _slots_in(data: Any, path: Path) -> Iterator[tuple[str, Path]]:
    if isinstance(data, str):
        yield from ((slot, path) for slot in _SLOT.findall(data))
    elif isinstance(data, list):
        yield from (found for each in data for found in _slots_in(each, path))
    else:
        for key, value in data.items():
            yield from _slots_in(key, path)
            yield from _slots_in(value, (*path, key))


def _serves(thing: Whole, wanted: Whole) -> bool:
    def sort_of(each: Whole) -> list[Any]:
        is_yes_or_no = each.get("start") in ("yes", "no")
        return [is_yes_or_no, *(each.get(key, "no") for key in _SORT)]

    return sort_of(thing) == sort_of(wanted) and ("carry" in thing or "carry" not in wanted)
