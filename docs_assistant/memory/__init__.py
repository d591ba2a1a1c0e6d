"""What is kept about a user: episodes, facts and notes. Knows neither ADK nor the docs."""
