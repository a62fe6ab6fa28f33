"""A game as a function of its set-up and its entries."""
