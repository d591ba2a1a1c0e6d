"""What must hold under every Runner, `adk web` and `adk run` included."""
