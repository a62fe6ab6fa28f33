"""The symbol table: what each name means at one point of a rule file."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Protocol, TypeVar
from unicodedata import normalize

from tourney.loader.findings import AlreadyReported, Findings
from tourney.model import expressions as builtin
from tourney.model.actions import Roll, Sharing
from tourney.model.expressions import Element, Expr, Narration, Party, Preference
from tourney.model.ruleset import Counter
from tourney.model.tables import NUMBER, TEXT, YES_NO, Menu, Table, Type
from tourney.model.values import Kind, Value
from tourney.problems import Place, TourneyError, error
from tourney.spelling import closest, fold
from tourney.syntax.expression.ast import Span, Syntax
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import Scalar

_KEYWORDS = ("and", "or", "not", "in", "if", "else", "where", "yes", "no", "true", "false")


class Role(StrEnum):
    OPTION = "an option"
    COLUMN = "a roster column"
    COUNTER = "a counter"
    VALUE = "a value"
    LOOP = "a loop"
    FORMULA = "a formula"
    TABLE = "a table"
    MENU = "a menu"
    SEAT = "the name of a seat"
    BUILT_IN = "built in"
    PARAMETER = "given to the procedure"
    ENTRY = "the entry that its loop has come to"


@frozen()
class Symbol:
    name: str
    """The column that holds it."""
    role: Role
    type: Type
    place: Place | None = None
    value: Value | None = None
    shared: Sharing = ""
    formula: Scalar | None = None
    """The expression that the name expands to, if it is a formula."""
    optional: bool = False
    parameters: tuple[str, ...] = ()
    """For a formula, the names that it gives to its arguments."""
    parts: tuple[str, ...] = ()
    """For a script, the column of each of its choices."""
    secret: bool = False
    """Whether a decision may go only by its own, for as long as the bout lasts."""
    unseen: bool = False
    """Whether, for as long as it is secret, even those who hold it do not see it."""
    same_for_all: bool = False
    """Whether it is a value that everyone who has it has alike."""
    menu: Menu | None = None
    """For a list, the menu of its entries."""


@frozen()
class Argument:
    """What a formula is given for one parameter. It is bound anew wherever that is named."""

    bind: "Callable[[Syntax, BinderProtocol, Type | None], Expr]"
    """Takes the parameter's name in the formula, the formula's binder and the expected type."""
    roll: str = ""
    """The step with a roll that it names, if it names one."""


def _built_in(**names: tuple[str, Type]) -> dict[str, Symbol]:
    return {word: Symbol(column, Role.BUILT_IN, type) for word, (column, type) in names.items()}


OF_ENTRANT = _built_in(
    name=(builtin.NAME, TEXT),
    player=(builtin.PLAYER, TEXT),
    team=(builtin.TEAM, TEXT),
    is_player=(builtin.IS_PLAYER, YES_NO),
)
IN_BOUT = _built_in(seat=(builtin.SEAT, NUMBER))
AFTERWARDS = _built_in(
    won=(builtin.VICTOR, YES_NO), drew=(builtin.DREW, YES_NO), place=(builtin.PLACE, NUMBER)
)
CEREMONY = _built_in(champion=(builtin.CHAMPION, YES_NO), rank=(builtin.RANK, NUMBER))
AFTER_CHALLENGE = _built_in(won=(builtin.VICTOR, YES_NO), success=(builtin.VICTOR, YES_NO))
CHALLENGE_CEREMONY = _built_in(success=(builtin.CHAMPION, YES_NO))
PEEKING = _built_in(peeking=(builtin.PEEKING, YES_NO))
_ONLY_IN = {
    "the steps of a bout": IN_BOUT,
    "'afterwards'": AFTERWARDS,
    "'ceremony'": CEREMONY,
    "a tactic, at a decision with 'peek'": PEEKING,
}


class Opposition(StrEnum):
    """Which other contestants an expression can refer to."""

    ALONE = "alone"
    """Outside any bout."""
    SOLO = "solo"
    """In a bout of one seat."""
    DUEL = "duel"
    """In a bout of exactly two seats, where `foe` has a meaning."""
    CROWD = "crowd"
    """In any other bout."""


@dataclass
class Scope:
    """Copies made with `replace` share the collections that they do not replace."""

    findings: Findings
    symbols: dict[str, Symbol] = field(default_factory=dict)
    built_in: dict[str, Symbol] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    menus: dict[str, Menu] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """Every label in the file, by its folded spelling."""
    company: Opposition = Opposition.ALONE
    declared: dict[str, Place] = field(default_factory=dict)
    """Every name that the file gives a value anywhere, in scope here or not."""
    valueless: dict[str, str] = field(default_factory=dict)
    """Each step, case or group whose name holds no value, with what to read instead."""
    used: set[str] = field(default_factory=set)
    previous: str = ""
    """The step or group that ended last before the one being read."""
    step: str = ""
    """The step being read. Others' values that it changes are read as they stood before it."""
    changing: frozenset[str] = frozenset()
    """Values that the step changes."""
    fresh: frozenset[str] = frozenset()
    """Values that the step is the first to give, which others therefore cannot read yet."""
    secrets: dict[str, str] = field(default_factory=dict)
    """Values that are secret now, each with the step after which it is shown."""
    counters: dict[str, Counter] = field(default_factory=dict)
    secret_counters: set[str] = field(default_factory=set)
    step_names: set[str] = field(default_factory=set)
    """The name of every step, case and group in the file."""
    deciding: bool = False
    """Whether this is part of a decision, where reading a secret is an error and not a warning."""
    rolls: dict[str, Roll] = field(default_factory=dict)
    """Each roll so far that is kept under its step's name."""
    rerolls: dict[str, str] = field(default_factory=dict)
    """Each step so far with a `reroll`, and the roll that it changes."""
    loops: list[str] = field(default_factory=list)
    """The loops and groups that are being read, the outermost first."""
    formulas: dict[str, Expr] = field(default_factory=dict)
    """The expansion of each formula, from the first time that it was read."""
    teams: bool = False
    """Whether whole teams meet in one bout."""
    two_teams: bool = False
    """Whether there are always just two of them, so that `foe` can mean the other."""
    challenge: bool = False
    common_loop_counts: bool = False
    """Whether a loop's count is the same for everyone, and not each contestant's own."""
    actor: Expr | None = None
    """What `actor` means here, in a turn or in a rule with `who`."""
    called: bool = False
    """Whether this lies inside a rule with `who`, with no turns or procedure in between."""
    one_at_a_time: bool = False
    """Whether at most one contestant can reach this at once, as in a turn."""
    several_actors: bool = False
    """Whether those who take the rule may each have been called on by a different contestant."""
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    """While a formula is expanded, what each of its parameters stands for."""
    unseen: set[str] = field(default_factory=set)
    """Those of the `secrets` that no contestant sees, not even as their own."""
    in_parts: set[str] = field(default_factory=set)
    """The steps that roll or choose under other names, so that their own is no yes or no."""
    ended: set[str] = field(default_factory=set)
    """The steps, cases and groups that have been read, so that it is known who took them."""
    in_turns: list[str] = field(default_factory=list)
    """The groups with `turns` that have begun."""
    by_gm: bool = False
    """Whether this lies inside a rule with `who: gm`."""
    counting: bool = False
    """Whether only the size of a list is being read, which is never a secret."""
    watcher: "Watcher | None" = None

    def find(self, word: str) -> Symbol | None:
        return self.symbols.get(word) or self.built_in.get(word)

    def declare(self, key: Scalar, symbol: Symbol) -> None:
        check_name(key)
        if taken := self.symbols.get(key.text):
            message = f"'{key.text}' is already {taken.role}, at {taken.place}"
            raise error("duplicate-name", message, key.place, "give one of them another name")
        self.symbols[key.text] = symbol

    def check_rivals(self, word: str, place: Place) -> None:
        if self.challenge and word in (Party.FOE, Party.FOES):
            message = f"a challenge has no '{word}': everyone is in one party"
            hint = "for the rest of the party, write  allies\nkeep a monster in a shared counter"
            raise error("no-foe", message, place, hint)

    def scratch(self) -> "Scope":
        """A copy in which to try something out, leaving no trace in this one."""
        return replace(self, findings=Findings(), used=set(), formulas={}, watcher=None)

    def noted(self, text: Scalar, reading: "_Read") -> "_Read":
        if self.watcher:
            self.watcher.read(text, reading)
        return reading

    def add_labels(self, labels: Iterable[str]) -> None:
        for label in labels:
            self.labels.setdefault(fold(label), label)

    def unknown(
        self, word: str, place: Place, also: Iterable[str] = (), only: Iterable[str] = ()
    ) -> TourneyError:
        """The error for a name that is not in scope.

        Its hint suggests one of `only`, if that is given, or else a name in scope or in `also`.
        """
        if word in self.findings.doubtful:
            return AlreadyReported()
        if where := self.declared.get(word):
            message = f"'{word}' has no value at this point"
            hint = f"it gets one at {where}, and can be read only by what comes after that"
            if word == self.step:
                hint += "\na step's 'when' comes before its roll: test it in a case, under 'first'"
            return error("not-set-yet", message, place, hint, [word])
        if again := self.rerolls.get(word):
            message = f"'{word}' changes the earlier roll, and has no result of its own"
            return error("unknown-name", message, place, f"write {again}", [word])
        if self.challenge and word in (*AFTERWARDS, *CEREMONY, "success"):
            hint = "'afterwards' and 'ceremony' can read 'success'; a challenge ranks nobody"
            return error("unknown-name", f"'{word}' has no meaning here", place, hint, [word])
        for section, names in _ONLY_IN.items():
            if word in names:
                message = f"'{word}' can be read only in {section}"
                return error("unknown-name", message, place, "", [word])
        # Comparing every faulty name with every known one would take minutes in a large file.
        worth_suggesting = len(self.findings.problems) < 50
        candidates = only or [*self.symbols, *self.built_in, *also]
        meant = closest(word, candidates) if worth_suggesting else None
        hint = f"did you mean '{meant}'?" if meant else ""
        if word in self.valueless and not only:
            message = f"the step '{word}' has no value: only a roll or a choice takes a step's name"
            hint = f"{hint}\n{self.valueless[word]}".lstrip()
            return error("unknown-name", message, place, hint, [word])
        if (dice := re.fullmatch(r"(\w+?)_?(d\d+\w*)", word)) and dice[1] in self.symbols:
            hint = f"for that many dice, write ({dice[1]}){dice[2]}"
        elif word[:1] == "d" and word[1:] in self.symbols and self.symbols[word[1:]].type == NUMBER:
            hint = f"{hint}\nfor a die of that size, write d({word[1:]})".lstrip()
        return error("unknown-name", f"nothing here is called '{word}'", place, hint, [word])


class BinderProtocol(Protocol):
    """The part of `Binder` that its helper modules use. Importing it would be a cycle."""

    @property
    def scope(self) -> Scope: ...
    @property
    def rolling(self) -> bool: ...
    @property
    def crowds(self) -> frozenset[Party]: ...
    @property
    def site(self) -> str: ...
    @property
    def items(self) -> Mapping[str, Element]: ...
    @property
    def die_variable(self) -> str: ...
    @property
    def variable(self) -> str: ...
    def bind(self, node: Syntax, expected: Type | None = None) -> Expr: ...
    def attempt(self, node: Syntax) -> Expr | None: ...
    def in_scope(self, scope: Scope) -> "BinderProtocol": ...
    def for_each_entry(self, text: str, item: Element) -> "BinderProtocol": ...
    def equals(self, span: Span, left: Expr, right: Expr) -> Expr: ...
    def outside_lists(self) -> "BinderProtocol": ...
    def bind_unthrown(
        self, node: Syntax, expected: Type | None = None, watched: bool = True
    ) -> Expr: ...
    def number(self, node: Syntax) -> Expr: ...
    def condition(self, node: Syntax) -> Expr: ...
    def dice_value(self, node: Syntax) -> Expr: ...
    def resolve_label(self, expr: Expr, kind: Kind | None, whose: Expr | None = None) -> Expr: ...
    def among(self, crowd: Party) -> "BinderProtocol": ...
    def for_each_die(self, roll: str) -> "BinderProtocol": ...


Reading = Expr | Narration | Preference
_Read = TypeVar("_Read", bound=Reading)


class Watcher:
    """Follows a reading, to learn from it what an editor needs. See `loader/survey/`."""

    def bind(self, node: Syntax, binder: BinderProtocol, expected: Type | None) -> Expr:
        """Called for every part of every expression."""
        return binder.bind_unthrown(node, expected, watched=False)

    def read(self, text: Scalar, reading: Reading) -> None:
        """Called with what the whole of a setting has been read as."""

    def named(self, labels: Iterable[str]) -> None:
        """Called with labels that stand for the values of the same names."""


def check_name(key: Scalar) -> None:
    name = key.text
    if _is_taken(name):
        message = f"'{name}' means something else in an expression, so it cannot be a name"
        raise error("bad-name", message, key.place, f"add a word to it, as in my_{name}")
    if not _is_word(name) and _is_word(joined := normalize("NFC", name)):
        message = f"'{joined}' was saved with an accent apart from its letter"
        raise error("bad-name", message, key.place, f"type it afresh wherever it stands: {joined}")
    if not _is_word(name):
        mended = re.sub(r"^(?=\d)", "n", re.sub(r"\W+", "_", name).strip("_"))
        message = f"'{name}' cannot be a name: use letters, digits and _, starting with a letter"
        mended = f"my_{mended}" if _is_taken(mended) else mended
        raise error("bad-name", message, key.place, f"write {mended}" if mended else "")


def _is_word(name: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d]\w*", name))


def _is_taken(name: str) -> bool:
    """Whether `name` is a keyword, or would be read as dice."""
    dice = re.fullmatch(r"(?i)d\d+((k|d|r|x|cs|cf|min\d)[a-z0-9]*)?", name)
    return name.lower() in _KEYWORDS or bool(dice)
