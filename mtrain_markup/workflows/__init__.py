"""Whole jobs: training, translating and the others that the commands run."""
