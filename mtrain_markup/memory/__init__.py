"""Approved translations: storing them, finding them, and fitting them to a new source."""
