"""Faults that show only when trial bouts are fought."""
