"""What one command works with. Each part is opened when first needed, and none of them loads ADK."""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from docs_assistant import settings as settings_module
from docs_assistant.folders import private_folder
from docs_assistant.notices import Progress, no_progress
from docs_assistant.settings import Settings

if TYPE_CHECKING:
    from docs_assistant.inference.embeddings import Embeddings
    from docs_assistant.library.library import Library
    from docs_assistant.memory.store import Memory

PLUGIN = "resources"

ToolContext = Any
"""ADK's `ToolContext`, for tools whose signatures are read without loading ADK."""


class Resources:
    def __init__(self, settings: Settings, progress: Progress = no_progress) -> None:
        self.settings = settings
        self.progress = progress

    @cached_property
    def embeddings(self) -> Embeddings:
        from docs_assistant.inference.embeddings import Embeddings

        return Embeddings(self.settings.embeddings, self.settings.folders.cache)

    @cached_property
    def library(self) -> Library:
        from docs_assistant.library.library import Library

        return Library(self.settings.pages, self.settings.folders.cache, self.embeddings, self.progress)

    @cached_property
    def memory(self) -> Memory:
        from docs_assistant.database.core import Database
        from docs_assistant.memory.store import Memory
        from docs_assistant.understanding import extraction

        if self.settings.db == str(self.settings.folders.database):
            private_folder(self.settings.folders.data)
        return Memory(Database(self.settings.db), self.embeddings, extraction.understand)

    async def close(self) -> None:
        if "library" in vars(self):
            self.library.close()
        if "memory" in vars(self):
            await self.memory.database.close()

    async def __aenter__(self) -> Resources:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def resources_of(context: ToolContext) -> Resources:
    """Those of the App that is running a tool or callback. Under a Runner of the user's own, the default ones."""
    plugin = context.get_invocation_context().plugin_manager.get_plugin(PLUGIN)
    return plugin.resources if plugin else _default()


@cache
def _default() -> Resources:
    return Resources(settings_module.load(lab=True))
