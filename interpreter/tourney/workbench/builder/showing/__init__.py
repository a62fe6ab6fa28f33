"""What the builder shows: its cards, dials and grids, and the problems on them."""
