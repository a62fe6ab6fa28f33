"""Reads the steps of a bout."""
