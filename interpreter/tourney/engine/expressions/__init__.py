"""The meaning of an expression, worked out for every bout of a batch at once."""
