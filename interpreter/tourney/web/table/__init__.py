"""`tourney play --web`: the GM's screen, the room's, and each player's phone."""
