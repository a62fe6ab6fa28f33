"""Works out a run of steps, or a loop, once for all the rows that it cannot tell apart."""
