"""The list of checks that both pytest and the command line run."""
