"""What people ask of a live game: a class for each command, typed or filled in as a form."""
