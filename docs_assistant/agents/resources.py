"""What one command works with. Each part is opened when first needed, and none of them loads ADK."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from docs_assistant.folders import private_folder
from docs_assistant.notices import Progress, no_progress
from docs_assistant.records import names
from docs_assistant.settings import Settings

if TYPE_CHECKING:
    from docs_assistant.inference.embeddings import Embeddings
    from docs_assistant.library.library import Library
    from docs_assistant.memory.store import Memory
    from docs_assistant.understanding.interpreter import Interpreter


class Resources:
    def __init__(self, settings: Settings, progress: Progress = no_progress) -> None:
        self.settings = settings
        self.progress = progress
        self.has_text_view = False
        """Whether the user sees what an answer lists, and not only its reply."""

    @cached_property
    def embeddings(self) -> Embeddings:
        from docs_assistant.inference.embeddings import Embeddings

        return Embeddings(self.settings.embeddings, self.settings.folders.cache)

    @cached_property
    def interpreter(self) -> Interpreter:
        from docs_assistant.understanding.interpreter import Interpreter

        return Interpreter(self.embeddings)

    @cached_property
    def library(self) -> Library:
        from docs_assistant.library.library import Library

        return Library(self.settings.pages, self.settings.folders.cache, self.embeddings, self.progress)

    @cached_property
    def memory(self) -> Memory:
        from docs_assistant.database.core import Database
        from docs_assistant.memory.store import Memory

        if self.settings.db == str(self.settings.folders.database):
            private_folder(self.settings.folders.data)
        return Memory(Database(self.settings.db), self.embeddings, self.interpreter)

    async def saved_version(self, user: str) -> str | None:
        """The version that the user gave the docs agent, for whoever has none of its sessions at hand."""
        from docs_assistant.database import adk

        state = await self.memory.read(adk.read_state, adk.StateRow.of_user(names.DOCS, user))
        return self.library.saved_version(state)

    @property
    def has_database(self) -> bool:
        """Whether `memory` would open one, as opposed to making it."""
        return "://" in self.settings.db or os.path.exists(os.path.expanduser(self.settings.db))

    async def close(self) -> None:
        if "library" in vars(self):
            self.library.close()
        if "memory" in vars(self):
            await self.memory.database.close()

    async def __aenter__(self) -> Resources:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
