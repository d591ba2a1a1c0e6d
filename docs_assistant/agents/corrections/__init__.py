"""Saying that an answer is wrong, and the verified answers that put it right."""
