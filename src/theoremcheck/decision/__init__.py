"""Numbers in, verdict out: intervals, sequential looks and the guard against heavy tails."""
