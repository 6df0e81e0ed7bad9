"""Simulation studies: several methods on shared data, over a grid, with Monte Carlo errors."""
