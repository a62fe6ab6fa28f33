"""The rule files that ship with tourney."""
