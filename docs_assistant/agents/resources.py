"""What one command works with. Each part is opened when first needed, and none of them loads ADK."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from docs_assistant.errors import InputError
from docs_assistant.folders import private_folder
from docs_assistant.notices import Progress, no_progress
from docs_assistant.records import names
from docs_assistant.settings import ROLE, Settings

if TYPE_CHECKING:
    from docs_assistant.inference.embeddings import Embeddings
    from docs_assistant.library.collection import Asker, Collection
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
    def docs(self) -> Collection:
        from docs_assistant.library.opening import collection_for

        return collection_for(self.settings, self.embeddings, self.progress)

    @cached_property
    def memory(self) -> Memory:
        from docs_assistant.database.core import Database
        from docs_assistant.memory.store import Memory

        if self.settings.db == str(self.settings.folders.database):
            private_folder(self.settings.folders.data)
        return Memory(Database(self.settings.db), self.embeddings, self.interpreter)

    async def identify(self, *, owner_may_name_another: bool = False) -> None:
        """In a team's database, make the connecting role the user. Call it before `settings.user` is read."""
        from docs_assistant.memory.isolation import access

        if not self.is_on_server or not (team := await access.checked(self.memory.database)):
            return
        current = self.settings
        if not current.names_user:
            self.settings = replace(current, user=team.role, origins={**current.origins, "user": ROLE})
        elif current.user != team.role and not (team.is_owner and owner_may_name_another):
            origin = current.origins["user"]
            way_out = {"--user": "Leave out --user", "DOCS_ASSISTANT_USER": "Unset DOCS_ASSISTANT_USER"}.get(
                origin, f"Take DOCS_ASSISTANT_USER out of {origin}"
            )
            raise InputError(f"{team.refusal(current.user)} {way_out}, or connect as that role.")

    async def asker(self, user: str, message: str = "") -> Asker:
        """What the user has told the docs agent, for whoever has none of its sessions at hand."""
        from docs_assistant.database import adk
        from docs_assistant.library.collection import LEANING, Asker

        if not self.has_database:
            return Asker(message=message)
        state = await self.memory.read(adk.read_state, adk.StateRow.of_user(names.DOCS, user))
        return Asker(state, {each.name: LEANING for each in await self.usual_docs(user, self.memory)}, message)

    async def usual_docs(self, user: str, memory: Memory | None) -> list[Library]:
        """Of several sets, those whose products stand in a fact about the user."""
        facts = await memory.facts_of(user, [names.DOCS], history=False) if memory and self.docs.has_several else []
        return self.docs.named_in("\n".join(fact.text for _, fact in facts)) if facts else []

    @property
    def is_on_server(self) -> bool:
        return self.settings.db.startswith("postgres") and "://" in self.settings.db

    @property
    def has_database(self) -> bool:
        """Whether `memory` would open one, as opposed to making it."""
        return "://" in self.settings.db or os.path.exists(os.path.expanduser(self.settings.db))

    async def close(self) -> None:
        if "docs" in vars(self):
            self.docs.close()
        if "memory" in vars(self):
            await self.memory.database.close()

    async def __aenter__(self) -> Resources:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
