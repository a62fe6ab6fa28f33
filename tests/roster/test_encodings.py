"""A short roster's names are read as they were typed, in each encoding that the manual lists."""

import codecs

import pytest

import tourney
from tourney.roster.delimited import sheet_text

WESTERN = ["Zoë", "Þórður", "D’Arcy", "FRANÇOIS", "½ Orc", "Bo™", "«Red» Ralf"]
OTHERS = ["Лев", "Ян", "Łukasz", "Ζωή", "王芳", "№1"]


@pytest.mark.parametrize("name", [*WESTERN, *OTHERS])
def test_unicode_is_never_taken_for_windows_1252(name):
    for text in (name, f"name,str\n{name},13\nBo,\n"):
        saved = [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
        for data in (*saved, codecs.BOM_UTF16_BE + text.encode("utf-16-be")):
            assert sheet_text(data, "field.csv") == (text, False)


@pytest.mark.parametrize("name", WESTERN)
def test_windows_1252_is_known_to_be_a_guess(name):
    assert sheet_text(name.encode("cp1252"), "field.csv") == (name, True)


@pytest.mark.parametrize("data", [b"name\n\x81", b"name\0", "name".encode("utf-16")[:-1]])
def test_what_is_in_none_of_them_is_refused(data):
    with pytest.raises(tourney.TourneyError, match="cannot be read as text"):
        sheet_text(data, "field.csv")
