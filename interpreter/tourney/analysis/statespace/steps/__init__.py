"""Takes weighted rows through instructions: splits them at each roll, and merges like ones."""
