"""Records what happens in a bout, as events."""
