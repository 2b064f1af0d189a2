"""The files that segments come in."""
