"""The measurements behind the figures in docs/background/results.md.

Run each as `python -m benchmarks.NAME --help`.
"""
