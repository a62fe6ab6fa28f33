"""Words: when two spellings are the same, what a misspelt one meant, and lists and plurals."""

import difflib
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """One spelling for `High in Saddle`, `high-in-saddle` and `high_in_saddle`."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return re.sub(r"[\s_-]+", "_", plain.strip())


def closest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    spellings = {fold(name): name for name in known}
    found = difflib.get_close_matches(fold(word)[:100], spellings, n=1, cutoff=likeness)
    # difflib misses a short word with two letters swapped, so look for the same letters too.
    found = found or [name for name in spellings if sorted(name) == sorted(fold(word))]
    return spellings[found[0]] if found else None


def one_slip(typed: str, real: str) -> bool:
    """A letter wrong, missing or extra, or two neighbours swapped."""
    while typed and real and typed[0] == real[0]:
        typed, real = typed[1:], real[1:]
    wrong = typed[1:] == real[1:]
    extra = typed[1:] == real
    missing = typed == real[1:]
    swapped = typed == real[:2][::-1] + real[2:]
    return wrong or extra or missing or swapped


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint for a word that is not among `known`: the likely one, or else the choice."""
    names = list(dict.fromkeys(known))
    if meant := closest(word, names):
        return f"did you mean '{meant}'?"
    return f"choose from {series(names, 'or')}" if 0 < len(names) <= 12 else ""


def series(words: Iterable[str], conjunction: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = [*words] or [""]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def plural(noun: str) -> str:
    """`bouts`, `passes`, `volleys`, `sallies`. A noun that looks plural already is left so."""
    if noun.endswith(("ss", "us", "x", "z", "ch", "sh")):
        return f"{noun}es"
    if noun.endswith("s"):
        return noun
    return re.sub("(?<![aeiou])y$", "ie", noun) + "s"


def counted(number: int, noun: str) -> str:
    """`1 bout`, `2,000 bouts`."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def quoted(argument: object) -> str:
    """As it is typed in a command. Double quotes are the ones that every shell understands."""
    text = str(argument)
    if re.fullmatch(r"[\w./:+=-]+", text):
        return text
    # A POSIX shell acts on these even between double quotes.
    if sys.platform != "win32" and re.search(r'["$`!\\]', text):
        return shlex.quote(text)
    return f'"{text}"'
