"""Marked messages, and what the trainer of understanding makes of them."""
