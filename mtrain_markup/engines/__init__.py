"""What turns a source into its translation."""
