"""The ways to run checks: under pytest, in this process, on several cores, or on a cluster."""
