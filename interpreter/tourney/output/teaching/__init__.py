"""The rules in a few short lines, for a player who has not read them."""
