"""What a handful of dice comes to, and how thrown dice are kept for later steps."""
