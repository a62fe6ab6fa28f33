"""A live tournament: a journal of what was typed, and the game that follows from it."""
