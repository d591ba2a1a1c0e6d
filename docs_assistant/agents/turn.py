"""`Turn`: all that is known while one message is being answered. Tools and callbacks find it in ADK's context.

Loads no ADK, so that the command line can read the tools' signatures quickly.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from docs_assistant.understanding.interpretation import Interpretation, Situation

if TYPE_CHECKING:
    from docs_assistant.agents.builtin import Script
    from docs_assistant.agents.dialogue import Exchange
    from docs_assistant.agents.resources import Resources
    from docs_assistant.memory.facts import Match
    from docs_assistant.memory.store import Memory
    from docs_assistant.records.answer import Answer, Forgotten

KEY = "docs_assistant.turn"
"""In a context's `custom_metadata`, which lives for one invocation and is never stored."""

ToolContext = Any
"""ADK's `ToolContext`, for tools whose signatures are read without loading ADK."""


@dataclass(kw_only=True)
class Turn:
    resources: Resources
    message: str
    message_id: str
    """Of the event that holds it."""
    piped: str
    history: list[Exchange]
    """The session's latest turns before this one, oldest first."""
    state: Mapping[str, Any]
    """The session's. What a tool writes shows here at once."""
    memory: Memory | None
    """Lasting memory, if the Runner has ours."""
    may_remember: bool
    """Whether anything of this turn may go there, which `--no-remember` forbids."""
    is_remembered: bool
    """Whether the whole turn will go there when it ends."""
    interpretation: Interpretation = field(init=False)

    # What happens as the turn goes on.
    facts: list[Match] | None = None
    """Those that go with the message, once they have been looked up."""
    has_noted: bool = False
    """Whether a tool was asked to keep a fact or a version."""
    forgotten: Forgotten | None = None
    script: Script | None = None
    """The built-in model's work, paused at a tool call."""

    @classmethod
    def find(cls, context: ToolContext) -> Self | None:
        turn = context.custom_metadata.get(KEY)
        return turn if isinstance(turn, cls) else None

    @classmethod
    def of(cls, context: ToolContext) -> Self:
        turn = cls.find(context)
        assert turn is not None  # an agent's first callback begins it, and so does each `TurnTool`
        return turn

    def understand(self) -> None:
        """Read the message, once. This blocks."""
        self.interpretation = self.resources.interpreter.interpret(self.message, self.situation())

    def situation(self) -> Situation:
        return Situation(has_piped_input=bool(self.piped))

    def complete(self, answer: Answer) -> Answer:
        """Add what the turn knows to an answer, whichever model it came from."""
        return answer

    def state_after(self, answer: Answer) -> dict[str, Any]:
        """The agent's own keys, besides the status and the reason."""
        return {}
