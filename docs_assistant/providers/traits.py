"""What a model can take and do."""

import re
from dataclasses import dataclass

REPLY_TOKENS = 1024
THINKING_TOKENS = 3072
"""Providers count thinking against the cap on output, so a model that may think gets this much more."""
USUAL_CONTEXT = 16_384
"""More than a turn needs. It is assumed where a model's own is not known, and Ollama is asked for no more."""
_LEAST_CONTEXT_FOR_TOOLS = 4096


@dataclass(frozen=True)
class Traits:
    has_tools: bool = True
    may_think: bool = False
    context: int = USUAL_CONTEXT
    """In tokens, for the request and the reply together."""

    @property
    def calls_tools(self) -> bool:
        """In a short context, their descriptions would crowd out the passages."""
        return self.has_tools and self.context >= _LEAST_CONTEXT_FOR_TOOLS

    @property
    def output_tokens(self) -> int:
        if self.may_think:
            return min(REPLY_TOKENS + THINKING_TOKENS, self.context // 3)
        return min(REPLY_TOKENS, self.context // 4)


def gemini_generation(model: str) -> float | None:
    """Under any provider's prefix. An alias like gemini-flash-latest counts as the newest."""
    if not (found := re.search(r"(?:^|/)gemini-(\d+(?:\.\d+)?)?", model)):
        return None
    return float(found[1] or "inf")
