"""What a program reads and writes, and the rewrites that this allows."""
