"""The first screen: what can be opened, and what a new file starts as."""
