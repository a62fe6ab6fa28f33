"""Reads `rules/patterns/`. Each file is a list of groups, and each group has patterns like this:

    - group: Rolls and scores           # the title that they are offered under
      in: step                          # the kind of thing that they add, as in item_kinds.py
      needs: bout, not gm               # facts, which must all hold
      patterns:
        target:
          title: Roll against a target number
          about: Whoever reaches it scores.
          recipes: [a-pool-of-dice]     # anchors in the cookbook; the first is linked to
          blanks:
            dice: {title: The roll, control: dice, default: {if bonus: d20 + <bonus>, else: d20}}
          uses: {counters: {<points>: 0}}
          put:
            <attempt>: {roll: <dice>}
            <success>: {when: <attempt> >= 12, add: {<points>: 1}}

A word in angle brackets is a blank, or else a fact of `surroundings.py`, or else a new name, which
is made free. Any value can be a set of branches, `if FACTS:` and `else:`, and is the first that
holds. An empty branch leaves the value out. A pattern is not offered where no branch holds, or
where it names a fact that is not so.

    put        what goes in the holder
    copy       or else the `name` of a copy that is `like` a neighbour, `but` for some parts
    with       what goes last in other sections
    uses       the same, but one that is there already, and of the same sort, serves instead
    ahead      steps that go at the start of the holder
    opening    steps that go at the start of the bout
    goes       `first`, if it belongs ahead of the others unless the GM says where;
               `before use`, if it belongs ahead of the first step that reads what it adds to,
               or in the roll itself where that step makes it
    for each   `decision`, to offer it once for each decision that a tactic has no plan for

A blank has a `title`, and either a `control` and a `default`, or is picked `from` a fact's values.
Its control is one that the builder's fields have, or `name` for what a new thing is called.
A setting that is only a blank is left out if the blank is `optional` and has been emptied, or if
it holds its `unsaid` value. An optional blank needs no default. Dice in an amount that is added
become the step's roll.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from tourney.syntax.yaml.editing import value_at

PARTS = ("put", "copy", "with", "uses", "ahead", "opening")


@dataclass(frozen=True)
class Pattern:
    name: str
    group: str
    holder: str
    title: Any
    """Words, or branches that come to words."""
    about: str
    recipes: tuple[str, ...]
    needs: tuple[str, ...]
    blanks: dict[str, dict[str, Any]]
    parts: dict[str, Any]
    goes_first: bool
    goes_before_use: bool
    for_each_decision: bool

    @property
    def link(self) -> str:
        return f"#manual/cookbook/{self.recipes[0]}" if self.recipes else ""


@cache
def patterns() -> tuple[Pattern, ...]:
    paths = sorted(files("tourney.rules").joinpath("patterns").iterdir(), key=lambda x: x.name)
    texts = (path.read_text("utf-8") for path in paths if path.name.endswith(".yaml"))
    groups = (group for text in texts for group in value_at(text, ()))
    return tuple(_read(group, *each) for group in groups for each in group["patterns"].items())


def _read(group: dict[str, Any], name: str, data: dict[str, Any]) -> Pattern:
    return Pattern(
        name=name,
        group=group["group"],
        holder=group["in"],
        title=data["title"],
        about=data["about"],
        recipes=tuple(data.get("recipes", ())),
        needs=tuple(each["needs"] for each in (group, data) if "needs" in each),
        blanks=data.get("blanks", {}),
        parts={key: data.get(key, {}) for key in PARTS},
        goes_first=data.get("goes") == "first",
        goes_before_use=data.get("goes") == "before use",
        for_each_decision=group.get("for each") == "decision",
    )
