"""Rules that load and run, but are probably not what the GM meant. One kind to a module."""
