"""Worked examples: reading them, running them, and making one from a bout."""
