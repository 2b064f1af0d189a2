"""Running Moses, fast_align and their companions: the only code that starts processes."""
