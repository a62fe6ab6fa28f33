"""Entrants: read from files, typed in place or named at random."""
