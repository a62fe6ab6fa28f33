"""Drivers supply the dice and decisions that instructions ask for."""
