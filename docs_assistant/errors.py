"""Failures that are reported as one line: the cause, then the way out."""


class AssistantError(Exception):
    """Something went wrong that the user did not cause."""

    exit_status = 1


class InputError(AssistantError, ValueError):
    """Wrong input or usage."""

    exit_status = 2


class ModelError(AssistantError):
    """The chat model's provider failed."""


def missing_extra(feature: str, extra: str) -> str:
    """A bare `pip install` would miss the environment that pipx or uv made for the command."""
    return (
        f"{feature} needs the {extra} extra. In a clone, run `scripts/setup {extra}` for its .venv, "
        f'or install ".[{extra}]" again with pipx, uv or pip.'
    )
