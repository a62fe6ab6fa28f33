"""Files that travel together, as a zip or as a link."""
