"""`run(request)`: from what a user asks to be verified, to its record."""
