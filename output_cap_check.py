"""A reply that was cut by the output cap, blocked or empty never passes as a whole answer."""

import unittest

from google.adk.models.llm_response import LlmResponse
from google.genai import types

from saved_sessions.replay import saying
from tests.support.lab import LabCase

Finish = types.FinishReason
THOUGHT = types.Content(role="model", parts=[types.Part(text="Let me think about releases", thought=True)])
BROKEN_REPLIES = {
    "cut": saying("Run `docuctl rollback --env produc", Finish.MAX_TOKENS),
    "spent on thinking": LlmResponse(content=THOUGHT, finish_reason=Finish.MAX_TOKENS),
    "only a thought": LlmResponse(content=THOUGHT, finish_reason=Finish.STOP),
    "blocked": LlmResponse(error_code="SAFETY", finish_reason=Finish.SAFETY),
    "blank": saying(" \n"),
    "no parts": LlmResponse(content=types.Content(role="model", parts=[])),
    "nothing at all": LlmResponse(),
}


class OutputCap(LabCase):
    async def test_requests_carry_the_cap(self):
        runner = self.runner(saying("Run `docuctl releases`."))
        await self.lab.ask(runner, "dana", (await self.new_session(runner)).id, "How do I list releases?")
        config = self.model.requests[0].config
        self.assertEqual((config.max_output_tokens, config.temperature), (1024, 0.2))

    async def test_a_broken_reply_is_truncated_and_the_last_answer_does_not_linger(self):
        for name, reply in BROKEN_REPLIES.items():
            with self.subTest(name):
                runner = self.runner(saying("Run `docuctl releases`."), reply)
                session = await self.new_session(runner)
                await self.lab.ask(runner, "dana", session.id, "How do I list releases?")
                self.assertEqual((await self.fetch(runner, session)).state["last_status"], "answered")

                events = await self.lab.ask(runner, "dana", session.id, "How do I roll back?")
                state = (await self.fetch(runner, session)).state
                self.assertEqual(
                    (state["last_status"], state["last_answer"], state["last_sources"]), ("truncated", "", [])
                )
                self.assertNotIn("Let me think", str(self.lab.show(events)))


if __name__ == "__main__":
    unittest.main()
