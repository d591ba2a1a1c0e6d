"""The `docs-assistant` command."""
