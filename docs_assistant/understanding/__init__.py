"""From a message to its `Interpretation`. Knows neither ADK nor the stores."""
