"""The meaning of each step, written once over a batch of bouts."""
