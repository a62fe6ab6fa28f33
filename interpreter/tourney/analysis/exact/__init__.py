"""Exact odds, each checked against a sample before it is shown."""
