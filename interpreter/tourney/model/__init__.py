"""A checked ruleset, as frozen data. Nothing here reads files or rolls dice."""
