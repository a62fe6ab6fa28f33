"""When two spellings are the same word, and what a misspelt one may have meant."""

import difflib
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """One spelling for `High in Saddle`, `high-in-saddle` and `high_in_saddle`."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return re.sub(r"[\s_-]+", "_", plain.strip())


def closest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    spellings = {fold(name): name for name in known}
    found = difflib.get_close_matches(fold(word)[:100], spellings, n=1, cutoff=likeness)
    # Two letters swapped in a short word leave too little in order for difflib.
    found = found or [name for name in spellings if sorted(name) == sorted(fold(word))]
    return spellings[found[0]] if found else None


def one_slip(typed: str, real: str) -> bool:
    """A letter wrong, missing or extra, or two neighbours swapped."""
    same = sum(takewhile(bool, map(str.__eq__, typed, real)))
    a, b = typed[same:], real[same:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or a == b[:2][::-1] + b[2:]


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


def quoted(argument: object) -> str:
    """As it is typed in a command. Double quotes are the ones that every shell understands."""
    text = str(argument)
    if re.fullmatch(r"[\w./:+=-]+", text):
        return text
    # A POSIX shell acts on these even between double quotes.
    if sys.platform != "win32" and re.search(r'["$`!\\]', text):
        return shlex.quote(text)
    return f'"{text}"'
