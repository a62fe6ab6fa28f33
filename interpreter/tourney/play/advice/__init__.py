"""What a live game can foresee: odds, hints, and how long it will take."""
