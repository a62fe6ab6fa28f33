"""Each edit, as a change to the whole rules. `edits.py` is the way in."""
