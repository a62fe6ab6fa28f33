import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tourney import limits
from tourney.limits import FILE_BYTES
from tourney.problems import Place, TourneyError
from tourney.syntax.yaml import builder
from tourney.syntax.yaml.loaders import PythonLoader
from tourney.syntax.yaml.reader import file_bytes, read_bytes
from tourney.syntax.yaml.tree import Scalar, Sequence


@pytest.fixture(autouse=True, params=[builder.LOADER, PythonLoader], ids=["fastest", "python"])
def _either_parser(request, monkeypatch):
    monkeypatch.setattr(builder, "LOADER", request.param)


def read(text):
    return read_bytes(text if isinstance(text, bytes) else text.encode(), "house.yaml")


def bare(node):
    if isinstance(node, Scalar):
        return node.text
    if isinstance(node, Sequence):
        return [bare(item) for item in node.items]
    return {key: bare(entry.value) for key, entry in node.entries.items()}


def faults(text):
    with pytest.raises(TourneyError) as caught:
        read(text)
    return caught.value.problems


def underlined(place):
    return place.quote[place.column - 1 :][: place.width]


def test_every_scalar_stays_text():
    document = read("no: on\n010: 3:1\nday: 2018-02-30\nnull: ~\n4-7: [9+, -7 to -1]\n")
    assert bare(document.root) == {
        "no": "on",
        "010": "3:1",
        "day": "2018-02-30",
        "null": "~",
        "4-7": ["9+", "-7 to -1"],
    }
    assert document.warnings == ()


def test_nodes_know_where_they_were_typed():
    root = read("é𝔸: 1\nsteps:\n  say: 'hi'  # greet\n  none:\nlevel:\n- a\nflow: [b, c]\n").root
    steps = root.get("steps")
    assert steps.place == Place("house.yaml", 3, 3, 3, "  say: 'hi'  # greet")
    assert steps.get("say").place == Place("house.yaml", 3, 8, 4, "  say: 'hi'  # greet")
    assert steps.get("say").quoted
    empty = steps.get("none")
    assert (empty.text, empty.quoted, underlined(empty.place)) == ("", False, "none")
    assert root.get("level").place == Place("house.yaml", 6, 1, 1, "- a")
    assert underlined(root.get("flow").place) == "[b, c]"


@pytest.mark.parametrize(
    ("typed", "line", "column"),
    [
        ("force > fault", 1, 15),
        ("'it''s a fault'", 1, 16),
        ('"\\"\\u00e9\\t\\x20\\\\ fault"', 1, 25),
        ('"one \\\n  two fault"', 2, 7),
        ("force >\n\n     2 * fault", 3, 10),
        (">-  # no fault here\n  force >\n    2\n\n  * fault\n", 5, 5),
        ("|\n  force\n  fault\n", 3, 3),
        ("&mark a fault", 1, 15),
    ],
)
def test_an_offset_maps_back_to_the_file(typed, line, column):
    scalar = read(f"when: {typed}").root.get("when")
    start = scalar.text.index("fault")
    place = scalar.place_of(start, start + 5)
    assert (place.line, place.column, underlined(place)) == (line, column, "fault")
    end = scalar.place_of(len(scalar.text), len(scalar.text))
    assert (end.line, end.column) == (line, column + 5)


@given(st.text("ab '\"\\\n\té#:", max_size=40), st.sampled_from([None, "'", '"', "|", ">"]))
def test_every_letter_maps_back_to_itself(text, style):
    typed = yaml.dump({"say": f"a{text}"}, default_style=style, width=12, indent=2)
    try:
        scalar = read(typed).root.get("say")
    except TourneyError:
        return
    for offset, letter in enumerate(scalar.text):
        if letter in "ab#:":
            assert underlined(scalar.place_of(offset, offset + 1)) == letter


@pytest.mark.parametrize(
    "text",
    [
        ">3",
        "> 3",
        ">= 10",
        "! hit",
        "!= 3",
        "Hit: 5",
        "He says:",
        "*crash*",
        "*crash goes the door",
        "'Tis a hit",
        "{name} wins",
        "{name}",
        "{{name}}",
        '"a b" in x',
        "[x] y",
        "@everyone look",
        "`code` word",
        "- a dash",
        "% of hits",
        "| bar",
    ],
)
def test_text_that_needs_quotes_is_shown_with_them(text):
    (problem,) = faults(f"step:\n  say: {text}  # note\n  then: it's over\nlast: 1\n")
    assert (problem.code, problem.place.line) == ("needs-quotes", 2)
    assert underlined(problem.place) == text
    mended = problem.hint.split("in quotes: ")[1].splitlines()[0]
    assert bare(read(mended).root) == {"say": text}


@pytest.mark.parametrize(
    ("text", "code", "line", "column", "words"),
    [
        ("when: ! hit", "needs-quotes", 1, 7, "when: not hit"),
        ("when: >3\nsay: x", "needs-quotes", 1, 7, "when: total > 3"),
        ("a: {when: >3, b: 1}", "needs-quotes", 1, 11, 'a: {when: ">3", b: 1}'),
        ("a: 'Tis\nb: the riders'\n", "needs-quotes", 1, 4, 'a: "\'Tis"'),
        ('a: "hello\nb: 1\n', "needs-quotes", 1, 4, 'a: "hello"'),
        ('a: "C:\\dir"', "needs-quotes", 1, 7, "backslash"),
        ("a: {when: max(a, b) > 3}", "split-at-comma", 1, 16, "block style"),
        ("a: {say: Hit, and hard}", "split-at-comma", 1, 13, "block style"),
        ("a: [max(a, b), c]", "split-at-comma", 1, 10, "block style"),
        ("a: {when: x in [a, b]}", "bad-yaml", 1, 16, "block style"),
        ("a: [b, c\nd: 1\ne: 2\n", "bad-yaml", 1, 4, "never closed"),
        ("a:\n  • b\n  • c\n", "bad-character", 2, 3, "bullet"),
        ("a:\n  - b\n  – c\nd: 1\n", "bad-character", 3, 3, "en dash"),
        ("a:\n  * b\n", "bad-character", 2, 3, "- b"),
        ("a: b\x07", "bad-character", 1, 5, "U+0007"),
        ("a:\n\tb: 1\n", "bad-indent", 2, 1, "tab"),
        ("a:\n  b: 1\n\tc: 1\n", "bad-indent", 3, 1, "tab"),
        ("a:\n\xa0\xa0b: 1\n", "bad-indent", 2, 1, "no-break space"),
        ("a:\n    b: 1\n  c: 2\n", "bad-indent", 3, 3, "0 or 4 spaces"),
        ("a:\n  b: 1\n   c: 2\n", "bad-indent", 3, 4, "indent it by 2 spaces"),
        ("- a: 1\n b: 2\n", "bad-indent", 2, 2, "indent it by 2 spaces"),
        ("a:\n  - b\n   - c\n", "bad-indent", 3, 4, "dash on line 2"),
        ("a:\n  - b\n  c: 1\n", "bad-indent", 3, 3, "has no dash"),
        ("a:\n  b:1\n", "missing-space", 2, 4, "write b: 1"),
        ("a: 1\nb:2\nc: 3\n", "missing-space", 2, 2, "write b: 2"),
        ("- a:\xa01\n  b: 2\n", "missing-space", 1, 4, "write a: 1"),
        ("```yaml\na: 1\n```\n", "bad-yaml", 1, 1, "delete each line"),
        ("a: {b:1, c: 2}", "missing-space", 1, 6, "write b: 1"),
        ("a:\xa01\nb: 2\n", "missing-space", 1, 2, "no-break space"),
        ("a:\n  -b\n  -c\n", "missing-space", 2, 3, "write - b"),
        ("a: 1\nname The Race\nc: 3\n", "missing-colon", 2, 1, "name: The Race"),
        ("a:\n  laps 2\n  c: 3\n", "missing-colon", 2, 3, "laps: 2"),
        ("a: 1\noptions\n  c: 3\n", "missing-colon", 2, 1, "write options:"),
        ("a: 1\nlaps = 2\n", "missing-colon", 2, 1, "write laps: 2"),
        ("a: 1\n---\nb: 2\n", "bad-yaml", 2, 1, "second document"),
        ("a: 1\n[b, c]: 2\n", "bad-yaml", 2, 1, "must be a name"),
        ("a: &x {b: 1}\nc:\n  <<: *x\n", "bad-yaml", 3, 3, "merge"),
        ("a: &x [*x]\n", "needs-quotes", 1, 8, "copy"),
        ("a: 1\nname: Caf\xe9\n".encode("cp1252"), "bad-encoding", 2, 10, "UTF-8"),
        ("{\\rtf1\\ansi a: 1}", "bad-encoding", 0, 0, "rich text"),
        ("", "empty-file", 0, 0, "empty"),
        ("---\n# only a comment\n", "empty-file", 0, 0, "empty"),
    ],
)
def test_a_mistake_is_named_where_it_was_made(text, code, line, column, words):
    (problem,) = faults(text)
    assert (problem.code, problem.place.line, problem.place.column) == (code, line, column)
    assert words in f"{problem.message} {problem.hint}"


def test_every_duplicate_key_is_reported_with_both_lines():
    first, second = faults("a: 1\nb:\n  c: 1\n  'c': 2\na: 3\n")
    assert (first.code, first.place.line, second.place.line) == ("duplicate-key", 4, 5)
    assert "lines 3 and 4" in first.message
    assert "lines 1 and 5" in second.message


@pytest.mark.parametrize("text", ["Rider #1 wins", "#1 wins", "go #team"])
def test_text_cut_at_a_hash_is_a_warning(text):
    (problem,) = read(f"say: {text}\n").warnings
    assert (problem.code, problem.severity) == ("cut-at-hash", "warning")
    assert f'say: "{text}"' in problem.hint


@pytest.mark.parametrize(
    "text",
    [
        "say: a hit  # comment",
        "roll: 3d10 # 3 dice",
        "laps: 2 #comment",
        "say: 'Rider #1' #quoted",
        "steps: #1 first\n  a: b",
        "when:\n  -bonus > 2\n  - 1",
        "say: |\n  • one: two\n  \tthree",
        "link:\n  https://example.org",
        "a: {b: , c: 1}",
        "say: 'one\n  two: three'",
    ],
)
def test_sound_yaml_is_left_alone(text):
    document = read(text)
    assert document.warnings == ()
    assert bare(document.root) == yaml.load(text, yaml.BaseLoader)


def test_an_ampersand_that_nothing_copies_is_a_warning():
    (problem,) = read("say: &c and so on\n").warnings
    assert underlined(problem.place) == "&c"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_give_the_same_tree(encoding, ending):
    root = read("a: é\n\t\nb: |\n  x\n  y\nc: d\n".replace("\n", ending).encode(encoding)).root
    assert bare(root) == {"a": "é", "b": "x\ny\n", "c": "d"}
    assert root.get("c").place == Place("house.yaml", 6, 4, 1, "c: d")


def test_an_alias_copies_its_anchor():
    document = read("a: &kit [x, y]\nb: *kit\nc: &n 3\nd: *n\n")
    assert bare(document.root) == {"a": ["x", "y"], "b": ["x", "y"], "c": "3", "d": "3"}
    assert document.warnings == ()


def chain(links, copies):
    lines = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * copies)}]" for n in range(links))
    return "\n".join(["a0: &a0 [x]", *lines])


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("a: " + "x" * limits.FILE_BYTES, "200 KB"),
        (chain(links=12, copies=9), "200 KB"),
        (chain(links=60, copies=1), "40 levels"),
        ("[" * 5000, "40 levels"),
        ("a: " + "[" * 5000 + "]" * 5000, "40 levels"),
        ("a: " + "{a: " * 5000, "40 levels"),
        ("- " * 5000, "40 levels"),
        ("[" * 41 + "]" * 41, "40 levels"),
    ],
    ids=range(8),
)
def test_a_limit_is_named(text, limit):
    (problem,) = faults(text)
    assert problem.code == "limit"
    assert limit in problem.message


def test_nesting_up_to_the_limit_is_read():
    text = "[" * 40 + "]" * 40
    assert bare(read(text).root) == json.loads(text)


def read_file(path, shown_as="file"):
    return read_bytes(file_bytes(path, shown_as, FILE_BYTES), shown_as)


def test_a_file_is_shown_under_the_name_given(tmp_path):
    (tmp_path / "house.yaml").write_text("a: 1\n")
    assert read_file(tmp_path / "house.yaml", "house").root.place.file == "house"


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("hose.yaml", "missing-file", "house.yaml'?"),
        ("house.yaml/inside.yaml", "missing-file", "no such file"),
        (".", "unreadable-file", "folder"),
    ],
)
def test_a_path_that_is_no_file(tmp_path, name, code, words):
    (tmp_path / "house.yaml").write_text("a: 1\n")
    with pytest.raises(TourneyError) as caught:
        read_file(tmp_path / name)
    (problem,) = caught.value.problems
    assert problem.code == code
    assert words in f"{problem.message} {problem.hint}"


def test_a_file_that_may_not_be_opened(monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(TourneyError, match="cannot be read: permission denied"):
        read_file(Path("house.yaml"))


PIECES = [*"ab3 \n\t'\"\\[]{},:#-?!&*>|%@•é", ": ", "- ", "\n  ", "a: ", "&a ", "*a", "---", "\\U"]


@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode))
def test_any_bytes_give_a_tree_or_a_located_error(data):
    try:
        document = read(data)
        places = [document.root.place, *(problem.place for problem in document.warnings)]
    except TourneyError as refusal:
        places = [problem.place for problem in refusal.problems if problem.code != "empty-file"]
    for place in places:
        assert place.file == "house.yaml"
        assert place.line >= 1
        assert 1 <= place.column <= len(place.quote) + 1


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (
            "a: {ask: Who goes? Say ? now, b: [why?]}",
            {"a": {"ask": "Who goes? Say ? now", "b": ["why?"]}},
        ),
        ('{\n\t"a": [\n\t\t"b\tc"\n\t]\n}', {"a": ["b\tc"]}),
        ("a:\tb\tc\t# why\nd: 1\t\n", {"a": "b\tc", "d": "1"}),
    ],
)
def test_both_parsers_take_tabs_between_words_and_questions_in_brackets(text, meant):
    assert bare(read_bytes(text.encode(), "a.yaml").root) == meant
