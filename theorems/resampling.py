"""Resampling and prediction sets."""
