"""How files are written, and which are never written over."""
