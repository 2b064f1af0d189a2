"""The string files of Apple's platforms."""
