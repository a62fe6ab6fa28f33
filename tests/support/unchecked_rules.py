"""Loads rules with only names and types checked, so that a test can meet a fault in a bout."""

from pathlib import Path

import tourney
from tourney.loader.reading import read
from tourney.loader.source.files import only_reading, readings_of


def source_of(data, file, folder=Path()):
    """The source of a rule file that is not on the disk."""
    return only_reading(readings_of(data, file, folder / file, None))


def load_bytes(data, file, options=None):
    return read(source_of(data, file), options)


def as_rules(ruleset):
    return tourney.Rules(None, {}, (), ruleset)
