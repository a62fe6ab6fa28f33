"""What a journal holds: a class for each kind of entry, which says what it does to the game."""
