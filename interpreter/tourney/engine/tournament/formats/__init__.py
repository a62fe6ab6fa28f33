"""A module for each tournament format, and what some of them share. `registry.py` lists them."""
