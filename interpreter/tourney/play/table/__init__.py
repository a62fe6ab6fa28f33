"""A game on several screens at once, with the bouts of a round side by side."""
