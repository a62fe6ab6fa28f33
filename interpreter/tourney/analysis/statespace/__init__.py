"""Finds every state that a bout can reach, with its chance. Exact odds and best play use it."""
