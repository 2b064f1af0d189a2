"""Messages in YAML, as Rails, Symfony, Hugo and others keep them."""
