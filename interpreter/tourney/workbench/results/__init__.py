"""What the rules on the page come to: odds, a sample bout, a tournament or a game."""
