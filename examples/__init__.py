"""The examples, which the workbench offers wherever tourney is installed."""
