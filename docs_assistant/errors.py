"""Failures that are reported as one line: the cause, then the way out."""


class AssistantError(Exception):
    """Something went wrong that the user did not cause."""

    exit_status = 1


class InputError(AssistantError, ValueError):
    """Wrong input or usage."""

    exit_status = 2


class ModelError(AssistantError):
    """The chat model's provider failed."""
