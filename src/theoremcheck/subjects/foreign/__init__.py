"""Functions that live in another program: in R, or behind a command."""
