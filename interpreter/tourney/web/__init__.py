"""The library behind a page: the workbench, and the table. Their routes are private."""
