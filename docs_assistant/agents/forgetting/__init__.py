"""A request to forget, for every agent and model: what it means, whether to ask first, and doing it."""
