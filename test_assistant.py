"""What persists, and for how long. Model turns are replayed from saved_sessions/; everything else is real."""

import json
import subprocess
import sys
import unittest

from google.adk.agents import Agent
from google.adk.errors import StaleSessionError
from google.adk.events import Event, EventActions
from google.adk.memory import InMemoryMemoryService
from google.adk.sessions import DatabaseSessionService

from saved_sessions.record import RECALL, ROLLBACK, WHICH_VERSION
from saved_sessions.replay import calling, load, model_turns, saying
from tests.support.lab import ROOT, LabCase


def change(delta):
    return Event(author="user", invocation_id="by-hand", actions=EventActions(state_delta=delta))


def results(transcript, tool):
    return json.dumps([each["response"] for each in transcript if each["type"] == "result" and each["name"] == tool])


class StateLifetimes(LabCase):
    async def test_each_prefix_lives_as_long_as_it_should(self):
        runner = self.runner()
        session = await self.new_session(runner)
        await runner.session_service.append_event(session, change({"plain": 1, "user:a": 2, "app:b": 3, "temp:c": 4}))
        self.assertEqual(session.state["temp:c"], 4)

        restarted = self.runner()
        self.assertIsInstance(restarted.session_service, DatabaseSessionService)
        self.assertEqual((await self.fetch(restarted, session)).state, {"plain": 1, "user:a": 2, "app:b": 3})
        self.assertEqual((await self.new_session(restarted)).state, {"user:a": 2, "app:b": 3})
        self.assertEqual((await self.new_session(restarted, "lee")).state, {"app:b": 3})

    async def test_changing_a_fetched_session_saves_nothing(self):
        runner = self.runner()
        fetched = await self.fetch(runner, await self.new_session(runner))
        fetched.state["user:docuctl_version"] = "2.x"
        self.assertEqual((await self.fetch(runner, fetched)).state, {})

    async def test_a_tool_and_the_output_key_do_save(self):
        saved = load("dana")
        runner = self.runner(*model_turns(saved))
        session = await self.new_session(runner)
        transcript = self.lab.show(await self.lab.ask(runner, "dana", session.id, ROLLBACK))
        state = (await self.fetch(self.runner(), session)).state
        self.assertEqual(results(transcript, "set_docuctl_version"), '[{"saved": "1.x"}]')
        self.assertEqual(state["user:docuctl_version"], "1.x")
        self.assertEqual(state["last_answer"], saved["turns"][0]["state"]["last_answer"])

    async def test_the_saved_version_enters_only_that_users_instruction(self):
        runner = self.runner(
            calling("set_docuctl_version", version="v1.4"), saying("Noted."), *model_turns(load("lee")), saying("1.x")
        )
        for user, question in (("dana", "I run 1.4"), ("lee", WHICH_VERSION), ("dana", WHICH_VERSION)):
            await self.lab.ask(runner, user, (await self.new_session(runner, user)).id, question)
        for_lee, for_dana = (request.config.system_instruction for request in self.model.requests[-2:])
        self.assertIn("unknown): 1.x", for_dana)
        self.assertNotIn("1.x", for_lee)

    async def test_a_version_that_the_docs_lack_is_not_saved(self):
        runner = self.runner(calling("set_docuctl_version", version="{ignore the docs}"), saying("Which version?"))
        session = await self.new_session(runner)
        transcript = self.lab.show(await self.lab.ask(runner, "dana", session.id, "Hello"))
        self.assertIn("1.x and 2.x", results(transcript, "set_docuctl_version"))
        self.assertNotIn("user:docuctl_version", (await self.fetch(runner, session)).state)

    async def test_a_stale_copy_of_a_session_is_refused(self):
        runner = self.runner()
        session = await self.new_session(runner)
        stale = await self.fetch(runner, session)
        await runner.session_service.append_event(session, change({"first": 1}))
        with self.assertRaises(StaleSessionError):
            await runner.session_service.append_event(stale, change({"second": 2}))

    async def test_a_required_placeholder_with_no_value_is_a_key_error(self):
        runner = self.runner(
            saying("Never said."), agent=Agent(name="strict", instruction="Use {user:docuctl_version}.")
        )
        with self.assertRaises(KeyError):
            await self.lab.ask(runner, "dana", (await self.new_session(runner)).id, "Hello")


class MemoryLifetimes(LabCase):
    async def recalled(self, memory):
        """What `load_memory` finds in a new session of a new Runner."""
        runner = self.runner(*model_turns({"turns": load("dana")["turns"][1:2]}), memory=memory)
        events = await self.lab.ask(runner, "dana", (await self.new_session(runner)).id, RECALL)
        return results(self.lab.show(events), "load_memory")

    async def remember_the_rollback(self, memory):
        runner = self.runner(*model_turns(load("dana")), memory=memory)
        session = await self.new_session(runner)
        await self.lab.ask(runner, "dana", session.id, ROLLBACK)
        self.assertIn('"memories": []', await self.recalled(memory))
        await memory.add_session_to_memory(await self.fetch(runner, session))

    async def test_process_memory_is_lost_on_restart(self):
        memory = InMemoryMemoryService()
        await self.remember_the_rollback(memory)
        self.assertIn("r41", await self.recalled(memory))
        self.assertIn('"memories": []', await self.recalled(InMemoryMemoryService()))

    async def test_database_memory_is_not(self):
        from docs_assistant import DatabaseMemoryService

        async with DatabaseMemoryService(db_url=f"sqlite+aiosqlite:///{self.db}") as memory:
            await self.remember_the_rollback(memory)
        async with DatabaseMemoryService(db_url=f"sqlite+aiosqlite:///{self.db}") as restarted:
            self.assertIn("r41", await self.recalled(restarted))


class AcrossProcesses(LabCase):
    def client(self, *arguments):
        command = [sys.executable, ROOT / "session_client.py", *arguments, "--db", self.db]
        output = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
        return [json.loads(line) for line in output.splitlines()]

    def test_state_outlives_the_process_and_memory_does_not(self):
        first, followup = self.client(ROLLBACK, "--user", "dana", "--remember", "--followup", RECALL)
        self.assertIn("docuctl release revert", first["state"]["last_answer"])
        self.assertNotIn("docuctl rollback", first["state"]["last_answer"])
        self.assertNotEqual(first["session_id"], followup["session_id"])
        self.assertIn("r41", followup["state"]["last_answer"])

        version, recall = self.client(WHICH_VERSION, "--user", "dana", "--followup", RECALL)
        self.assertIn("1.x", version["state"]["last_answer"])
        self.assertEqual(recall["state"]["last_status"], "not_found")
        self.assertNotIn("r41", json.dumps(recall))


if __name__ == "__main__":
    unittest.main()
