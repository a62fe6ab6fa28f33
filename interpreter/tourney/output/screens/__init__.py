"""What the GM's screen, the room's and a player's phone show of a live game, as plain data."""
