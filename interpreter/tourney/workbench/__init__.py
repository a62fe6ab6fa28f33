"""Rules and rosters as they stand in the workbench, whether or not they are saved or valid."""
