"""Finds a rule file and its parents, and merges them into one tree."""
