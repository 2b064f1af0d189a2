"""Engines over HTTP: one file for each protocol, and the page. It uses the package's public interface alone."""
