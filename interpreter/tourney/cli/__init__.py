"""The tourney command."""
