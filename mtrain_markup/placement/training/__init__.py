"""Learning a placement model from a corpus."""
