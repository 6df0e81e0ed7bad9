"""Whether an implementation is right: exact answers, everyday inputs, stress and diagnosis."""
