"""Training and translating with the real Moses."""
