"""What is particular to a language model: its prompts, its batches, its second try and its costs."""
