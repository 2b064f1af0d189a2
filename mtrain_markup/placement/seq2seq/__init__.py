"""Placing tags by a Transformer that writes the tagged target: the Seq2Seq systems of Zenkel et al. (2021)."""
