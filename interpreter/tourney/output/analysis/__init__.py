"""Odds, comparisons, best play and checks as documents."""
