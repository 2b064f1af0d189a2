"""CommonMark, with GitHub's tables and strikethrough."""
