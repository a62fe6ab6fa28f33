"""A bout's events in words."""
