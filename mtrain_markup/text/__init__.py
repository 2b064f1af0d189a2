"""From text to words and back, keeping character offsets."""
