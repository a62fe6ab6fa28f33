"""Works out the likely typing mistake when PyYAML cannot parse a file.

    options:
      tilts 3          <- the mistake: no colon
      lances: 2        <- where the parser stops

The parser often stops some lines after the mistake, so its own message would mislead. `explain`
tries one diagnosis after another, and here reports that line 2 has no colon. It goes mainly by the
text and the parser's position, since the C and Python parsers word their errors differently.
"""

import re
import unicodedata
from typing import NamedTuple

import yaml

from tourney import limits
from tourney.problems import Place, Problem
from tourney.spelling import plural, series
from tourney.syntax.yaml.quoting import ONE_TO_A_LINE, needs_quotes, open_quotation
from tourney.syntax.yaml.text import FileText, Line

_PARTS = re.compile(r""" *(?:- +)*(?P<key>(?:"[^"]*"|'[^']*'|[^\s'"\[{#][^#]*?):(?:[ \t]+|$))?""")
_BULLET = re.compile(r"[•◦▪▫‣⁃·●○■□►▸➢✓]\s*|[*+–—−][ \t]+(?=[^\s\d])")
_TIGHT_COLON = re.compile(r"([^\W\d][\w-]*):(?=[^ \t\n/\\])")


class Opening(NamedTuple):
    """A list or mapping that has begun and not yet ended."""

    start: int
    indent: int
    is_list: bool
    in_brackets: bool


class _Failure(NamedTuple):
    """Where the parser gave up, as offsets into the text."""

    begun: int
    """The start of the token that it was reading."""
    stop: int
    context: str
    """PyYAML's words for what it was doing, such as "while scanning a simple key"."""


def explain(source: FileText, fault: Exception, opened: list[Opening], last: range) -> Problem:
    """The likely mistake. `last` is the span of the last scalar that the parser could read."""
    failure = _failure(source, fault, last)
    # The C scanner looks ahead, and may give up on deep brackets before it has reported any.
    unread = source.text[last.stop : failure.stop]
    if sum(map(unread.count, "[{")) - sum(map(unread.count, "]}")) > limits.NESTING:
        return too_deep(source.place(failure.stop))
    if "quoted scalar" in failure.context:
        return _in_quotation(source, failure.begun, failure.stop)
    if brackets := [opening for opening in opened if opening.in_brackets]:
        return _in_brackets(source, brackets, failure.stop)
    return _tab(source, failure.stop) or _in_block(source, failure, opened, last)


def _failure(source: FileText, fault: Exception, last: range) -> _Failure:
    stop, context = last.stop, ""
    if isinstance(fault, yaml.MarkedYAMLError) and fault.problem_mark:
        stop, context = fault.problem_mark.index, fault.context or ""
    stop = begun = min(stop, len(source.text))
    if isinstance(fault, yaml.scanner.ScannerError) and fault.context_mark:
        begun = min(fault.context_mark.index, stop)
    return _Failure(begun, stop, context)


def _tab(source: FileText, stop: int) -> Problem | None:
    """The problem with a tab at `stop`, or in the indentation of that line."""
    line = source.line_at(stop)
    if in_indent := re.match(r"[ -]*\t", line.text):
        offset = line.start + in_indent.end() - 1
    elif source.text[stop : stop + 1] == "\t":
        offset = stop
    else:
        return None
    message = "there is a tab here, and YAML lines things up with spaces only"
    hint = "replace each tab with spaces; two for each level of indentation will do"
    return Problem("bad-indent", message, source.place(offset), hint)


def _in_block(source: FileText, failure: _Failure, opened: list[Opening], last: range) -> Problem:
    """The likely mistake in ordinary indented lines, outside any quotes or brackets."""
    begun, stop, context = failure
    line = source.line_at(begun)
    if line.text.startswith("```"):
        message = "``` marks code in a chat or on a web page, and is no part of the file"
        return _on_whole_line(
            source, line, "bad-yaml", message, "delete each line that starts with ```"
        )
    if "simple key" in context:
        return _without_colon(source, line)
    if last.start < line.start <= last.stop and source.text[last.start] not in "'\"|>":
        return _run_on_text(source, source.line_at(last.start), line)
    if problem := bullet(source, line.first):
        return problem
    at_start = begun <= line.first and "scanning" not in context
    if at_start and (problem := _misaligned(source, line, opened)):
        return problem
    parts = _parts(line.text)
    value = line.text[parts.end() :]
    if value and not value.startswith(":") and not _parses(line.text):
        starts_oddly = line.text[line.indent] in "*>|!&%@`"
        return needs_quotes(source, line.first if starts_oddly else line.start + parts.end())
    hint = "write each entry as 'name: value', and line it up with the entries it belongs with"
    return Problem("bad-yaml", "this cannot be read as YAML", source.place(stop), hint)


def too_deep(place: Place) -> Problem:
    return Problem("limit", f"this is nested past the limit of {limits.NESTING} levels", place)


def bullet(source: FileText, start: int) -> Problem | None:
    """The problem with a word processor's bullet at `start`, if there is one."""
    if not (found := _BULLET.match(source.text, start)):
        return None
    mark, line = found[0][0], source.line_at(start)
    message = f"'{mark}' ({unicodedata.name(mark).lower()}) does not start a list item in YAML"
    hint = f"start each item with a hyphen and a space: - {source.text[found.end() : line.end]}"
    return Problem("bad-character", message, source.place(start), hint)


def tight_colon(source: FileText, start: int, end: int) -> Problem | None:
    """The problem with `name:value` at `start`, if that is what stands there."""
    if not (found := _TIGHT_COLON.match(source.text, start, end)):
        return None
    value = source.text[found.end() : min(end, source.line_at(start).end)]
    message = f"there is no space after '{found[0]}', so the name and its value run together"
    if value[0].isspace():
        message = f"a {unicodedata.name(value[0], 'control').lower()} follows '{found[0]}', "
        message += "where YAML needs an ordinary space"
    hint = f"write {found[0]} {value.strip()}"
    return Problem("missing-space", message, source.place(found.end() - 1), hint)


def tight_dash(source: FileText, start: int) -> Problem:
    """The problem with `-item` at `start`."""
    hint = f"write - {source.text[start + 1 : source.line_at(start).end].strip()}"
    message = "there is no space after this dash, so it does not start a list item"
    return Problem("missing-space", message, source.place(start), hint)


def _parts(text: str) -> re.Match[str]:
    """Matches a line's indentation, dashes and key. The value starts where the match ends."""
    found = _PARTS.match(text)
    assert found
    return found


def _parses(text: str) -> bool:
    try:
        # Only the start is parsed, to stay quick on a very long line of brackets.
        list(yaml.parse(text[:500], yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, OverflowError):
        return False
    return True


def _on_whole_line(source: FileText, line: Line, code: str, message: str, hint: str) -> Problem:
    return Problem(code, message, source.place(line.first, line.end), hint)


def _in_quotation(source: FileText, begun: int, stop: int) -> Problem:
    line = source.line_at(begun)
    text = source.text[begun : line.end].rstrip()
    backslash = source.text.rfind("\\", max(begun, stop - 2), stop + 1)
    if text[:1] == '"' and backslash >= 0:
        message = "between double quotes a backslash starts a special code, and this is not one"
        hint = "type the backslash twice, or use single quotes around the text"
        return Problem("needs-quotes", message, source.place(backslash, backslash + 2), hint)
    return open_quotation(source, begun)


def _in_brackets(source: FileText, brackets: list[Opening], stop: int) -> Problem:
    outer, inner = brackets[0], brackets[-1]
    line, stopped = source.line_at(outer.start), source.line_at(stop)
    opener, closer = "[]" if inner.is_list else "{}"
    rest = source.text[outer.start :]
    if rest.count(opener) > rest.count(closer):
        unclosed = [each for each in brackets if source.text[each.start] == opener] or brackets
        place = source.place(unclosed[-1].start)
        hint = f"add {closer} after its last entry or, if this is text, put all of it in quotes"
        return Problem("bad-yaml", f"this {opener} is never closed", place, hint)
    found = source.text[stop : stop + 1].strip()
    if found and found in "*>|%@`":
        return needs_quotes(source, stop, in_brackets=True)
    message = f"{repr(found) if found else 'this'} cannot stand here, between {opener} and {closer}"
    hint = "put a comma between entries, and quotes around text that holds any of , : [ ] { } ?"
    if line.number == stopped.number and _parts(line.text)["key"]:
        hint += f"\nor {ONE_TO_A_LINE}"
    return Problem("bad-yaml", message, source.place(stop), hint)


def _without_colon(source: FileText, line: Line) -> Problem:
    text = line.text.partition(" #")[0].strip()
    if problem := bullet(source, line.first) or tight_colon(source, line.first, line.end):
        return problem
    if re.match(r"-[^\d\s-]", text):
        return tight_dash(source, line.first)
    below = source.line_at(line.end + 1)
    if found := re.fullmatch(r"([\w -]*\w) *[=;：] *([^=].*|)", text):
        hint = f"write {found[1]}: {found[2]}".rstrip()
    elif below.indent > line.indent or " " not in text:
        hint = f"write {text}:"
    else:
        meant = text.replace(" ", ": ", 1) if text[0].isalpha() else "name: value"
        hint = f"write it like {meant}\nor, if it carries on from the line above, indent it further"
    message = "this line has no colon, so it is not a 'name: value' entry"
    return _on_whole_line(source, line, "missing-colon", message, hint)


def _run_on_text(source: FileText, first: Line, line: Line) -> Problem:
    """Unquoted text began on `first`, and ran into a colon on `line`."""
    parts = _parts(first.text)
    if not parts["key"] and parts.end() == first.indent:
        return _without_colon(source, first)
    if not parts["key"] and (problem := tight_colon(source, first.start + parts.end(), first.end)):
        return problem
    if not parts["key"] or first.text[parts.end() :].strip():
        message = f"this line is indented as if it carried on the value on line {first.number}"
        if parts["key"]:
            hint = f"if it is an entry of its own, indent it by {_spaces([parts.start('key')])}"
        else:
            hint = f"if it belongs under line {first.number}, that line needs a colon"
        hint += "\nor, if it is more of the same text, put the whole text in quotes"
        return _on_whole_line(source, line, "bad-indent", message, hint)
    return _without_colon(source, source.line_at(first.end + 1))


def _misaligned(source: FileText, line: Line, opened: list[Opening]) -> Problem | None:
    """The problem with `line`, if its indentation or its dash does not fit the open blocks."""
    if not line.text.strip():
        return None
    is_item = line.text[line.indent :][:2].strip() == "-"
    levels = sorted({each.indent for each in opened if each.is_list == is_item})
    if any(each.indent == line.indent for each in opened) and line.indent not in levels:
        if is_item:
            message = "this list item stands among 'name: value' entries"
            hint = "remove the dash, or put the item under a name that has no other value"
        else:
            message = "this line stands among the items of a list, and has no dash"
            hint = "start it with a dash and a space, or line it up with the entry it belongs with"
        return _on_whole_line(source, line, "bad-indent", message, hint)
    if line.indent in levels or not _parses(line.text):
        return None
    near = _nearest_indents(source, line, levels, is_item)
    if not near:
        return None
    message = f"this line is indented by {_spaces([line.indent])}, which lines up with nothing"
    hint = f"indent it by {_spaces(near)}, like the lines it belongs with"
    return _on_whole_line(source, line, "bad-indent", message, hint)


def _nearest_indents(source: FileText, line: Line, levels: list[int], is_item: bool) -> list[int]:
    """The valid indentations just below and just above that of `line`."""
    # `levels` lacks the block just above, which the parser has closed but is likeliest to be meant.
    above = [text for text in source.text[: line.start].split("\n") if text.strip()[:1] not in "#"]
    if above:
        parts = _parts(above[-1])
        indent = len(above[-1]) - len(above[-1].lstrip())
        levels = [*levels, parts.start("key") if parts["key"] and not is_item else indent]
    less = [level for level in levels if level < line.indent]
    more = [level for level in levels if level > line.indent]
    return [*sorted(less)[-1:], *sorted(more)[:1]]


def _spaces(counts: list[int]) -> str:
    """`1 space`, or `2 or 4 spaces`."""
    noun = "space" if counts == [1] else plural("space")
    return f"{series(map(str, counts), 'or')} {noun}"
