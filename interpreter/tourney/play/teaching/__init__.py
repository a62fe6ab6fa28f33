"""What a player is told of the rules: what an answer would mean, and afterwards why."""
