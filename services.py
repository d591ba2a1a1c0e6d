"""`adk web .` imports this before any agent, which is early enough to offer it the `docs-assistant://` services."""

import docs_assistant.agent  # noqa: F401
