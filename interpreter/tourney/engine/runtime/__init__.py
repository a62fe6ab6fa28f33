"""Compiles steps to a program of instructions, and runs it."""
