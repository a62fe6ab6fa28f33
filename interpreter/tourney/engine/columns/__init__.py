"""Many bouts at once, as columns of numbers, and arithmetic on them."""
