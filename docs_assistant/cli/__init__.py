"""The `docs-assistant` command. It parses and prints: the work is done by the packages below it."""
