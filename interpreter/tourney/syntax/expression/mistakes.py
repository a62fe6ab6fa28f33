"""Say why an expression could not be read, in the spelling that was probably meant."""

import re
import unicodedata

from tourney.problems import TourneyError, error
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.spellings import Stop, slips_at, without_slips

_NOT_EQUAL = re.compile(r"\b(\d*d\d+\w*)!=(\d+)", re.IGNORECASE)
# Dice notation that has no spelling here, and what to do in its place.
_ELSEWHERE = {
    r"(?<=\d) *(?:with +)?(?P<slip>(?:adv|dis)\w*)": "give the step a line  advantage: yes"
    "  or  disadvantage: yes",
    r"(?P<slip>\?\{[^{}]*\})": "ask for it in a step with 'choose', and use that step's name",
    r"\[?\b(?P<slip>count) *\{[^{}]*\}": "count dice with a test, as in successes(5d6 >= 5)",
    r"\w(?P<slip>\[[-\d]+\])": "to read one die of an earlier roll, use highest_die or lowest_die",
    r"\d*d\d+(?P<slip>mt?)\b": "roll the dice in a step of their own, then use sets or largest_set",
    r"(?<![\w.])\d+(?P<slip>s)\b": "pick out dice with a test on an earlier roll, as in hand == 1",
    r"(?<=\d)(?P<slip>f[<>=]*\d+)": "roll the dice in a step of their own, then count both kinds,"
    " as in successes(hand >= 5) - successes(hand == 1)",
    r"\d*(?P<slip>d\{)": "for a die with faces of its own, look a plain die up in a table",
    r"(?P<slip>\{)[^{}]*(?:d\d[^{}]*\}|\}@)": "keep some of one kind of dice, as in 4d6kh3,"
    " or take the best of several, as in max(d8, d6)",
    r"\b\d+d(?:\d+|f)(?P<slip>[a-z.!][\w!<>=]*)": "dice can be kept, dropped, rerolled, exploded or"
    " raised, as in 4d6kh3, 4d6dl1, 2d6ro1, 2d6! and 2d6min3",
    r"\b\d+(?P<slip>d)\b": "say how many sides the dice have, as in 2d6",
    r"(?P<slip>\*\*|\^)": "there are no powers: multiply, or look the value up in a table",
    r"(?P<slip>@)": "give the number a column under 'contestant', and use that column's name",
}


class Respelt(TourneyError):
    """An error whose hint offers `mended`. If that proves to be refused too, `otherwise` stands."""

    mended: str
    otherwise: TourneyError


def explain(whole: Span, text: str, at: int, length: int, stop: Stop | None) -> TourneyError:
    """The error for `text`, the text of `whole`, which stops making sense at offset `at`.

    Without `stop`, no other spelling is offered.
    """

    def fault(message: str, hint: str = "", start: int = at, size: int = length) -> TourneyError:
        first = whole.start + min(start, len(text.rstrip()) - 1)
        return error("bad-expression", message, whole.source.place_of(first, first + size), hint)

    if unicodedata.combining(text[at : at + 1] or " "):
        joined = unicodedata.normalize("NFC", whole.text)
        if joined != whole.text:
            message = "this accent was saved apart from its letter, which a name cannot hold"
            return fault(message, f"type the name afresh wherever it stands, as in {joined}")
    if dice := next((m for m in _NOT_EQUAL.finditer(text) if m.end(1) + 1 == at), None):
        hint = f"to explode on {dice[2]}, write {dice[1]}!{dice[2]}"
        if not re.match(r"[\w!]", text[dice.end() :]):
            hint += f"\nto compare the total, write {dice[1]} != {dice[2]}"
        return fault("'!=' after a die can be read in two ways", hint, dice.start(), len(dice[0]))
    for slip in slips_at(text, at):
        if stop and (mended := without_slips(slip.mended, stop)):
            size = slip.end - slip.start
            offer = Respelt(*fault(slip.message, f"write {mended}", slip.start, size).problems)
            offer.mended, offer.otherwise = mended, explain(whole, text, at, length, None)
            return offer
    for pattern, hint in _ELSEWHERE.items():
        for found in re.finditer(pattern, text, re.IGNORECASE):
            if found.start() < at + length and at < found.end():
                message = f"'{found['slip']}' has no meaning here"
                return fault(message, hint, found.start("slip"), len(found["slip"]))
    for slip in slips_at(text, at):
        return fault(slip.message, "", slip.start, slip.end - slip.start)

    word, before = text[at : at + length], text[:at].rstrip()
    for opening, closing in ("()", "[]"):
        if not word and text.count(opening) > text.count(closing):
            hint = f"add a '{closing}'"
            return fault(f"a '{opening}' is never closed", hint, text.index(opening), 1)
        if word == closing and before.count(opening) <= before.count(closing):
            return fault(f"this '{closing}' closes nothing", f"take it out, or add a '{opening}'")
    if word.lower() in ("if", "then") or re.search(r"\bif\b(?!.*\belse\b)", before, re.I | re.S):
        hint = "the form is (VALUE if CONDITION else OTHER_VALUE), as in d20 + (2 if lucky else 0)"
        return fault("this 'if' is not complete", hint)
    if not word:
        return fault(f"'{whole.text}' stops short", f"something must follow '{text.split()[-1]}'")
    if word in "\"'":
        return fault("this quote is never closed", f"end the text with {word}")
    if word in "${":
        return fault(f"'{word}' has no meaning here", "names stand bare; only 'say' needs a $")
    if word == "%":
        return fault("'%' has no meaning here", "a half is 0.5, and remainder(7, 2) is 1")
    if word == "," and before[-1:].isdigit() and text[at + 1 : at + 2].isdigit():
        return fault("a number cannot hold a comma", "a fraction is 2.5, and a thousand is 1000")
    if not before:
        return fault(f"something must come before '{word}'")
    if re.match(r"[\w(]", word) and re.search(r"[\w)]$", before):
        hint = "put an operator between them, such as +, * or and; join a name's words with _"
        return fault(f"'{word}' cannot follow '{before.split()[-1]}'", hint)
    return fault(f"'{word}' makes no sense here")
