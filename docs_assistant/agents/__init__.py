"""The three agents, their models and plugins, and running one turn."""
