"""Dependent data."""
