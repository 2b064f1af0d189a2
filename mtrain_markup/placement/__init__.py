"""Putting tags into translated text."""
