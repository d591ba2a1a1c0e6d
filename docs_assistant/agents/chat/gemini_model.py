"""Gemini, through Google's own client."""

from functools import partial

from google.adk.models.google_llm import Gemini
from google.adk.models.llm_request import LlmRequest

from docs_assistant.agents.chat.patience import Responses, patiently
from docs_assistant.providers.traits import Traits, gemini_generation


class PatientGemini(Gemini):
    """The client's own retries ignore the delay that Google asks for, and repeat a request that timed out."""

    def generate_content_async(self, llm_request: LlmRequest, stream: bool = False) -> Responses:
        return patiently(self.model, partial(super().generate_content_async, llm_request, stream))

    async def traits(self) -> Traits:
        return Traits(may_think=(gemini_generation(self.model) or 0) >= 2.5)
