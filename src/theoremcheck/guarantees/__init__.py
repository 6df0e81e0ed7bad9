"""Code that has no right answer, but makes a promise: tests, intervals, samplers, posteriors."""
