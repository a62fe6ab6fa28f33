"""Resolves the names in an expression, and checks its types."""
