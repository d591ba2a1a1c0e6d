"""The base of the two top-level test files: offline, with a scratch home and database."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from saved_sessions.replay import ReplayModel

ROOT = Path(__file__).resolve().parents[2]


class LabCase(unittest.IsolatedAsyncioTestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.db = str(self.folder / "lab.db")
        chosen = {"HOME": self.folder, "MODEL": "builtin", "EMBEDDINGS": "off", "WARM": 0, "PAGES": ROOT / "pages"}
        variables = {f"DOCS_ASSISTANT_{name}": str(value) for name, value in chosen.items()}
        self.enterContext(mock.patch.dict(os.environ, variables))
        from docs_assistant import agent  # reads the settings as it is imported

        self.lab = agent

    def runner(self, *responses, memory=None, agent=None):
        """A Runner as a new process would build it, with a model that gives these responses."""
        self.model = ReplayModel(responses=list(responses))
        runner = self.lab.make_runner(memory, (agent or self.lab.root_agent).clone({"model": self.model}), self.db)
        self.addAsyncCleanup(runner.session_service.close)
        return runner

    async def new_session(self, runner, user="dana"):
        return await runner.session_service.create_session(app_name=runner.app_name, user_id=user)

    async def fetch(self, runner, session):
        return await runner.session_service.get_session(
            app_name=session.app_name, user_id=session.user_id, session_id=session.id
        )
