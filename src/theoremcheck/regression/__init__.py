"""Regression: its problems and right answers, and the checks that set a fit beside them."""
