"""A terminal assistant that answers from a team's docs and remembers its users.

Importing the package costs nothing: ADK is loaded when `DatabaseMemoryService` is first used.
"""

__version__ = "2.0.0"
__all__ = ["DatabaseMemoryService"]

TYPE_CHECKING = False  # spares every command the import of `typing`
if TYPE_CHECKING:
    from docs_assistant.agents.memory_service import DatabaseMemoryService


def __getattr__(name: str) -> object:
    if name == "DatabaseMemoryService":
        from docs_assistant.agents.memory_service import DatabaseMemoryService

        return DatabaseMemoryService
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
