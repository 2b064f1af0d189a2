"""Phrase-based engines: what builds a model, and what decodes with it."""
