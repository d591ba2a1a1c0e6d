"""The on-call journal."""
