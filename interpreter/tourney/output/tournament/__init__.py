"""Tournaments and festivals as documents."""
