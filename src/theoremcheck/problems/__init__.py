"""A fit to be made, whoever makes it, and arithmetic precise enough to know its answer."""
