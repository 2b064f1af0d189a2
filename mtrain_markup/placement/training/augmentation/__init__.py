"""Variations of a corpus's pairs, which prepare the ranker for other text."""
