"""JSON Schemas for rule files and for what the commands print."""
