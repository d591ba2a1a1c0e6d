"""Docs sets: which ones a user has added, and the copies of them that are kept on this machine."""
