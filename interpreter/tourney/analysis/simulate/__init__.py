"""Odds from many seeded trials of a bout, a tournament or a festival."""
