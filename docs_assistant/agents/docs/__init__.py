"""The docs agent: cited answers for the version that the user runs."""
