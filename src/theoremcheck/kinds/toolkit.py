"""What a kind's file is written with, here or in another package."""

from theoremcheck.regression.toolkit import *  # noqa: F403
