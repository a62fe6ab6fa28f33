"""What a change to the rules does to the odds."""
