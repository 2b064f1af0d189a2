"""Engines over HTTP: one file for each protocol, and the page. It uses the public names and the process pool."""
