"""The docs: reading a folder, indexing it and finding the passage that answers. Knows neither ADK nor memory."""
