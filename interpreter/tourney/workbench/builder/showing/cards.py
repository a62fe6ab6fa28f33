"""The builder's parts, and the cards in each.

    Cards(draft, opened=[("bout", "round", "steps", "gain")]).part("The bout")

A part is a list of fields. A field such as `bout` is a holder, whose cards may have holders in
turn. A card is open, and has its fields, if an `opened` path leads to it or to one of them.
"""

from collections.abc import Sequence
from typing import Any

from tourney.loader.festivals import is_festival
from tourney.loader.source.files import Source
from tourney.workbench.builder.keys import Control, SchemaKey, rule_file
from tourney.workbench.builder.showing.destinations import destinations
from tourney.workbench.builder.showing.fields import Data, Fields, mark_of
from tourney.workbench.builder.showing.wording import Wording
from tourney.workbench.builder.whole_rules import (
    Path,
    Whole,
    level_at,
    removed,
    renamed_away,
    whole,
)
from tourney.workbench.drafts import Draft
from tourney.workbench.titles import title_of

ADD_ONS = "Add-ons"
_OF_A_CONTEST = (
    *("Dials", "The bout", "Contestants", "Counters", "Tables and menus", "Tactics"),
    *("Tournament", "Examples", ADD_ONS, "About"),
)
_OF_A_FESTIVAL = ("Dials", "Contests", "About")


def parts_of(source: Source) -> Sequence[str]:
    return _OF_A_FESTIVAL if is_festival(source) else _OF_A_CONTEST


class Cards:
    def __init__(self, draft: Draft, opened: Sequence[Path] = ()) -> None:
        self._draft, self._opened = draft, opened
        self._rules, self._wording = whole(draft.source), Wording(draft)
        self._fields = Fields(draft, self._wording, self._holder)

    def part(self, title: str) -> list[Data]:
        sections = rule_file().settings
        others = {name: None for name, key in sections.items() if key.part != title}
        fields = self._fields.of(rule_file(), (), self._rules | others)
        fields = [field for field in fields if field["path"][0] not in others]
        fields.sort(key=lambda field: (not field["common"], field["path"] == ("credit",)))
        return [field | {"sentence": self._wording.sentence(field["path"])} for field in fields]

    def _holder(self, key: SchemaKey, path: Path, values: Any) -> Data:
        assert key.member
        members = [name for name in values or () if name not in key.settings]
        gone = removed(self._draft.source, path)
        renamed = renamed_away(self._draft.source, path)
        return {
            "path": path,
            "noun": key.member.title.lower(),
            "is_ordered": level_at(path).is_ordered,
            "cards": [self._card(key.member, (*path, n), values[n] or {}) for n in members],
            "removed": [
                {"path": (*path, name), "title": title_of(name)}
                for name in gone
                if name not in key.settings and name not in renamed
            ],
        }

    def _card(self, key: SchemaKey, path: Path, values: Whole) -> Data:
        """What it holds is on show even while it is shut, as a loop's steps are."""
        on_show = sorted(key.holders(values), key=lambda each: each.name == "steps")
        card = {
            "path": path,
            "title": title_of(path[-1]),
            "sentence": self._wording.sentence(path),
            "mark": mark_of(self._draft, path),
            "holders": [
                self._holder(each, (*path, each.name), values.get(each.name))
                | {"title": each.title}
                for each in on_show
            ],
        }
        if not self._is_open(path, [each.name for each in on_show]):
            return card
        unshown = {each.name: None for each in on_show}
        fields = self._fields.of(key, path, values | unshown)
        card |= {
            "plain": self._wording.plain(path),
            "fields": [field for field in fields if field["path"][-1] not in unshown],
            "destinations": destinations(self._rules, path),
        }
        if key.control is Control.GRID:
            return card | {"grid": self._fields.grid(key, path, values)}
        return card | ({"members": self._holder(key, path, values)} if key.member else {})

    def _is_open(self, path: Path, on_show: Sequence[str]) -> bool:
        beneath = (each[len(path) :] for each in self._opened if each[: len(path)] == path)
        return any(not rest or rest[0] not in on_show for rest in beneath)
