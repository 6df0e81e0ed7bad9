"""The figures of the theorems, one file a chapter."""
