"""Correcting translations in their files, for the editor in the browser. `session.Review` is the way in."""
