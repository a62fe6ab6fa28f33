"""Loads rules with only names and types checked, so that a test can meet a fault in a bout."""

import tourney
from tourney.loader.reading import read
from tourney.loader.source.files import source_of


def load_bytes(data, file, options=None):
    return read(source_of(data, file), options)


def as_rules(ruleset):
    return tourney.Rules(None, {}, (), ruleset)
