"""A name as the builder shows it: `fall_at_zero_hp` is "Fall at zero HP"."""

import re

from tourney.output.words import titled

_WORD = re.compile(r"(?<![\w'’])[A-Za-z]+(?![\w'’])")
_WORDS_OF_TWO_LETTERS = re.compile(
    "a[hmnstx]|b[ey]|d[aeiou]|e[lnx]|go|h[aeio]|i[fnst]|l[aeo]|m[aery]|no|o[fhnrx]|s[ot]|to"
    "|u[ps]|vs|we|ye"
)


def title_of(name: str) -> str:
    return with_initials(titled(name))


def with_initials(words: str) -> str:
    return _WORD.sub(lambda word: _in_capitals_if_initials(word[0]), words)


def _in_capitals_if_initials(word: str) -> str:
    """Initials have no vowel, or are two letters that make no word."""
    if len(word) == 2:
        return word if _WORDS_OF_TWO_LETTERS.fullmatch(word.lower()) else word.upper()
    return word.upper() if len(word) == 3 and not re.search("[aeiouy]", word.lower()) else word
