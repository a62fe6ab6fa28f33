"""From a located tree to a ruleset in which every name and type is settled."""
