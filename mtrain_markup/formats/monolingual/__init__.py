"""Files in one language, each beside its translation."""
