"""From proposed places to output that is nested and spaced as its source."""
