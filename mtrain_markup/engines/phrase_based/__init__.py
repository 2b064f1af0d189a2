"""Phrase-based engines: all the code that knows Moses's tokens."""
