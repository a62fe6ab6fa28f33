"""One phase of a bout as a game: where it lies, its tree, and the strategies that solve it."""
