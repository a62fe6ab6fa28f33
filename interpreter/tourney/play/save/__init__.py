"""A game on the disk."""
