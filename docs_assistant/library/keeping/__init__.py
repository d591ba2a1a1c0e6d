"""Fetching a set and then indexing it: for someone who waits, or in the background."""
