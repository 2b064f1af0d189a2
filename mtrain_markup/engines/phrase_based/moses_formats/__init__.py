"""The text that Moses's programs read and write."""
