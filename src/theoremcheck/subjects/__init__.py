"""Calling other people's code, wherever it runs. No mathematics."""
