"""The roster as a sheet of cells, and the ways that rows get into it."""
