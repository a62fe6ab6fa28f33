"""`tourney serve`: house rules and rosters in a browser, for this machine alone."""
