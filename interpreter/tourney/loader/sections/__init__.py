"""Reads the sections of a rule file other than its steps."""
