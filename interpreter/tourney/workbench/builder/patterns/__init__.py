"""What a new thing starts from: a pattern, or a copy of its neighbour."""
