"""Placing tags by word links, without learning from tagged pairs."""
