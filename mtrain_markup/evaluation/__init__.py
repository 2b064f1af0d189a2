"""Scores, significance, reports, grading sheets and synthetic tags."""
