"""Tag placement learned from the tagged pairs of a corpus."""
