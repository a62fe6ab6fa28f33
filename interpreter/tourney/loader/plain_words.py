"""Says what to type, where a line about lists or people was refused for being plain English.

    draw: 2 cards from the pack      write  draw: 2 from pack
    who: opponent                    write  who: foe
    when: len(hand) > 1              write count(hand)

Only lines that have an error are looked at, so nothing here can change what a file means.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tourney.loader.blocks import Block
from tourney.loader.expressions.lists import LISTS
from tourney.loader.expressions.scope import Scope
from tourney.loader.ruleset import written_steps
from tourney.model.values import Kind, as_yes_no
from tourney.problems import Problem
from tourney.spelling import closest, fold
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import Scalar

_MISREAD = ("bad-expression", "unknown-name", "unknown-label", "wrong-type", "bad-call")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_PEOPLE = {
    r"opponent|enemy|rival|defender|other|foe": "foe",
    r"opponents|enemies|rivals": "foes",
    r"all|every_?body|every_one|each|both|me_and_foe": "everyone",
    r"(every(one|body)_else|rest|others|other)": "others",
    r"next|left|on_my_left": "next",
    r"previous|last|right|on_my_right": "previous",
    r"self|myself|i": "me",
    r"none|no_?one": "nobody",
}
_ORDERS = {
    r"clockwise|in_order|in_turn|seats?|a?round_the_table|left_to_right": "seat order",
    r"(anti|counter)_?clockwise|reversed?(_order)?|backwards?": "reverse seat order",
    r"randomly|shuffled?|by_lot": "random",
    r"any|free|chosen|as_they_like": "any order",
}


@frozen()
class _Line:
    step: str
    key: str
    text: str
    scope: Scope
    procedures: tuple[str, ...]

    def is_list(self, word: str) -> bool:
        symbol = self.scope.find(word.rpartition(".")[2])
        return word in self.scope.menus or bool(symbol and symbol.type.kind in LISTS)

    def is_unknown(self, word: str) -> bool:
        return not self.scope.find(word) and word not in self.scope.declared

    def is_contestant(self, word: str) -> bool:
        symbol = self.scope.find(word)
        return bool(symbol and symbol.type.kind is Kind.CONTESTANT)

    @property
    def lists(self) -> list[str]:
        words = re.findall(r"[\w.]+", self.text)
        owners = (word.rpartition(".")[0] for word in words)
        return [word for word in (*words, *owners) if self.is_list(word)]

    def figures(self, name: str) -> list[str]:
        """The numbers that a menu gives to the entries of a list, or to one entry."""
        symbol = self.scope.find(name)
        labels = set(symbol.type.labels if symbol else ())
        menus = (m for m in self.scope.menus.values() if labels and labels <= {*m.type.labels})
        data = (pair for menu in menus for pair in menu.data.items())
        return [key for key, table in data if table.type.kind is Kind.NUMBER and key != "copies"]

    def write(self, text: str) -> str:
        return "" if text == self.text else f"write  {self.key}: {text}"


def in_plain_words(problems: Sequence[Problem], top: Block, scope: Scope) -> list[Problem]:
    """`problems`, each with a better hint if its line is one that is understood here."""
    found = list(problems)
    for line, typed in _lines(top, scope):
        for at, problem in enumerate(found):
            if problem.code in _MISREAD and _lies_in(problem, typed):
                if hint := _SETTINGS.get(line.key, _nothing)(line):
                    message = f"'{line.key}' cannot be written as '{line.text}'"
                    found[at] = replace(problem, message=message, place=typed.place, hint=hint)
                elif hint := _about_a_list(line, problem) or _about_a_person(line, problem):
                    found[at] = replace(problem, hint=hint)
    return found


def _lines(top: Block, scope: Scope) -> Iterator[tuple[_Line, Scalar]]:
    procedures = tuple(block.name.partition("(")[0].strip() for block in top.blocks("procedures"))
    owners = written_steps(top) + top.blocks("counters", "start") + top.blocks("formulas", "is")
    for block in (*owners, top):
        inner = [("", line) for key in ("set", "add", "default") for line in block.lines(key)]
        for key, (_, value) in (*block.entries.items(), *inner):
            if isinstance(value, Scalar):
                text = " ".join(value.text.split())
                yield _Line(block.name, key, text, scope, procedures), value


def _lies_in(problem: Problem, typed: Scalar) -> bool:
    at, start = problem.place, typed.place
    same_line = (at.file, at.line) == (start.file, start.line)
    return same_line and start.column <= at.column <= start.column + len(typed.text)


def _nothing(line: _Line) -> str:
    return ""


def _meant(text: str, table: dict[str, str]) -> str:
    words = re.sub(r"^(the|my)_|_(player|contestant)s?$", "", fold(text))
    return next((meant for said, meant in table.items() if re.fullmatch(said, words)), "")


def _in_figures(text: str) -> str:
    text = re.sub(r"(?i)^(an?|top|random)\b", "1", text)
    return " ".join(str(_NUMBERS.index(w)) if w in _NUMBERS else w for w in text.split())


def _picking(line: _Line) -> str:
    """`draw`, `take`, `choose` and `reroll`: how many, and from what."""
    text = re.sub(r"(?i)\b(the|my|your|their) ", "", line.text)
    into = re.fullmatch(r"(.+) (?:into|to) (\w+)", text)
    if into and line.is_list(into[2]) and line.key != "reroll":
        picked = _picking(replace(line, text=into[1])) or f"write  {line.key}: {into[1]}"
        return f"{picked}\nand beneath it  add: {{{into[2]}: {line.step}}}"
    if (bare := re.fullmatch(r"(\d+ (?:of|from)) (\w+(?:, \w+)+)", text)) and not line.lists:
        return line.write(f"{bare[1]} [{bare[2]}]")
    if (narrowed := re.fullmatch(r"(\w+) (?:if|with) (.+)", text)) and line.is_list(narrowed[1]):
        return line.write(f"{narrowed[1]} where {narrowed[2]}")
    if line.key == "draw" and as_yes_no(text) is not None:
        return "it draws from a list\nto stop the bout and let 'winner' decide, use  end: bout"
    if text.isdigit() and line.key == "draw":
        return f"say what it is drawn from, as in  draw: {text} from pack"
    return _some_from(line, text)


def _some_from(line: _Line, text: str) -> str:
    """`two cards out of pack`: some words, perhaps a joining word, and a list or a roll."""
    found = re.fullmatch(r"(?i)(?:(.*?) )??(?:(from|out of|of|x|different) )?([\w.]+)", text)
    if not (found and (line.is_list(found[3]) or found[3] in line.scope.rolls)):
        return ""
    many, joint, source = _in_figures(found[1] or ""), (found[2] or "").lower(), found[3]
    joint = "of" if line.key == "reroll" or (line.key, joint) == ("choose", "of") else "from"
    many = re.sub(r"^any (?=\d)", "", many)
    if size := re.fullmatch(r"((?:up to |\d+ to )?\d+|any)(?: [a-z]+){0,2}", many):
        return line.write(
            source if size[1] == "1" and joint == "from" else f"{size[1]} {joint} {source}"
        )
    if many == "all":
        return line.write(source if joint == "of" else f"count({source}) from {source}")
    return _which_from(line, many, source)


def _which_from(line: _Line, which: str, source: str) -> str:
    """`ace from hand`, `highest from hand` or `card from hand`."""
    if fold(which) in line.scope.labels and line.is_unknown(which):
        return line.write(f"{source} where {source} == {which}")
    if which in ("highest", "lowest") and (figures := line.figures(source)):
        figure, extreme = f"{source}.{figures[0]}", "max" if which == "highest" else "min"
        return line.write(f"{source} where {figure} == {extreme}({figure})")
    is_a_noun = which in ("card", "cards", "entry", "item", "tile", "token")
    return line.write(source) if is_a_noun or not which else ""


def _who(line: _Line) -> str:
    if meant := _meant(line.text, _PEOPLE):
        return line.write(meant)
    if found := re.fullmatch(r"(\w+) where (.+)", line.text):
        test = found[2].replace(f"{found[1]}.", "")
        return f"write  who: {found[1]}  and beneath it  when: {test}"
    if found := re.fullmatch(r"(highest|lowest) (\w+)", line.text):
        return line.write(f"with_{found[1]}(everyone.{found[2]})")
    if fold(line.text) in ("gm", "dm", "the_gm", "referee", "dealer"):
        return "for a step that the GM takes once, write  who: gm"
    if fold(line.text) == "random":
        return "draw one first, with  victim: {who: gm, draw: everyone}  and write  who: victim"
    name = line.text.removeprefix("the ")
    return line.write(name) if line.is_contestant(name) else ""


def _turns(line: _Line) -> str:
    if meant := _meant(line.text, _ORDERS):
        return line.write(meant)
    if found := re.fullmatch(r"reverse of (highest|lowest) (.+)", line.text):
        opposite = "lowest" if found[1] == "highest" else "highest"
        return line.write(f"[{opposite} {found[2]}, highest seat]")
    lead_in = r"(?:(start\w* (?:with|from|at)|from|after) )?(?:the )?"
    found = re.fullmatch(rf"{lead_in}(\w+)(?: first| starts)?", line.text)
    if found and line.is_contestant(found[2]):
        return line.write(f"from {found[2]}{'.next' if found[1] == 'after' else ''}")
    return ""


def _repeat(line: _Line) -> str:
    last = line.text.rpartition(" ")[2]
    if last in ("foes", "others", "allies", "everyone"):
        return f"for each of them in turn, write  who: {last}  and  turns: seat order"
    return line.write(last) if line.is_list(last) and re.match("for |each ", line.text) else ""


def _do(line: _Line) -> str:
    name, *rest = re.findall(r"[\w.]+", line.text) or [""]
    if name not in line.procedures:
        return ""
    if set(rest).intersection(line.procedures):
        return "a step does one procedure: give each a step of its own"
    values = ", ".join(word for word in rest if word not in ("with", "and"))
    is_a_call = re.search(r"\(.+\)", line.text)
    return "" if is_a_call else line.write(f"{name}({values})" if values else name)


def _holds(line: _Line) -> str:
    if re.fullmatch(r"(a_)?(contestant|player|person)s?", fold(line.text)):
        return (
            "for one contestant, write  type: contestant\nfor several, give each a yes/no counter"
        )
    if re.search(r"deck|playing_cards|52", fold(line.text)):
        return "" if closest(line.text, line.scope.menus) else line.write("standard pack")
    return line.write(f"1 to {line.text[1:]}") if re.fullmatch(r"d\d+", line.text) else ""


def _start(line: _Line) -> str:
    if found := re.fullmatch(r"\w+ from (\w+)", line.text):
        deal = f"deal: {{draw: {line.text}, add: {{{line.step}: deal}}}}"
        return (
            f"leave out 'start', and begin the bout with  {deal}" if line.is_list(found[1]) else ""
        )
    if found := re.fullmatch(r"(\d+) (\w+)", line.text):
        entry = closest(found[2], line.scope.labels)
        return line.write(f"{found[1]} * {entry}") if entry else ""
    if line.text in line.scope.menus or line.text == "all":
        menu = line.text if line.text in line.scope.menus else "…"
        return f"for a full list, write  {line.step}: {{holds: {menu}, start: all}}"
    return ""


_SETTINGS: dict[str, Callable[[_Line], str]] = {
    **dict.fromkeys(("draw", "take", "choose", "reroll"), _picking),
    "who": _who,
    "turns": _turns,
    "repeat": _repeat,
    "do": _do,
    "holds": _holds,
    "start": _start,
}
_FUNCTIONS = {"len": "count", "length": "count", "size": "count", "number": "count"}
_FUNCTIONS |= {"total": "sum", "highest": "max", "lowest": "min"}


def _about_a_list(line: _Line, problem: Problem) -> str:
    """The hint for a fault anywhere in an expression."""
    named = problem.subjects[0] if problem.subjects else ""
    if problem.message.startswith("this list cannot hold") and named.isdigit():
        return f"{problem.hint}\nfor an empty list, write none; to deal so many, use 'draw'"
    if named in ("full", "shuffle", "shuffled") and line.is_unknown(named):
        return "for a full list, write all\na list has no order, so it needs no shuffling"
    if problem.code == "unknown-name" and named in line.procedures:
        return f"it is a procedure: give an earlier step  do: {named}  and read what its steps make"
    if line.key == "default" and (best := re.fullmatch(r"(highest|lowest)(?: (\w+))?", line.text)):
        return _as_preference(line, best[1], best[2])
    for name in line.lists:
        if hint := _reading_a_list(line, name, named, problem):
            return hint
    return _something_left_out(line, named, problem)


def _as_preference(line: _Line, way: str, what: str | None) -> str:
    figures = line.figures(line.step)
    what = what or next(iter(figures), "")
    what = f"{line.step}.{what}" if what in figures else what or line.step
    return line.write(f"{{prefer: {way} {what}}}")


def _reading_a_list(line: _Line, name: str, named: str, problem: Problem) -> str:
    """For the ways in which other languages read the list `name`. `named` is the word at fault."""
    text, pattern = line.text, re.escape(name)
    call = re.search(rf"\b({'|'.join(_FUNCTIONS)})\(({pattern}\b[^()]*)\)", text)
    if call and call[1] == named:
        return f"write {_FUNCTIONS[named]}({call[2]})"
    if re.search(rf"\b{pattern}\.(count|size|length)\b", text):
        return f"write count({name})"
    if has := re.search(rf"\b{pattern} (?:has|holds|contains|includes) (?:an? )?(\w+)", text):
        return f"write {has[1]} in {name}"
    if has := re.search(rf"count\((?:(\w+) in {pattern}|{pattern}(?:,| where) (\w+))\)", text):
        return f"write count({name} where {name} == {has[1] or has[2]})"
    if re.search(rf"\b{pattern}[\[(]\d", text) and not problem.message.startswith("a script"):
        return f"a list has no order: 'draw' from it, or write with_highest({name}.…)"
    if named in line.figures(name):
        return f"write {name}.{named}"
    if re.search(rf"(sum|max|min)\({pattern}\)", text) and (figures := line.figures(name)):
        return f"say which figure counts, as in {name}.{figures[0]}"
    return ""


def _something_left_out(line: _Line, named: str, problem: Problem) -> str:
    """For a line that lacks its list, or half of something like `card.value`."""
    if line.key in ("draw", "take") and not (problem.hint or line.lists):
        return "name a menu, or a counter such as  pack: {holds: cards, start: all, shared: yes}"
    if named in line.figures(line.step):
        return f"write {line.step}.{named}"
    figures = line.figures(named)
    if figures and problem.code == "wrong-type" and not problem.hint:
        return f"say which figure counts, as in {named}.{figures[0]}"
    return ""


def _about_a_person(line: _Line, problem: Problem) -> str:
    named = problem.subjects[0] if problem.subjects else ""
    if problem.message.endswith("needs a contestant") and not problem.hint:
        return "write me, foe, next, nobody, or a value that is a contestant"
    if re.search(r"\bseat\b", line.text) and line.is_contestant(named):
        return f"compare it with a contestant, as in {named} == me"
    is_an_owner = f"{named}." in line.text or (not line.key and named == line.text)
    is_strange = line.is_unknown(named) and not closest(named, line.scope.symbols)
    meant = _meant(named, _PEOPLE) if problem.code == "unknown-name" and is_strange else ""
    return f"did you mean '{meant}'?" if meant and is_an_owner else ""
