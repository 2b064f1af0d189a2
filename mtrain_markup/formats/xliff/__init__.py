"""XLIFF, its dialects and its inline codes."""
