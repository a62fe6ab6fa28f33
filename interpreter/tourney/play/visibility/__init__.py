"""What each viewer of a live game is given. Whatever is shown of a game is read from a `View`."""
