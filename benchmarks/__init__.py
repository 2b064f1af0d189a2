"""Measurements behind docs/results.md and docs/speed.md. Run each as `python -m benchmarks.NAME --help`."""
