"""Segments: text with its tags beside it."""
