"""Finds typing mistakes (slips) that are valid YAML, but are read as something else.

{roll: max(d6, d8)}      the comma ends the entry, so the roll is `max(d6`
say: He is #1            the # starts a comment, so the text is `He is`
"""

import re
import unicodedata

from tourney.problems import Problem, warning
from tourney.syntax.yaml.errors import Opening, bullet, tight_colon, tight_dash
from tourney.syntax.yaml.quoting import ONE_TO_A_LINE, needs_quotes, open_quotation, quote
from tourney.syntax.yaml.text import FileText

_ODD_INDENT = re.compile(
    "^[ \t-]*[\xa0\u1680\u2000-\u200d\u202f\u205f\u2060\u3000\ufeff]", re.MULTILINE
)
_HASH = re.compile(r" +#\d| #[^\s#]")
_COMPLETE = re.compile(r"[\W\d]+|yes|no|true|false", re.IGNORECASE)
_COLON = re.compile(r"\s*:")
_COMMA = re.compile(r" *,")


def odd_indent(source: FileText) -> Problem | None:
    """Web pages and word processors indent with characters that only look like spaces."""
    if not (found := list(_ODD_INDENT.finditer(source.text))):
        return None
    end, name = found[0].end(), unicodedata.name(found[0][0][-1]).lower()
    message = f"this line is indented with a special character ({name}), not with ordinary spaces"
    hint = "delete the indentation and type it again with the space bar"
    if len(found) > 1:
        hint += f"; {len(found)} lines are like this"
    return Problem("bad-indent", message, source.place(end - 1), hint)


def in_scalar(source: FileText, typed: range, style: str, opened: list[Opening]) -> Problem | None:
    """The slip in the scalar at the offsets `typed`. `style` is its quote, `>`, `|` or empty."""
    text = source.text[typed.start : typed.stop]
    parent = opened[-1] if opened else None
    if parent and parent.in_brackets:
        if not style and text.count("(") > text.count(")"):
            return _split_at_comma(source, typed.stop)
        return None
    if style == ">":
        return needs_quotes(source, typed.start) if re.match(r">[+-]?\d", text) else None
    if style in ("'", '"') and parent:
        swallowed = re.search(rf"\n {{0,{parent.indent}}}(?:- |[\w-][\w -]*:\s)", text)
        return open_quotation(source, typed.start) if swallowed else None
    if style or not text:
        return None
    line = source.line_at(typed.start)
    if typed.start == line.first:
        if re.match(r"-[^\d\s-].*\n\s*-\S", text):
            return tight_dash(source, typed.start)
        return bullet(source, typed.start) or tight_colon(source, typed.start, typed.stop)
    if parent and parent.is_list and (item := re.search(r"\n +- ", text)):
        dash = typed.start + item.end() - 2
        message = "this item is indented further than the one above, so it would be joined to it"
        hint = f"line its dash up with the dash on line {line.number}"
        return Problem("bad-indent", message, source.place(dash), hint)
    return None


def cut_at_hash(source: FileText, typed: range) -> Problem | None:
    """A warning for text such as `He is #1`, which YAML cuts short at the `#`."""
    found = _HASH.match(source.text, typed.stop)
    if not found or _COMPLETE.fullmatch(source.text, typed.start, typed.stop):
        return None
    line = source.line_at(typed.stop)
    start, cut = max(typed.start, line.start), source.text.index("#", typed.stop)
    lost = source.text[cut : line.end].rstrip()
    meant = quote(source.text[start : line.end].strip())
    retyped = f"{source.text[line.start : start].strip()} {meant}".strip()
    hint = f"to keep it, put the text in quotes: {retyped}"
    hint += "\nor, if it is a comment, put two spaces before the # and one after it"
    message = f"'{lost}' is left out, because a # after a space starts a comment"
    return warning("cut-at-hash", message, source.place(cut, cut + len(lost)), hint)


def key_is_no_text(source: FileText, start: int) -> Problem:
    message = "what stands before a colon must be a name, not a list, a group or nothing"
    hint = "write one name before the colon; if the brackets are part of it, put it in quotes"
    return Problem("bad-yaml", message, source.place(start), hint)


def key_without_colon(
    source: FileText, key: range, before: range, parent: Opening
) -> Problem | None:
    """`key` stands in braces with no value, and `before` is the scalar that preceded it."""
    if _COLON.match(source.text, key.stop):
        return None
    if problem := tight_colon(source, key.start, key.stop):
        return problem
    if hint := colon_for_equals(text := source.text[key.start : key.stop]):
        message = f"'{text}' has an = where an entry needs a colon"
        return Problem("missing-colon", message, source.place(key.start, key.stop), hint)
    if before.start <= parent.start:
        return needs_quotes(source, len(source.text[: parent.start].rstrip("{")))
    place = source.place(key.start, key.stop)
    message = f"'{text}' has no colon, so it is not an entry"
    missing = Problem("missing-colon", message, place, "write it as 'name: value'")
    return _split_at_comma(source, before.stop) or missing


def colon_for_equals(text: str) -> str:
    """The hint for `name=value`, which is how the command line has it. Empty for other text."""
    found = re.fullmatch(r"(\w+) *= *([^=\s][^=]*)", text)
    return f"write {found[1]}: {found[2]}" if found else ""


def _split_at_comma(source: FileText, offset: int) -> Problem | None:
    if not (comma := _COMMA.match(source.text, offset)):
        return None
    message = "between brackets every comma ends an entry, so this one cuts the value in two"
    hint = f"{ONE_TO_A_LINE}\nor put the value in quotes; an entry of its own needs a colon"
    return Problem("split-at-comma", message, source.place(comma.end() - 1), hint)
