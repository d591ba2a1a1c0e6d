"""Choosing the words of a passage that answer, and setting them as Markdown."""
