"""Tabletop contests as rule files."""
