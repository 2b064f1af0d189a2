"""Sets of tagged pairs from projects that no built-in ranker or lexicon has learned from."""
