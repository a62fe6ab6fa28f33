"""Every place where a rule file declares or uses a name.

    counters: {fouls: 0}                    declares the value `fouls`
    marshal:                                declares the step `marshal`
      when: foe.fouls > 1                   uses `fouls`, at the letters 4 to 9
      say: Two fouls, or $fouls             uses it once: the first is only a word

This module knows where names can stand. What a word in an expression means there is the loader's
verdict (`senses.py`). A word that it never bound, as in a faulty line, is judged by its spelling.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.expressions.phrases import FILLED_IN, direction
from tourney.loader.expressions.scope import Role
from tourney.loader.ruleset import written_steps
from tourney.loader.sections.fields import kind_of
from tourney.loader.step_paths import Path
from tourney.loader.steps.procedures import plain_name
from tourney.loader.steps.sources import Phrase
from tourney.loader.steps.turns import LIKE_EARLIER
from tourney.loader.steps.verbs import given_names, rolled_or_chosen
from tourney.loader.survey.senses import Labels, Sense, Senses, Sort, folded
from tourney.loader.survey.settings import Address, entry_at, setting_at, short_for
from tourney.model.actions import RANDOM
from tourney.model.entrants import BUILT_IN_COLUMNS
from tourney.model.values import Kind, as_range
from tourney.problems import Place
from tourney.spelling import fold, plural
from tourney.syntax.yaml.tree import Scalar, Sequence

_WORD = r"(?<!\w)[^\W\d]\w*"
_TOKEN = re.compile(rf"""["“]([^"”]*)["”]|['‘]([^'’]*)['’]|{_WORD}""")
_OWN_WORDS = re.compile(
    r"(?i)^(?:(?:reverse (?:of )?)?seat order|(?:in )?any order|random order|at random|forever)$"
    r"|^(?:any number|up to|starting from|seat order from)\b|\samong (?:those )?tied$"
    r"|\bstandard pack(?: with jokers)?\b"
)
"""The language's phrases of several words, one of which a file might have as a name."""
_SENTENCES = ("say", "moment", "ask", "explain", "report")
_PROSE = (
    *("about", "also", "heading", "type", "range", "fractions", "optional", "format", "leavers"),
    *("fight", "win", "lose", "out", "by", "quiet", "shared", "stacks", "everyone", "if_able"),
)
"""The settings that can name nothing."""
_OFFERING = ("choose", "take", "draw", "repeat")
_DECLARING = {
    **dict.fromkeys(
        ("options", "contestant", "counters", "tables", "menus", "formulas"), Sort.VALUE
    ),
    "procedures": Sort.PROCEDURE,
    "requirements": Sort.REQUIREMENT,
}


class Mention(NamedTuple):
    path: Path
    in_key: bool
    """Whether it is in the path's last key, and not in the text that the path leads to."""
    start: int
    end: int
    word: str
    sense: Sense
    declares: bool = False


class _Text(NamedTuple):
    path: Path
    in_key: bool
    text: str

    def part(self, span: tuple[int, int], sense: Sense, declares: bool = False) -> Mention:
        return Mention(self.path, self.in_key, *span, self.text[span[0] : span[1]], sense, declares)

    def whole(self, sense: Sense, declares: bool = False) -> Mention:
        return self.part((0, len(self.text)), sense, declares)

    def items(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
        """Where each item of a list lies, if its brackets were left out."""
        items = re.compile(r"[^,\s](?:[^,]*[^,\s])?").finditer(self.text[:end], start)
        return (item.span() for item in items)


class Mentions:
    def __init__(self, rules: dict[str, Any]) -> None:
        self.senses = senses = Senses(rules)
        self._top, self._scope = top, scope = senses.top, senses.survey.scope
        steps = written_steps(top)
        self.steps = {step.name: step for step in steps}
        self.results = {step.name for step in steps if _is_a_value_too(step)}
        """The steps and loops whose name is also that of their result or count."""
        given = (name.text for step in steps for name in given_names(step))
        self.values = {*map(str.strip, scope.declared), *scope.symbols, *self.results, *given}
        self.values -= {*BUILT_IN_COLUMNS} - scope.symbols.keys()
        self._signatures = {
            (section, plain_name(key.text)): re.findall(_WORD, key.text)[1:]
            for section in ("formulas", "procedures")
            for key, _ in top.lines(section)
        }
        self.all = [mention for text in _texts(rules, ()) for mention in self._in(text)]

    def _in(self, text: _Text) -> Iterable[Mention]:
        path = text.path
        if not text.in_key and (short := short_for(_without_index(path, self._top))):
            path = (*_without_index(path, self._top), short)
        setting = setting_at(path)
        if path[0] == "examples":
            return self._in_example(text)
        if text.in_key and not setting.key:
            return self._named(text, setting)
        if path[0] == "tables":
            return self._in_table(text)
        if path[0] == "menus":
            return self._in_menu(text)
        if text.in_key:
            return self._in_line(text, setting) if setting.beneath else ()
        return self._in_setting(text, setting)

    def _named(self, key: _Text, setting: Address) -> Iterator[Mention]:
        """The key of a thing that has settings."""
        section, depth = key.path[0], len(key.path)
        if setting.kind == "step":
            yield key.whole(Sense(Sort.STEP), True)
        elif section == "tactics" and depth == 2:
            yield key.whole(Sense(Sort.LABEL, among=self._tactics()), True)
        elif section == "tactics" and depth == 3:
            yield key.whole(Sense(Sort.STEP))
        elif section in _DECLARING and depth == 2:
            name = plain_name(key.text)
            yield key.part((0, len(name)), Sense(_DECLARING[section]), True)
            for word in re.compile(_WORD).finditer(key.text, len(name)):
                yield key.part(word.span(), Sense(Sort.PARAMETER, name), True)

    def _in_line(self, key: _Text, setting: Address) -> Iterator[Mention]:
        """A key beneath a setting, such as `points` beneath `add`."""
        if setting.key in ("formulas", "choose", "take", "set") and "." not in key.text:
            symbol = self._scope.symbols.get(key.text)
            yield key.whole(Sense(Sort.VALUE), not (symbol and symbol.role is Role.COUNTER))
        elif setting.key in ("set", "add", "mix"):
            yield from self._in_expression(key, setting)
        elif setting.key == "pick" or (key.path[0], setting.key) == ("tournament", "options"):
            yield key.whole(Sense(Sort.VALUE))

    def _in_setting(self, text: _Text, setting: Address) -> Iterable[Mention]:
        section, key, name = text.path[0], setting.key, setting.owner[-1]
        if section == "seats":
            return [text.whole(Sense(Sort.VALUE), True)] if text.path[1:] else ()
        if section == "winner":
            return self._in_expression(text, setting)
        if key in _SENTENCES or (section, key) == ("requirements", "otherwise"):
            spans = (x.span(x.lastindex) for x in FILLED_IN.finditer(text.text) if x.lastindex)
            return [each for span in spans for each in self._in_expression(text, setting, *span)]
        if not key or key in _PROSE or section in ("contests", "place_points"):
            return ()
        if setting.kind == "step":
            return self._in_step(text, setting)
        if key in ("one_of", "holds", "labels"):
            return self._listing(text, (*setting.owner, key))
        if section in ("options", "contestant") and key == "default":
            return self._labels_of(name, text)
        if (section, name) == ("contestant", "name"):
            return ()
        if (section, key) == ("tournament", "options") and not self._is_a_figure(setting.beneath):
            return self._labels_of(setting.beneath[0], text)
        return self._in_expression(text, setting)

    def _in_step(self, text: _Text, setting: Address) -> Iterable[Mention]:
        key = setting.key
        if key == "assign":
            return [text.part(span, Sense(Sort.VALUE), True) for span in text.items()]
        if key in ("leave", "end"):
            is_around = text.text in setting.owner[1:-1] and text.text in self.steps
            is_procedure = not is_around and ("procedures", text.text) in self._signatures
            return [text.whole(Sense(Sort.PROCEDURE if is_procedure else Sort.STEP))]
        if key == "secret":
            until = re.fullmatch(r"(?i)until\s+(\w+)", text.text)
            return [text.part(until.span(1), Sense(Sort.STEP))] if until else ()
        if key == "turns" and (like := LIKE_EARLIER.fullmatch(text.text)):
            return [text.part(like.span(2), Sense(Sort.STEP))]
        if key == "do":
            end = len(plain_name(text.text))
            named = text.part((0, end), Sense(Sort.PROCEDURE))
            return [named, *self._in_expression(text, setting, end)]
        if key in _OFFERING:
            return self._in_offer(text, setting)
        return self._in_expression(text, setting)

    def _in_offer(self, text: _Text, setting: Address) -> Iterable[Mention]:
        holder = _without_index(text.path, self._top)
        if holder != text.path:
            return self._listing(text, holder)
        phrase = Phrase.of(Scalar(text.text, Place("")))
        if not phrase.words:
            return self._in_expression(text, setting)
        start, end = text.text.index("[", phrase.what.start) + 1, text.text.rindex("]")
        sense = Sense(Sort.LABEL, among=folded(word.text for word in phrase.words))
        listed = (text.part(span, sense, True) for span in text.items(start, end))
        return [*self._in_expression(text, setting, 0, start), *listed]

    def _listing(self, text: _Text, holder: Path) -> Iterable[Mention]:
        """An item of a list that declares labels. In its place may stand a menu or a range."""
        is_item = holder != text.path
        if not is_item and (text.text in self.values or " to " in text.text):
            return self._in_expression(text, setting_at(holder))
        entry = entry_at(self._top, holder)
        assert entry is not None
        words = Block(entry.key, {"": entry}).words("")
        if not any(kind_of(word) is Kind.TEXT for word in words):
            return ()
        sense = Sense(Sort.LABEL, among=folded(word.text for word in words))
        spans = [(0, len(text.text))] if is_item else text.items()
        return [text.part(span, sense, True) for span in spans]

    def _in_table(self, text: _Text) -> Iterable[Mention]:
        if len(text.path) < 3 or text.path[2] == "about":
            return ()
        table = self._block(text.path[:2])
        rows = [key for key in table.entries if key not in ("about", "columns")]
        if text.path[2] == "columns":
            return () if text.in_key else self._listing(text, text.path[:3])
        if text.in_key:
            is_label = not as_range(text.text, Place(""))
            return [text.whole(Sense(Sort.LABEL, among=folded(rows)), True)] if is_label else ()
        return self._cell(text, text.path[1])

    def _in_menu(self, text: _Text) -> Iterable[Mention]:
        path = text.path
        if len(path) < 3 or path[2] == "about" or path[3:4] in (("about",), ("also",)):
            return ()
        if text.in_key and len(path) == 3:
            entries = folded(key for key in self._block(path[:2]).entries if key != "about")
            return [text.whole(Sense(Sort.LABEL, among=entries), True)]
        if text.in_key:
            return [text.whole(Sense(Sort.DATUM, path[1]), True)]
        return self._cell(text, path[1], *path[3:4])

    def _cell(self, cell: _Text, holder: str, datum: str = "") -> Iterator[Mention]:
        symbol, menu = self._scope.symbols.get(cell.text), self._scope.menus.get(holder)
        if symbol and symbol.role is Role.OPTION:
            yield cell.whole(Sense(Sort.VALUE))
        elif kind_of(Scalar(cell.text, Place(""))) is Kind.TEXT:
            table = menu.data.get(datum) if menu else self._scope.tables.get(holder)
            parts = (table, *table.columns.values()) if table else ()
            among = folded(label for part in parts for label in part.type.labels)
            yield cell.whole(Sense(Sort.LABEL, among=among | {fold(cell.text)}), True)

    def _in_example(self, text: _Text) -> Iterable[Mention]:
        match text.path[2:], text.in_key:
            case ("options", _), True:
                return [text.whole(Sense(Sort.VALUE))]
            case ("options", name, *_), False:
                return self._labels_of(name, text)
            case (part, who), True if part != "chances" or self._is_a_person(text.path):
                return self._a_seat(text, who)
            case ("chances", _, *_), True:
                words = re.finditer(_WORD, text.text)
                is_average = text.text.startswith("average ")
                named = [word for word in words if not (is_average and word.start() == 0)][:1]
                return [self._stated(text, word.span()) for word in named]
            case ("given", _, name), True:
                return [text.whole(Sense(self._given(name)))]
            case ("expect", _, name), True:
                sort = Sort.STEP if name in self.steps else Sort.REQUIREMENT
                return [text.whole(Sense(Sort.VALUE if self._is_held(name) else sort))]
            case ("given" | "expect", _, name, *_), False:
                return [*self._labels_of(name, text), *self._a_seat(text, text.text)]
        return ()

    def _is_a_person(self, path: Path) -> bool:
        """Straight under `chances`, a key is a contestant's name if it has figures beneath it."""
        return bool(self._block(path[:-1]).lines(path[-1]))

    def _given(self, name: str) -> Sort:
        """Any other name is a heading on the roster, which no rename changes."""
        if name in self.steps and _asks(self.steps[name]):
            return Sort.STEP
        is_own = name in self._top_names("counters") or name in self._top_names("contestant")
        return Sort.VALUE if is_own else Sort.OTHER

    def _is_held(self, name: str) -> bool:
        """Whether it is a value that a bout can end with."""
        symbol = self._scope.symbols.get(name)
        unheld = (Role.OPTION, Role.COLUMN, Role.TABLE, Role.MENU, Role.SEAT)
        return name in self.values and not (symbol and symbol.role in unheld)

    def _stated(self, figure: _Text, span: tuple[int, int]) -> Mention:
        """Under `chances`, a name on its own is first of all a step's. A loop's may be plural."""
        mention = figure.part(span, Sense(Sort.VALUE))
        name = mention.word
        if name == figure.text and name in self.steps:
            return mention._replace(sense=Sense(Sort.STEP))
        if self._is_held(name):
            return mention
        loops = (mention._replace(word=loop) for loop in self.results if plural(loop) == name)
        return next(loops, mention._replace(sense=Sense(Sort.OTHER)))

    def _a_seat(self, text: _Text, name: str) -> list[Mention]:
        """A contestant in an example, if they are called after a seat."""
        seats = (n for n, symbol in self._scope.symbols.items() if symbol.role is Role.SEAT)
        mention = text.whole(Sense(Sort.VALUE))
        return [mention._replace(word=seat) for seat in seats if fold(seat) == fold(name)]

    def _labels_of(self, name: str, text: _Text) -> Iterator[Mention]:
        """The labels in a value that is typed for `name`, where they may follow one another."""
        names = [each.text for each in given_names(self.steps[name])] if name in self.steps else []
        symbols = filter(None, map(self._scope.symbols.get, (name, *names)))
        sets = [self._tactics()] if name == "tactic" else [folded(s.type.labels) for s in symbols]
        among = {label: labels for labels in sets for label in labels}
        spelt = (
            re.escape(x).replace("_", r"[\s_-]+") for x in sorted(among, key=len, reverse=True)
        )
        for found in re.finditer(rf"(?i)(?<!\w)(?:{'|'.join(spelt)})(?!\w)", text.text):
            if labels := among.get(fold(found[0])):
                is_home = text.path[0] in ("options", "contestant") and name != "tactic"
                yield text.part(found.span(), Sense(Sort.LABEL, among=labels), is_home)

    def _in_expression(
        self, text: _Text, setting: Address, start: int = 0, end: int | None = None
    ) -> Iterator[Mention]:
        written, is_whole = text.text[:end], not start and end is None
        if is_whole and not written.isidentifier() and fold(written) in self._scope.labels:
            yield text.whole(Sense(Sort.LABEL, among=folded([written])))
            return
        own = [found.span() for found in _OWN_WORDS.finditer(written)]
        if setting.key in ("prefer", "turns", "rank_by", "tie_breaks") or text.path[0] == "winner":
            own.append((0, direction(written)[1]))
        for token in _TOKEN.finditer(written, start):
            sense = self.senses.at(text.path, text.in_key, token.start())
            if token.lastindex:
                yield from [text.part(token.span(token.lastindex), sense)] if sense else ()
            elif sense or not any(low <= token.start() < high for low, high in own):
                sense = sense or self._by_spelling(token, setting)
                if sense.sort is Sort.PARAMETER and not sense.owner:
                    sense = Sense(Sort.PARAMETER, plain_name(text.path[1]))
                yield text.part(token.span(), sense)

    def _by_spelling(self, token: re.Match[str], setting: Address) -> Sense:
        word, before, after = token[0], token.string[: token.start()], token.string[token.end() :]
        section, owner = setting.owner[0], plain_name("".join(setting.owner[1:2]))
        is_dotted, symbol = before.rstrip().endswith("."), self._scope.symbols.get(word)
        if word in self._signatures.get((section, owner), ()) and not is_dotted:
            return Sense(Sort.PARAMETER, owner)
        if after.lstrip().startswith("(") and not (setting.key in _OFFERING and after[0] == " "):
            is_table = word in self._top_names("tables") or ("formulas", word) in self._signatures
            return Sense(Sort.VALUE if is_table or (symbol and symbol.parts) else Sort.OTHER)
        if before.endswith("took(") and word in self.steps:
            return Sense(Sort.STEP)
        if word in self.values:
            return Sense(Sort.VALUE)
        if is_dotted and any(word in menu.data for menu in self._scope.menus.values()):
            return Sense(Sort.DATUM)
        if fold(word) in self._scope.labels and not is_dotted:
            return Sense(Sort.LABEL, among=folded([word]))
        return Sense(Sort.STEP if word in self.steps else Sort.OTHER)

    def _top_names(self, section: str) -> list[str]:
        return [key.text for key, _ in self._top.lines(section)]

    def _tactics(self) -> Labels:
        return folded([*self._top_names("tactics"), RANDOM])

    def _is_a_figure(self, option: Path) -> bool:
        symbol = self._scope.symbols.get(option[0]) if option else None
        return not symbol or symbol.type.kind in (Kind.NUMBER, Kind.YES_NO)

    def _block(self, path: Path) -> Block:
        entry = entry_at(self._top, path)
        assert entry is not None
        return Block.of(entry)


def _texts(data: Any, path: Path) -> Iterator[_Text]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield _Text((*path, key), True, key)
            yield from _texts(value, (*path, key))
    elif isinstance(data, list):
        for at, item in enumerate(data):
            yield from _texts(item, (*path, str(at)))
    elif data:
        yield _Text(path, False, data)


def _without_index(path: Path, top: Block) -> Path:
    """The path of a list, given that of one of its items. Any other path is left as it is."""
    entry = entry_at(top, path[:-1]) if path[-1].isdecimal() else None
    return path[:-1] if entry and isinstance(entry.value, Sequence) else path


def _is_a_value_too(step: Block) -> bool:
    return "repeat" in step or "turns" in step or step.key in rolled_or_chosen(step)


def _asks(step: Block) -> bool:
    """Whether a worked example can give its dice or its choice."""
    return bool(rolled_or_chosen(step)) or "reroll" in step or "turns" in step
