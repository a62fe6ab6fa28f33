"""What can be picked for a field. `names.py` is the way in."""
