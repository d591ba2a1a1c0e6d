"""The trainer of what tells whether two questions are the same."""
