"""All that stands between a turn and a chat model."""
