"""The measurements behind the figures in docs/background. Run each as `python -m benchmarks.NAME --help`."""
